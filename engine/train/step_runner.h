#pragma once

#include "engine/train/objective.h"

namespace tilewright {

/// What went into the gradient that the model's parameters now hold.
struct StepWork {
    std::vector<SampleLoss> samples;
    std::vector<std::size_t> packSizes; ///< how many of `samples` each pack had
    DataPosition after;
    double waitSeconds = 0;     ///< for the loader
    int shortages = 0;          ///< how often memory ran out, and the step began again
    std::int64_t peakBytes = 0; ///< of several ranks: the most that any one's tensors took
};

/// Loads the packs of one step after another, and sums each step's gradient.
class StepRunner {
public:
    /// `memory` outlives the runner, and shrinks whenever memory runs out.
    StepRunner(const StageContext& stage, const Objective& objective, MemoryPlan& memory, PackLoader::Source packs);

    /// Throws Cancelled between packs if the job is stopped, and Error if a row does not fit even alone.
    [[nodiscard]] StepWork next();

private:
    /// Adds each pack to `taken` before it runs it.
    [[nodiscard]] StepWork attempt(std::vector<PackOrder>& taken);
    void recover(std::vector<PackOrder> taken);

    StageContext m_stage;
    const Objective* m_objective;
    MemoryPlan* m_memory;
    PackLoader m_loader;
    PackRunner m_runner;
};

/// Runs the stage's worst rows forward and backward, and leaves the gradient zero: a run that cannot fit fails now,
/// and one whose plan was too bold has a smaller `memory`. Rows that `sieve` leaves out or changes are not tried.
/// Returns how often memory ran out.
int tryWorstPack(const StageContext& stage, const Objective& objective, MemoryPlan& memory, const RowSieve& sieve = {});

} // namespace tilewright
