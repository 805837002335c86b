#include "engine/train/ranks/launch.h"

#include "engine/base/error.h"
#include "engine/base/files.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

namespace tilewright {
namespace {

constexpr int kCannotRun = 127;

/// -1 if the machine lacks the address's family.
template <class Address>
int listenOn(int family, Address address, in_port_t Address::* portField, int& port) {
    const int listener = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0) return listener;
    constexpr int kOn = 1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &kOn, sizeof kOn); // so that a run can resume at once
    address.*portField = htons(port);
    auto* general = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(listener, general, size) != 0 || listen(listener, SOMAXCONN) != 0)
        failWithErrno(fmt::format("port {}, where the ranks meet", port));
    getsockname(listener, general, &size);
    port = ntohs(address.*portField);
    return listener;
}

std::vector<char*> pointersTo(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index) pointers[index] = words[index].data();
    return pointers;
}

std::vector<std::string> environmentOf(const RankPlace& place, int rank) {
    // Of two entries with one name, the first counts.
    std::vector entries{fmt::format("RANK={}", rank),
                        fmt::format("LOCAL_RANK={}", rank),
                        fmt::format("WORLD_SIZE={}", place.size),
                        fmt::format("LOCAL_WORLD_SIZE={}", place.size),
                        fmt::format("MASTER_ADDR={}", place.host),
                        fmt::format("MASTER_PORT={}", place.port)};
    for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
    return entries;
}

} // namespace

int listenForRanks(RankPlace& place) {
    int listener = -1;
    if (!place.isOneMachine()) // IPv6 takes IPv4 as well
        listener = listenOn(AF_INET6, sockaddr_in6{.sin6_family = AF_INET6}, &sockaddr_in6::sin6_port, place.port);
    const in_addr host{htonl(place.isOneMachine() ? INADDR_LOOPBACK : INADDR_ANY)};
    if (listener < 0)
        listener =
            listenOn(AF_INET, sockaddr_in{.sin_family = AF_INET, .sin_addr = host}, &sockaddr_in::sin_port, place.port);
    if (listener < 0) failWithErrno("the socket where the ranks meet");
    return listener;
}

std::vector<pid_t> startFollowers(const RankPlace& place) {
    std::vector<std::string> words;
    std::ifstream commandLine("/proc/self/cmdline");
    for (std::string word; std::getline(commandLine, word, '\0');) words.push_back(word);
    const std::vector<char*> arguments = pointersTo(words);
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
    const pid_t parent = getpid();
    std::vector<pid_t> children;
    for (int rank = 1; rank < place.size; ++rank) {
        std::vector<std::string> entries = environmentOf(place, rank);
        const std::vector<char*> environment = pointersTo(entries);
        const pid_t child = fork();
        if (child < 0) failWithErrno(program);
        if (child == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            if (getppid() == parent) execve(program.c_str(), arguments.data(), environment.data());
            _exit(kCannotRun);
        }
        children.push_back(child);
    }
    return children;
}

std::string awaitEnd(pid_t child) {
    siginfo_t end{};
    while (waitid(P_PID, child, &end, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
    if (end.si_code != CLD_KILLED && end.si_code != CLD_DUMPED)
        return fmt::format("ended with status {}", end.si_status);
    return fmt::format("was killed by signal {} ({}){}", end.si_status, sigdescr_np(end.si_status),
                       end.si_status == SIGKILL ? ", as happens when the machine runs out of memory" : "");
}

} // namespace tilewright
