#pragma once

#include "engine/project/settings.h"

#include <tuple>

namespace tilewright::setting {

// clang-format off
inline constexpr Setting<bool> kFp8{
    .key = "fp8", .label = "FP8 products",
    .help = "Multiply by the blocks' matrices in 8-bit floats, on an Ada, Hopper or Blackwell GPU. A CPU rounds "
            "alike, but slowly"};

inline constexpr std::tuple kOfPrecision{kFp8};
// clang-format on

} // namespace tilewright::setting
