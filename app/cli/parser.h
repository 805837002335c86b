#pragma once

#include "app/cli/command.h"

#include <optional>
#include <span>

namespace tilewright {

/// Parses what follows the command's name. Empty after printing the command's help. Throws UsageError.
[[nodiscard]] std::optional<Arguments> parseArguments(const Command& command, std::span<char* const> words);

/// What the manual page and the completion are made from: a line for the command and one for each argument, with
/// tabs between their fields.
[[nodiscard]] std::string definitionOf(const Command& command);

} // namespace tilewright
