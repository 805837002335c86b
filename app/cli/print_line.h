#pragma once

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "engine/base/json.h"

#include <fmt/core.h>

namespace tilewright {

/// A command's result, as --json chooses.
inline void printLine(const Arguments& arguments, const Json& forPrograms, std::string_view forPeople,
                      LineBreaks lineBreaks = LineBreaks::Escape) {
    fmt::print("{}", arguments.json() ? jsonLine(forPrograms) : printable(forPeople, lineBreaks) + '\n');
}

} // namespace tilewright
