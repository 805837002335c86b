#pragma once

#include <functional>
#include <string>
#include <vector>

namespace tilewright {

inline constexpr const char* kDetachOption = "--detach";

/// `train --detach`. Calls `becomeEngine` in a process that no logout ends, with the words less that option. Shows
/// what the engine prints until it is under way or has ended, and returns the exit status.
[[nodiscard]] int trainDetached(std::vector<std::string> words,
                                const std::function<void(std::vector<std::string>)>& becomeEngine);

} // namespace tilewright
