#include "app/cli/command.h"

#include "app/cli/engine_commands.h"
#include "app/cli/parser.h"
#include "app/cli/programs.h"
#include "app/cli/progress_protocol.h"
#include "app/cli/remote/detach.h"
#include "app/cli/remote/remote_command.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace tilewright {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

void printOverview(std::span<const Command> commands) {
    fmt::print("A workbench for tuning vision-language models the InternVL 2.5 way\n"
               "Usage: tilewright [COMMAND] [OPTIONS]\n\nCommands:\n");
    for (const Command& command : commands) fmt::print("  {:<22}{}\n", command.name, command.summary);
    fmt::print("\nWithout a command it opens the window. `tilewright COMMAND --help` lists a command's options,\n"
               "and `tilewright --version` prints the version.\n");
}

bool isHelp(std::string_view word) {
    return word == "--help" || word == "-h";
}

[[noreturn]] void handToEngine(std::vector<std::string> words) {
    // OpenMP reads this as it loads. Its default spins for milliseconds, which is ruinous beside any other work.
    if (std::getenv("OMP_WAIT_POLICY") == nullptr) setenv("GOMP_SPINCOUNT", "4000", /*overwrite=*/0);
    becomeProgram(programPath("tilewright-engine"), std::move(words));
}

int run(const Command& command, std::span<char* const> words) {
    const std::vector<std::string> line(words.begin(), words.end());
    if (std::ranges::none_of(line, isHelp)) {
        if (const std::optional<int> status = runOnItsHost(line)) return *status;
        if (command.name == engine_command::kTrain.name && std::ranges::count(line, kDetachOption) > 0)
            return trainDetached(line, handToEngine);
    }
    if (command.run == nullptr) handToEngine(line);
    const auto arguments = parseArguments(command, words.subspan(1 + std::ranges::count(command.name, ' ')));
    if (arguments && command.needsEngine != nullptr && command.needsEngine(*arguments)) handToEngine(line);
    return arguments ? command.run(*arguments) : 0;
}

int dispatch(std::span<const Command> commands, std::span<char* const> words) {
    const std::string first = words.empty() ? "" : words[0];
    const std::string second = words.size() < 2 ? "" : words[1];
    for (const std::string& name : {fmt::format("{} {}", first, second), first})
        if (const auto found = std::ranges::find(commands, name, &Command::name);
            found != commands.end() && first.find(' ') == std::string::npos)
            return run(*found, words);
    std::vector<std::string_view> family;
    for (const Command& command : commands)
        if (command.name.starts_with(first + ' ')) family.push_back(command.name);
    if (first == "--version") {
        fmt::print("Tilewright {}\n", TILEWRIGHT_VERSION);
    } else if (first == "--definitions") {
        for (const Command& command : commands) fmt::print("{}", definitionOf(command));
    } else if (isHelp(first) || first == "help" || (!family.empty() && isHelp(second))) {
        printOverview(commands);
    } else if (family.empty()) {
        fail<UsageError>("'{}' is no command; see `tilewright --help`", first);
    } else {
        fail<UsageError>("choose one of: {}", fmt::join(family, ", "));
    }
    return 0;
}

int report(std::string_view cause, int status) {
    printNote(fmt::format("{}{}", progress_protocol::kErrorPrefix, cause));
    return status;
}

} // namespace

int runCommandLine(std::span<const Command> commands, int argc, char** argv) {
    try {
        const int status = dispatch(commands, std::span(argv, argc).subspan(1));
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) failWithErrno("standard output");
        return status;
    } catch (const UsageError& error) {
        return report(error.what(), kWrongUsage);
    } catch (const std::filesystem::filesystem_error& error) {
        return report(fmt::format("{}: {}", error.path1().string(), error.code().message()), kFailed);
    } catch (const std::bad_alloc&) {
        return report("out of memory", kFailed);
    } catch (const std::exception& error) {
        return report(messageOf(error), kFailed);
    }
}

} // namespace tilewright
