#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>

/// The variables and files that huggingface_hub reads, with its defaults.
namespace tilewright::hub {

/// The value of the first that is set, or empty.
[[nodiscard]] std::string firstVariable(std::initializer_list<const char*> names);

[[nodiscard]] std::filesystem::path cacheFolder();
/// Without a trailing slash.
[[nodiscard]] std::string endpoint();
/// Empty if the user has none.
[[nodiscard]] std::string token();
[[nodiscard]] bool isOffline();

} // namespace tilewright::hub
