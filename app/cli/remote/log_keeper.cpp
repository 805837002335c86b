#include "app/cli/remote/log_keeper.h"

#include "app/cli/progress_protocol.h"
#include "engine/base/error.h"
#include "engine/base/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kStarter = 3;
constexpr int kWatchMilliseconds = 100;
constexpr std::chrono::seconds kLongestFirstStep{60};

volatile std::sig_atomic_t engine = 0;

/// Leaves the terminal, and every stream that a shell or sshd would wait on.
void leaveSession(int starter) {
    setsid();
    dup3(starter, kStarter, O_CLOEXEC);
    closefrom(kStarter + 1);
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
}

/// Returns the end from which its output is read.
int startEngine(const std::function<void()>& becomeEngine) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) failWithErrno("a pipe");
    engine = fork();
    if (engine < 0) failWithErrno("a new process");
    if (engine == 0) {
        for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(ends[1], stream);
        becomeEngine();
    }
    close(ends[1]);
    std::signal(SIGTERM, [](int /*signal*/) { kill(engine, SIGTERM); });
    return ends[0];
}

class LogKeeper {
public:
    explicit LogKeeper(RunFolder run) : m_run(std::move(run)), m_wasRun(m_run.exists()) {}

    [[nodiscard]] bool isUnderWay() const { return m_isUnderWay; }

    void take(std::string_view text) {
        if (!m_isUnderWay) send(kStarter, text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        m_line += text;
        for (std::size_t end = 0; (end = m_line.find('\n')) != std::string::npos; m_line.erase(0, end + 1))
            if (!m_line.starts_with(m_progress)) m_unwritten.append(m_line, 0, end + 1);
        if (m_heldSince) write();
    }

    void watch() {
        if (!m_heldSince) {
            const std::optional<int> holder = m_run.engineProcess();
            if (!holder || *holder <= 0 || getsid(*holder) != getpid()) return;
            m_heldSince = Clock::now();
            write();
        }
        std::error_code absent;
        const std::uintmax_t size = fs::file_size(m_run.metricsFile(), absent);
        const std::uintmax_t before = std::exchange(m_metricsSize, absent ? 0 : size); // a resume first cuts it back
        if (m_metricsSize <= before && Clock::now() < *m_heldSince + kLongestFirstStep) return;
        m_isUnderWay = true;
        send(kStarter, &kUnderWay, 1, MSG_NOSIGNAL);
        close(kStarter);
    }

    /// A run that refused this engine keeps its log as it is.
    void finish(bool hasSucceeded) {
        if (m_heldSince || hasSucceeded || (!m_wasRun && m_run.exists())) write();
    }

private:
    /// What a full disk refuses is written later, and the run goes on.
    void write() try {
        File::openToAppend(m_run.path / kLogFile).write(m_unwritten);
        m_unwritten.clear();
    } catch (const Error&) {
        return;
    }

    RunFolder m_run;
    bool m_wasRun;
    std::string m_progress = fmt::format("{{\"{}\"", progress_protocol::kTask);
    std::string m_line;
    std::string m_unwritten;
    std::optional<Clock::time_point> m_heldSince;
    std::uintmax_t m_metricsSize = UINTMAX_MAX;
    bool m_isUnderWay = false;
};

int keep(const RunFolder& run, const std::function<void()>& becomeEngine) {
    LogKeeper keeper(run);
    pollfd output{.fd = startEngine(becomeEngine), .events = POLLIN};
    std::array<char, 4096> bytes{};
    while (true) {
        if (poll(&output, 1, keeper.isUnderWay() ? -1 : kWatchMilliseconds) > 0) {
            const ssize_t count = read(output.fd, bytes.data(), bytes.size());
            if (count <= 0) break;
            keeper.take(std::string_view(bytes.data(), count));
        }
        if (!keeper.isUnderWay()) keeper.watch();
    }
    int status = 0;
    waitpid(engine, &status, 0);
    if (WIFSIGNALED(status))
        keeper.take(fmt::format("{}the engine was ended by a signal: {}\n", progress_protocol::kErrorPrefix,
                                strsignal(WTERMSIG(status))));
    keeper.finish(status == 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

} // namespace

void keepLog(const RunFolder& run, int starter, const std::function<void()>& becomeEngine) {
    leaveSession(starter);
    try {
        _exit(keep(run, becomeEngine));
    } catch (const std::exception& error) {
        const std::string line = fmt::format("{}{}\n", progress_protocol::kErrorPrefix, error.what());
        send(kStarter, line.data(), line.size(), MSG_NOSIGNAL);
        _exit(1);
    }
}

} // namespace tilewright
