#pragma once

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "engine/base/json.h"

#include <fmt/core.h>

namespace tilewright {

/// One line of a command's result, as --json chooses.
inline void printLine(const Arguments& arguments, const Json& forPrograms, std::string_view forPeople) {
    fmt::print("{}", arguments.json() ? jsonLine(forPrograms) : printable(forPeople) + '\n');
}

} // namespace tilewright
