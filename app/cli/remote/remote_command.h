#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tilewright {

/// On a host, holds the name by which the user reached it.
inline constexpr const char* kHostVariable = "TILEWRIGHT_HOST";

/// If the command's DATA, RUN or --model is HOST:PATH, runs it there and returns its exit status.
/// `words` start with the command's name.
[[nodiscard]] std::optional<int> runOnItsHost(std::vector<std::string> words);

} // namespace tilewright
