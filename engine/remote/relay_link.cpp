#include "engine/remote/relay_link.h"

#include "engine/base/files.h"
#include "engine/remote/protocol.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace tilewright {
namespace {

using namespace std::chrono_literals;

constexpr auto kStopCheck = 25ms;
constexpr auto kLongestPause = 15s;
constexpr std::size_t kLongestBanner = std::size_t{1} << 20U;

} // namespace

/// A question that was cancelled is still sent whole, and its answer passed over.
class RelayLink::Connection {
public:
    explicit Connection(const RunAddress& run) : m_host(run.host) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) failWithErrno("a socket for ssh");
        try {
            m_ssh.emplace(run.host, std::array<std::string, 2>{std::string(kRelayCommand), run.pathAsWord()},
                          SshStreams{.input = ends[1], .output = ends[1], .keepsErrors = true});
        } catch (const Error&) {
            for (const int end : ends) close(end);
            throw;
        }
        close(ends[1]);
        m_socket = ends[0];
    }
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() { close(m_socket); }

    std::string exchange(std::string question, const Job& job) {
        m_unsent += toWire(std::move(question));
        ++m_unanswered;
        while (!m_isGreeted) {
            move(job);
            takeGreeting();
        }
        while (true) {
            std::optional<std::string> answer = takeAnswer();
            if (!answer)
                move(job);
            else if (--m_unanswered == 0)
                return std::move(*answer);
        }
    }

private:
    /// Sends and receives what can be, waiting a little.
    void move(const Job& job) {
        if (job.stop.stop_requested()) throw Cancelled();
        pollfd wait{.fd = m_socket, .events = static_cast<short>(m_unsent.empty() ? POLLIN : POLLIN | POLLOUT)};
        if (poll(&wait, 1, kStopCheck.count()) <= 0) return;
        if ((wait.revents & POLLOUT) != 0) {
            const ssize_t sent = send(m_socket, m_unsent.data(), m_unsent.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
            m_unsent.erase(0, std::max<ssize_t>(sent, 0));
        }
        std::array<char, 65536> bytes{};
        const ssize_t count = recv(m_socket, bytes.data(), bytes.size(), MSG_DONTWAIT);
        if (count > 0) m_received.append(bytes.data(), count);
        if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) failAsEnded();
    }

    [[noreturn]] void failAsEnded() {
        constexpr int kWrongUsage = 2;
        if (m_ssh->wait() == kWrongUsage && !m_isGreeted)
            fail("{}: the Tilewright there is too old to be followed; install this version on both machines", m_host);
        fail("{}: the connection was lost, as Tilewright ended there ({})", m_host, m_ssh->lastWords());
    }

    /// A login script may print before it.
    void takeGreeting() {
        const std::size_t start = m_received.find(kGreeting);
        const std::size_t end = m_received.find('\n', start);
        if (end == std::string::npos) {
            if (m_received.size() > kLongestBanner) fail("{}: what answers there is no Tilewright", m_host);
            return;
        }
        if (m_received.substr(start + kGreeting.size(), end - start - kGreeting.size()) != kRelayFormat)
            fail("{}: the Tilewright there is of another version; install the same on both machines", m_host);
        m_received.erase(0, end + 1);
        m_isGreeted = true;
    }

    std::optional<std::string> takeAnswer() {
        std::uint64_t size = 0;
        if (m_received.size() < sizeof size) return std::nullopt;
        std::memcpy(&size, m_received.data(), sizeof size);
        if (size > kLongestMessage) fail("{}: an answer is longer than {} MiB", m_host, kLongestMessage >> 20U);
        if (m_received.size() < sizeof size + size) return std::nullopt;
        std::string answer = m_received.substr(sizeof size, size);
        m_received.erase(0, sizeof size + size);
        return answer;
    }

    std::string m_host;
    std::optional<SshCommand> m_ssh;
    int m_socket = -1;
    std::string m_unsent;
    std::string m_received;
    int m_unanswered = 0;
    bool m_isGreeted = false;
};

RelayLink::RelayLink(RunAddress run) : m_run(std::move(run)) {}
RelayLink::~RelayLink() = default;

WireReader RelayLink::exchange(std::string question, const Job& job) {
    std::unique_lock lock(m_mutex, std::defer_lock);
    while (!lock.try_lock_for(kStopCheck))
        if (job.stop.stop_requested()) throw Cancelled();
    if (!m_connection && Clock::now() < m_nextTry) throw Error(m_failure);
    std::string bytes;
    try {
        if (!m_connection) m_connection = std::make_unique<Connection>(m_run);
        bytes = m_connection->exchange(std::move(question), job);
    } catch (const LoginRefused& refusal) {
        drop(refusal, /*mayRetry=*/false);
    } catch (const Error& error) {
        drop(error, /*mayRetry=*/true);
    }
    m_pause = 0s;
    WireReader answer(std::move(bytes));
    if (!answer.next<bool>()) fail("{}: {}", m_run.host, answer.next<std::string>());
    return answer;
}

void RelayLink::drop(const Error& cause, bool mayRetry) {
    m_connection.reset();
    m_failure = fmt::format("{}. {}", cause.what(), mayRetry ? "Trying again…" : "Then open the run again.");
    m_nextTry = mayRetry ? Clock::now() + m_pause : Clock::time_point::max();
    m_pause = std::clamp<std::chrono::seconds>(2 * m_pause, 1s, kLongestPause);
    throw Error(m_failure);
}

} // namespace tilewright
