#include "app/cli/commands/commands.h"

#include "app/cli/programs.h"
#include "engine/base/environment.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/remote/run_address.h"

#include <fmt/format.h>

#include <unistd.h>

#include <algorithm>
#include <array>

namespace tilewright {
namespace {

bool hasDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) { return !environmentVariable(name).empty(); });
}

[[noreturn]] void failWithoutWindow(std::string_view cause) {
    std::vector<std::string_view> names;
    for (const Command& command : allCommands())
        if (command.name != openCommand().name) names.push_back(command.name);
    fail("{}. These commands work without one: {}. See `tilewright --help`.", cause, fmt::join(names, ", "));
}

int openWindow(const Arguments& arguments) {
    std::vector<std::string> paths;
    if (arguments.has("PATH")) {
        const std::string path = arguments.text("PATH");
        const bool isRemote = parseRunAddress(path).isRemote();
        if (!isRemote && access(path.c_str(), F_OK) != 0) failWithErrno(path);
        paths.push_back(isRemote ? path : std::filesystem::absolute(path).string()); // neither looks like an option
    }
    const std::filesystem::path window = programPath("tilewright-window");
    if (!hasDisplay()) failWithoutWindow("there is no display for a window");
    if (!std::filesystem::exists(window)) failWithoutWindow("this installation has no window");
    becomeProgram(window, std::move(paths));
}

} // namespace

Command openCommand() {
    return {.name = "open",
            .summary = "Open the window on a project, a dataset or a run",
            .arguments = {{.name = "PATH",
                           .help = "A project file, a meta file, a dataset, a run folder, or HOST:RUN through ssh"}},
            .run = openWindow};
}

} // namespace tilewright
