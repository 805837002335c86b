#pragma once

#include "engine/project/settings.h"

#include <tuple>

namespace tilewright::setting {

// clang-format off
inline constexpr Setting<bool> kSharePictures{
    .key = "share_pictures", .label = "Share pictures",
    .help = "Rows on the same pictures train in one pack, and what they have in common is computed once",
    .defaultValue = true};
inline constexpr Setting<double> kFeatureCache{
    .key = "feature_cache", .label = "Feature cache", .unit = "GB",
    .help = "The room in the cache folder for a frozen encoder's features; 0: none are kept or read",
    .defaultValue = 20, .maximum = 1e6};
// clang-format on

inline constexpr std::tuple kOfReuse{kSharePictures, kFeatureCache};

} // namespace tilewright::setting
