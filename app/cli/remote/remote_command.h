#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tilewright {

/// On a host, holds the name by which the user reached it.
inline constexpr const char* kHostVariable = "TILEWRIGHT_HOST";

/// As the user would type it in their own shell: HOST:PATH if this command was sent here from another machine.
[[nodiscard]] std::string pathAsTyped(const std::filesystem::path& path);

/// If the command's DATA, RUN or --model is HOST:PATH, runs it there and returns its exit status.
/// `words` start with the command's name.
[[nodiscard]] std::optional<int> runOnItsHost(std::vector<std::string> words);

} // namespace tilewright
