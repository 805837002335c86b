#pragma once

#include "engine/model/sharding.h"
#include "engine/train/ranks/ranks.h"

namespace tilewright {

/// One pass over one stack, during which blocks' weights or gradients travel. It takes every rank.
struct StackTurn {
    Part part;
    Pass pass;
    bool operator==(const StackTurn&) const = default;
};

/// Lets ranks with different work share their turns. Before each turn all say which they need next, and those that
/// need another one, or none, take part idly. So any rank may lack images, have fewer pieces, or have no rows at all.
class Lockstep {
public:
    Lockstep(Ranks& ranks, std::function<void(StackTurn)> takeIdly)
        : m_ranks(&ranks), m_takeIdly(std::move(takeIdly)) {}

    /// Every rank calls this with its own work. If any work throws, all ranks throw: a stop as a stop, a lack of memory
    /// as such, and anything else with its cause. They are then still in step.
    void together(const std::function<void()>& work);
    /// Whether the last together() threw.
    [[nodiscard]] bool hasFailed() const { return m_hasFailed; }
    /// Returns when all ranks are about to take the turn. Outside together(), rank 0 orders the others to.
    void await(StackTurn turn);

private:
    /// Takes others' turns until `wish` is granted. Returns false if a rank has failed.
    bool vote(std::size_t wish);
    [[noreturn]] void throwWorstFailure(const std::exception_ptr& own) const;

    Ranks* m_ranks;
    std::function<void(StackTurn)> m_takeIdly;
    bool m_isTogether = false;
    bool m_hasFailed = false;
    std::size_t m_lastTurn = 0;
};

} // namespace tilewright
