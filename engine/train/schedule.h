#pragma once

#include "engine/data/epoch_plan.h"

#include <deque>
#include <optional>

namespace tilewright {

/// The share of the peak rate for `step`, from 1: transformers' warm-up and cosine at step - 1.
[[nodiscard]] double rateFactor(std::int64_t step, const StageLength& length);

/// The next pack that a stage will train on.
struct DataPosition {
    int epoch = 0;
    std::int64_t pack = 0;
};

struct PackOrder {
    std::vector<SampleKey> samples;
    bool endsStep = false;
    DataPosition after;                   ///< its step
    std::vector<std::int64_t> rowsOfStep; ///< of all the step's packs; only its first pack has them
    std::vector<std::size_t> groupSizes; ///< of the samples that share pictures; if empty, as groupSizesIn() finds them
};

/// The room that a planned row takes now, or nothing if it is left out.
using RowSieve = std::function<std::optional<Load>(std::int64_t row, Load planned)>;

/// A stage's packs in training order, epoch after epoch. A step never spans two epochs.
///
/// Rows that are left out leave their planned steps, so that every other row stays where it was. A step that keeps
/// under half its tokens is joined to the next.
class PackSequence {
public:
    PackSequence(const Corpus& corpus, std::span<const std::int64_t> heldOut, int stage, int packsPerStep,
                 DataPosition start, std::int64_t steps);

    /// Forgets what it has given out, and goes on from the start of a step. An empty `sieve` lets all rows pass.
    void restart(DataPosition start, std::int64_t steps, RowSieve sieve);
    /// Empty after the last step.
    [[nodiscard]] std::optional<PackOrder> next();
    /// For one step after another, however far next() is ahead: how many planned steps it stands for. 0 after the last.
    [[nodiscard]] std::int64_t nextSpan();

private:
    struct Gathering;

    void orderStep();
    /// Returns how many tokens were planned for it.
    std::int64_t gatherPlannedStep(Gathering& step);

    const Corpus* m_corpus;
    std::span<const std::int64_t> m_heldOut;
    int m_stage;
    int m_packsPerStep;
    DataPosition m_position;
    std::int64_t m_stepsLeft;
    RowSieve m_sieve;
    std::optional<EpochPlan> m_epoch; ///< that of m_position
    std::deque<PackOrder> m_packs;
    std::deque<std::int64_t> m_spans;
};

} // namespace tilewright
