#pragma once

#include "app/cli/command.h"

#include <vector>

namespace tilewright {

/// Every command of `tilewright`, in the order of its help.
[[nodiscard]] std::vector<Command> allCommands();

[[nodiscard]] Command openCommand();
[[nodiscard]] Command checkCommand();
[[nodiscard]] Command fetchCommand();
[[nodiscard]] Command showCommand();
[[nodiscard]] Command packCommand();
[[nodiscard]] Command explainCommand();
[[nodiscard]] Command importCommand();
[[nodiscard]] Command bundleCommand();
[[nodiscard]] Command relayCommand();
[[nodiscard]] Command curateCommand();
[[nodiscard]] Command curateMixCommand();
[[nodiscard]] Command curvesCommand();
[[nodiscard]] Command tokenizerEncodeCommand();
[[nodiscard]] Command tokenizerDecodeCommand();
[[nodiscard]] Command tokenizerAddFrontCommand();
[[nodiscard]] Command tokenizerTrainCommand();

} // namespace tilewright
