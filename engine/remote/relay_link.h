#pragma once

#include "engine/base/job.h"
#include "engine/remote/run_address.h"
#include "engine/remote/ssh.h"
#include "engine/remote/wire.h"

#include <chrono>
#include <memory>
#include <mutex>

namespace tilewright {

/// Asks a `tilewright relay` on a host, one question at a time. It connects on first use and after a loss, at growing
/// intervals, but never again after a refused login. Safe on any thread.
class RelayLink {
public:
    explicit RelayLink(RunAddress run);
    RelayLink(const RelayLink&) = delete;
    RelayLink& operator=(const RelayLink&) = delete;
    ~RelayLink();

    /// Throws Error with what the relay refused, or why it cannot be reached.
    template <class Answer, class... Parts>
    [[nodiscard]] Answer ask(const Job& job, Parts... parts) {
        return exchange(toWire(std::move(parts)...), job).template next<Answer>();
    }

private:
    class Connection;
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] WireReader exchange(std::string question, const Job& job);
    [[noreturn]] void drop(const Error& cause, bool mayRetry);

    RunAddress m_run;
    std::timed_mutex m_mutex;
    std::unique_ptr<Connection> m_connection;
    std::string m_failure;
    Clock::time_point m_nextTry;
    std::chrono::seconds m_pause{0};
};

} // namespace tilewright
