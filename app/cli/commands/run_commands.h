#pragma once

#include "app/cli/command.h"

namespace tilewright {

/// status, pause, continue, save and stop.
[[nodiscard]] std::vector<Command> runOrderCommands();
[[nodiscard]] Command steerCommand();
[[nodiscard]] Command branchCommand();

} // namespace tilewright
