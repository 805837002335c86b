#include "engine/train/ranks/lifeline.h"

#include "engine/base/error.h"
#include "engine/train/ranks/launch.h"

#include <ATen/ops/from_blob.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace tilewright {
namespace {

using namespace std::chrono_literals;

/// What a follower sends again and again. Rank 0 answers each, after a while, with whether it is dismissed.
struct Beat {
    bool asksToStop = false;
    std::array<char, 2047> cause{}; ///< of its failure, ending in a zero
};

template <class T>
at::Tensor bytesOf(T& value) {
    return at::from_blob(&value, {sizeof value}, at::kByte);
}

} // namespace

Lifeline::Lifeline(RankPlace place, std::vector<pid_t> children, FatalSink onFatal)
    : m_place(std::move(place)), m_children(std::move(children)), m_onFatal(std::move(onFatal)) {
    for (int rank = 1; const pid_t child : m_children)
        m_threads.emplace_back([this, child, own = rank++] { lose(fmt::format("rank {} {}", own, awaitEnd(child))); });
    if (m_place.rank == 0) m_threads.emplace_back([this] { endAfterLoss(); });
}

Lifeline::~Lifeline() {
    {
        const std::scoped_lock lock(m_mutex);
        m_isClosing = true;
    }
    m_changed.notify_all();
    m_threads.clear();
    for (const pid_t child : m_children) waitpid(child, nullptr, 0);
}

void Lifeline::connect(Group group) {
    if (m_place.rank != 0) return std::thread([this, group = std::move(group)] { reportToLeader(group); }).detach();
    for (int rank = 1; rank < m_place.size; ++rank)
        m_threads.emplace_back([this, group, rank] { watchFollower(group, rank); });
}

void Lifeline::abortOnLoss(Group group) {
    const std::scoped_lock lock(m_mutex);
    m_gpus = std::move(group);
}

void Lifeline::lose(std::string cause) {
    const std::scoped_lock lock(m_mutex);
    if (!m_cause) m_cause = std::move(cause);
    m_changed.notify_all();
}

std::optional<std::string> Lifeline::causeOfLoss(std::chrono::milliseconds patience) {
    std::unique_lock lock(m_mutex);
    if (patience > 0ms) m_changed.wait_for(lock, patience, [this] { return m_cause || m_isClosing; });
    return m_cause;
}

/// A process that ends closes its sockets. Only a machine can fall silent.
std::chrono::milliseconds Lifeline::patience() const {
    return m_place.isOneMachine() ? kForever : 2min;
}

void Lifeline::watchFollower(const Group& group, int rank) {
    try {
        for (bool isDismissed = false; !isDismissed;) {
            Beat beat;
            group.receive(bytesOf(beat), rank, patience())();
            beat.cause.back() = '\0';
            if (beat.cause.front() != '\0') lose(fmt::format("rank {}: {}", rank, beat.cause.data()));
            if (beat.asksToStop) m_stop.request_stop();
            std::unique_lock lock(m_mutex);
            isDismissed = m_changed.wait_for(lock, 200ms, [this] { return m_cause || m_isClosing; });
            lock.unlock();
            group.send(bytesOf(isDismissed), rank)();
        }
    } catch (const std::exception&) {
        // Of a child, the thread that waits for it knows more.
        if (m_children.empty() || !causeOfLoss(1s)) lose(fmt::format("rank {} has ended or cannot be reached", rank));
    }
}

void Lifeline::reportToLeader(const Group& group) {
    try {
        while (true) {
            Beat beat{.asksToStop = m_stop.stop_requested()};
            const std::optional<std::string> cause = causeOfLoss();
            if (cause) cause->copy(beat.cause.data(), beat.cause.size() - 1);
            bool isDismissed = false;
            group.send(bytesOf(beat), 0)();
            group.receive(bytesOf(isDismissed), 0, patience())();
            if (isDismissed) _exit(cause ? EXIT_FAILURE : EXIT_SUCCESS); // a follower has nothing to save
        }
    } catch (const std::exception&) {
        m_onFatal(fmt::format("rank {} ends, as rank 0 has ended or cannot be reached", m_place.rank));
        _exit(EXIT_FAILURE);
    }
}

void Lifeline::endAfterLoss() {
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [this] { return m_cause || m_isClosing; });
    const std::optional<Group> gpus = m_gpus;
    lock.unlock();
    for (const pid_t child : m_children) kill(child, SIGKILL);
    m_stop.request_stop();
    // Aborting may hang as well, and must not keep this thread from ending the process.
    const std::jthread aborter([&gpus] {
        if (gpus) gpus->abort();
    });
    lock.lock();
    if (m_changed.wait_for(lock, 30s, [this] { return m_isClosing; })) return;
    m_onFatal(m_cause.value_or("")); // the main thread still waits for a machine that has vanished
    _exit(EXIT_FAILURE);
}

} // namespace tilewright
