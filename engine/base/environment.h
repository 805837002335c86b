#pragma once

#include <cstdlib>
#include <string>

namespace tilewright {

/// Empty if it is not set.
[[nodiscard]] inline std::string environmentVariable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

} // namespace tilewright
