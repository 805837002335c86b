#pragma once

#include "engine/project/settings.h"

#include <cmath>
#include <optional>
#include <tuple>

namespace tilewright::setting {

// clang-format off
inline constexpr Setting<double> kMemoryLimit{
    .key = "memory_limit", .option = "--memory-limit", .label = "Memory limit", .unit = "GB",
    .help = "The most that the model may take on each device; 0: all that is free", .maximum = 100000};
// clang-format on

inline constexpr std::tuple kOfMemory{kMemoryLimit};

/// In bytes.
[[nodiscard]] inline std::optional<std::int64_t> memoryLimitOf(const Settings& settings) {
    const double gigabytes = settings[kMemoryLimit];
    return gigabytes > 0 ? std::optional<std::int64_t>(std::llround(gigabytes * 1e9)) : std::nullopt;
}

} // namespace tilewright::setting
