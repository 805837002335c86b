#include "engine/train/ranks/lockstep.h"

#include "engine/base/error.h"
#include "engine/ops/tensor_memory.h"

#include <algorithm>

namespace tilewright {
namespace {

/// In the order in which a piece takes them. A wish is an index into these, or one of the two after.
constexpr std::array<StackTurn, 4> kTurns{{{Part::Encoder, Pass::Forward},
                                           {Part::Decoder, Pass::Forward},
                                           {Part::Decoder, Pass::Backward},
                                           {Part::Encoder, Pass::Backward}}};
constexpr std::size_t kDone = kTurns.size();
constexpr std::size_t kFailed = kDone + 1;

/// Unwinds the work of a rank that has done nothing wrong.
class OtherRankFailed : public std::exception {};

/// The later ones hide the earlier.
enum class Failure : std::uint8_t { None, OutOfMemory, Stop, Other };

std::pair<Failure, std::string> accountOf(const std::exception_ptr& failure) {
    if (!failure) return {};
    try {
        std::rethrow_exception(failure);
    } catch (const Cancelled&) {
        return {Failure::Stop, ""};
    } catch (const std::exception& error) {
        return {isOutOfMemory(error) ? Failure::OutOfMemory : Failure::Other, std::string(messageOf(error))};
    }
}

} // namespace

void Lockstep::together(const std::function<void()>& work) {
    m_isTogether = true;
    m_hasFailed = false;
    m_lastTurn = kTurns.size() - 1;
    std::exception_ptr failure;
    try {
        work();
    } catch (const std::exception&) {
        if (!m_hasFailed) failure = std::current_exception();
    }
    m_isTogether = false;
    m_hasFailed = m_hasFailed || !vote(failure ? kFailed : kDone);
    if (m_hasFailed) throwWorstFailure(failure);
}

void Lockstep::await(StackTurn turn) {
    if (!m_isTogether) return m_ranks->order(Message::of(Order::RunBlocks, turn));
    m_hasFailed = m_hasFailed || !vote(std::ranges::find(kTurns, turn) - kTurns.begin());
    if (m_hasFailed) throw OtherRankFailed();
}

bool Lockstep::vote(std::size_t wish) {
    while (true) {
        const std::vector<std::size_t> wishes = m_ranks->exchange(wish);
        if (std::ranges::count(wishes, kFailed) > 0) return false;
        // The nearest turn after the last one, which keeps the ranks' pieces side by side.
        m_lastTurn = std::ranges::min(wishes, {}, [this](std::size_t each) {
            return each == kDone ? kDone : (each + kTurns.size() - m_lastTurn - 1) % kTurns.size();
        });
        if (m_lastTurn == wish) return true;
        m_takeIdly(kTurns.at(m_lastTurn));
    }
}

void Lockstep::throwWorstFailure(const std::exception_ptr& own) const {
    const auto [failure, cause] = accountOf(own);
    const std::vector<Failure> failures = m_ranks->exchange(failure);
    std::vector<Message> causes = m_ranks->gather(Message::of(cause));
    const auto worst = std::ranges::max_element(failures);
    if (failure == *worst) std::rethrow_exception(own);
    if (*worst == Failure::Stop) throw Cancelled();
    if (*worst == Failure::OutOfMemory) throw std::bad_alloc();
    const auto rank = worst - failures.begin();
    fail("rank {}: {}", rank, m_ranks->leads() ? causes[rank].take<std::string>() : "it has failed");
}

} // namespace tilewright
