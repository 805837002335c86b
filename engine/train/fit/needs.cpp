#include "engine/train/fit/needs.h"

#include <fmt/core.h>

namespace tilewright {

std::string bytesText(std::int64_t bytes) {
    auto value = static_cast<double>(bytes) / 1e3;
    for (const char* unit : {"kB", "MB", "GB"}) {
        if (value < 999.5) return fmt::format("{:.3g} {}", value, unit);
        value /= 1e3;
    }
    return fmt::format("{:.2f} TB", value);
}

} // namespace tilewright
