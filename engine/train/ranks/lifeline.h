#pragma once

#include "engine/train/ranks/group.h"

#include <sys/types.h>

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace tilewright {

/// Ties the ranks' lives together, on threads of its own, whatever their main threads wait for. Rank 0 learns at once
/// that a follower is lost, and why. A follower's process ends as soon as rank 0 has no more use for it.
class Lifeline {
public:
    /// Told the cause just before the process ends without unwinding.
    using FatalSink = std::function<void(std::string_view cause)>;

    /// `children` are ranks 1 and up, if this process started them.
    Lifeline(RankPlace place, std::vector<pid_t> children, FatalSink onFatal);
    Lifeline(const Lifeline&) = delete;
    Lifeline& operator=(const Lifeline&) = delete;
    /// Rank 0's ends the followers.
    ~Lifeline();

    /// `group` is for the lifeline alone.
    void connect(Group group);
    /// Its collectives would wait for a lost rank for ever.
    void abortOnLoss(Group group);

    /// Requested by the loss of a rank, and on rank 0 by any follower's own.
    [[nodiscard]] std::stop_source stop() const { return m_stop; }
    /// The first cause counts. A follower passes it to rank 0, which then ends it.
    void lose(std::string cause);
    /// Waits that long for one.
    [[nodiscard]] std::optional<std::string> causeOfLoss(std::chrono::milliseconds patience = {});

private:
    void watchFollower(const Group& group, int rank);
    [[noreturn]] void reportToLeader(const Group& group);
    void endAfterLoss();
    [[nodiscard]] std::chrono::milliseconds patience() const;

    RankPlace m_place;
    std::vector<pid_t> m_children;
    FatalSink m_onFatal;
    std::stop_source m_stop;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::optional<std::string> m_cause;
    std::optional<Group> m_gpus;
    bool m_isClosing = false;
    std::vector<std::jthread> m_threads;
};

} // namespace tilewright
