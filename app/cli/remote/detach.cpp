#include "app/cli/remote/detach.h"

#include "app/cli/remote/log_keeper.h"
#include "app/cli/remote/path_words.h"
#include "app/cli/remote/remote_command.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/remote/run_address.h"
#include "engine/remote/ssh.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

volatile std::sig_atomic_t keeper = 0;

RunFolder runOf(const std::vector<std::string>& words) {
    const auto has = [&words](std::string_view option) { return std::ranges::count(words, option) > 0; };
    if (has("--dry-run") || has("--parts")) fail<UsageError>("--detach goes with neither --dry-run nor --parts");
    fs::path run;
    for (const PathWord& word : pathWordsIn(words))
        if (word.option == "--out" || (word.option.empty() && run.empty() && has("--resume"))) run = word.path;
    if (run.empty()) fail<UsageError>("train --detach needs --out RUN");
    run = fs::weakly_canonical(fs::absolute(run));
    return {fs::is_regular_file(run) ? run.parent_path() : run}; // a run's project file stands for it
}

/// Copies what comes to standard error. Returns whether kUnderWay came.
bool showUntilUnderWay(int socket) {
    std::array<char, 4096> bytes{};
    for (ssize_t count = 0; (count = read(socket, bytes.data(), bytes.size())) > 0;) {
        const std::string_view text(bytes.data(), count);
        fmt::print(stderr, "{}", text.substr(0, text.find(kUnderWay)));
        if (text.ends_with(kUnderWay)) return true;
    }
    return false;
}

std::string hostName() {
    if (const char* given = std::getenv(kHostVariable)) return given;
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

void sayHowToFollow(const RunFolder& run, bool isUnderWay, bool asJson) {
    const std::string remote = RunAddress{hostName(), run.path}.text();
    const std::string log = run.path / kLogFile;
    const std::string here = printable(pathAsTyped(run.path));
    if (asJson)
        fmt::print("{}", jsonLine({{"run", run.path.string()}, {"log", log}, {"running", isUnderWay}}));
    else if (!isUnderWay)
        fmt::print("Finished {} already. Its log is {}.\n", here, printable(log));
    else
        fmt::print("Training goes on in the background, also after a logout. Its log is {0}.\n"
                   "  tilewright status {1}\n  tilewright stop {1}\n"
                   "  tilewright open {2}    (the window, on any machine with ssh to this one)\n",
                   printable(log), here, printable(shellWord(remote)));
}

} // namespace

int trainDetached(std::vector<std::string> words, const std::function<void(std::vector<std::string>)>& becomeEngine) {
    std::erase(words, kDetachOption);
    const RunFolder run = runOf(words);
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) failWithErrno("a socket");
    keeper = fork();
    if (keeper < 0) failWithErrno("a new process");
    if (keeper == 0) keepLog(run, ends[1], [&] { becomeEngine(words); });
    close(ends[1]);
    // Until then the user still waits for this command, and Ctrl+C means the engine. A hang-up does not.
    std::signal(SIGINT, [](int /*signal*/) { kill(keeper, SIGTERM); });
    const bool isUnderWay = showUntilUnderWay(ends[0]);
    int status = 0;
    if (!isUnderWay) waitpid(keeper, &status, 0);
    if (status != 0) return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
    sayHowToFollow(run, isUnderWay, std::ranges::count(words, "--json") > 0);
    return 0;
}

} // namespace tilewright
