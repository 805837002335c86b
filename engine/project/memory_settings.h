#pragma once

#include "engine/project/settings.h"

#include <tuple>

namespace tilewright::setting {

// clang-format off
inline constexpr Setting<double> kMemoryLimit{
    .key = "memory_limit", .option = "--memory-limit", .label = "Memory limit", .unit = "GB",
    .help = "The most that the model may take on each device; 0: all that is free", .maximum = 100000};
// clang-format on

inline constexpr std::tuple kOfMemory{kMemoryLimit};

} // namespace tilewright::setting
