#include "engine/remote/ssh.h"

#include "engine/base/files.h"
#include "engine/base/installation.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <csignal>
#include <cstring>
#include <ranges>
#include <vector>

namespace tilewright {
namespace {

using Words = std::vector<std::string>;

constexpr int kSshFailed = 255;
constexpr int kNotFound = 127;
constexpr const char* kProgramVariable = "TILEWRIGHT_REMOTE_PROGRAM";

std::string remoteLine(std::span<const std::string> words, std::span<const std::string> variables) {
    const char* named = std::getenv(kProgramVariable);
    std::string program = named != nullptr && *named != '\0' ? named : "tilewright";
    if (program.starts_with("~/")) program.front() = '.'; // ssh starts in the home folder
    // A shell that is not interactive seldom has the user's own folders on its PATH.
    Words line{"sh", "-c", R"(PATH=$PATH:$HOME/.local/bin:$HOME/bin; exec env "$@")", "sh"};
    line.insert(line.end(), variables.begin(), variables.end());
    line.push_back(program);
    line.insert(line.end(), words.begin(), words.end());
    return fmt::format("exec {}", fmt::join(line | std::views::transform(shellWord), " "));
}

/// `streams` become its standard input, output and error, where they are not -1.
int spawnSsh(Words arguments, const std::array<int, 3>& streams) {
    arguments.insert(arguments.begin(), "ssh");
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](std::string& each) { return each.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; ++stream)
        if (streams.at(stream) >= 0) posix_spawn_file_actions_adddup2(&actions, streams.at(stream), stream);
    pid_t process = 0;
    const int error = posix_spawnp(&process, "ssh", &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) fail("ssh cannot be started ({}); install OpenSSH's client", std::strerror(error));
    return process;
}

int statusOf(int process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : kSshFailed;
}

int newLog() {
    const int log = memfd_create("ssh", MFD_CLOEXEC);
    if (log < 0 || fcntl(log, F_SETFL, O_APPEND) != 0) failWithErrno("ssh's log");
    return log;
}

std::string pathOfLog(int log) {
    return fmt::format("/proc/{}/fd/{}", getpid(), log);
}

std::string endOfLog(int log) {
    constexpr std::size_t kEnough = 1024;
    const File file = File::openToRead(pathOfLog(log));
    return file.read(file.size() - std::min(file.size(), kEnough), kEnough);
}

bool sharesConnectionsAlready(const std::string& host) {
    const int log = newLog();
    std::ignore = statusOf(spawnSsh({"-G", "-T", "--", host}, {-1, log, log}));
    const std::string config = readFile(pathOfLog(log));
    close(log);
    return config.find("\ncontrolpath ") != std::string::npos;
}

/// One login serves all commands while a run is open, so a password or a second factor is asked for once.
Words sharingOptions(const std::string& host) {
    constexpr std::size_t kLongestFolder = 48; // with ssh's own 58 characters, the limit of a socket's name
    const char* runtime = std::getenv("XDG_RUNTIME_DIR");
    const std::string folder = (runtime != nullptr && *runtime == '/' ? runtime : userCacheFolder()) / "tilewright-ssh";
    mkdir(folder.c_str(), S_IRWXU);
    struct stat status{};
    const bool isPrivate = lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                           status.st_uid == geteuid() && (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
    if (!isPrivate || folder.size() > kLongestFolder || folder.find_first_of(" \"'%$\\") != std::string::npos ||
        sharesConnectionsAlready(host))
        return {};
    return {"-oControlMaster=auto", "-oControlPersist=60", fmt::format("-oControlPath={}/%C", folder)};
}

} // namespace

std::string shellWord(std::string_view word) {
    const auto isPlain = [](unsigned char each) {
        return std::isalnum(each) != 0 || std::strchr("@:./_-", each) != nullptr;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain)) return std::string(word);
    std::string text = "'";
    for (const char each : word) // within quotes, fish gives \ a meaning and csh gives ! one
        text += std::strchr("'\\!", each) == nullptr ? std::string(1, each) : fmt::format("'\\{}'", each);
    return text + "'";
}

SshCommand::SshCommand(std::string host, std::span<const std::string> words, const SshStreams& streams,
                       std::span<const std::string> variables)
    : m_host(std::move(host)) {
    Words arguments = sharingOptions(m_host);
    m_log = newLog();
    arguments.insert(arguments.end(), {streams.hasTerminal ? "-t" : "-T", "-C", "-E", pathOfLog(m_log),
                                       "-oLogLevel=INFO", "-oRemoteCommand=none", "-oClearAllForwardings=yes",
                                       "-oConnectTimeout=20", "-oServerAliveInterval=5", "-oServerAliveCountMax=4",
                                       "--", m_host, remoteLine(words, variables)});
    try {
        m_process = spawnSsh(std::move(arguments), {streams.input, streams.output, streams.keepsErrors ? m_log : -1});
    } catch (const Error&) {
        close(m_log);
        throw;
    }
}

SshCommand::~SshCommand() {
    if (m_process > 0) {
        kill(m_process, SIGTERM);
        kill(m_process, SIGCONT); // one that asks for a password from the background is stopped
        std::ignore = statusOf(m_process);
    }
    close(m_log);
}

std::string SshCommand::lastWords() const {
    std::string text = endOfLog(m_log);
    text.erase(text.find_last_not_of(" .\r\n") + 1);
    return text.substr(text.rfind('\n') + 1);
}

int SshCommand::wait() {
    const int status = statusOf(std::exchange(m_process, 0));
    if (status == kNotFound)
        fail("{}: there is no tilewright there. Link it into ~/.local/bin on that host, or set {} here to its path",
             m_host, kProgramVariable);
    if (status != kSshFailed) return status;
    const std::string cause = lastWords();
    const auto says = [log = endOfLog(m_log)](std::string_view words) { return log.find(words) != std::string::npos; };
    if (says("Host key verification failed"))
        fail<LoginRefused>("{0}: ssh does not know this host's key, or the key has changed. Run `ssh {0}` to see which",
                           m_host);
    if (says("Permission denied (") || says("authentication failures"))
        fail<LoginRefused>("{0}: the login was refused ({1}). `ssh {0}` must work first", m_host, cause);
    if (cause.starts_with("ssh: ")) fail("{}: cannot be reached ({})", m_host, cause);
    fail("{}: the connection was lost{}", m_host, cause.empty() ? "" : " (" + cause + ")");
}

} // namespace tilewright
