#pragma once

#include "engine/train/objective.h"

namespace tilewright {

/// What went into the gradient that the model's parameters now hold.
struct StepWork {
    std::vector<SampleLoss> samples;
    std::vector<std::size_t> packSizes; ///< how many of `samples` each pack had
    DataPosition after;
    double waitSeconds = 0; ///< for the loader
};

/// Loads the packs of one step after another, and sums each step's gradient.
class StepRunner {
public:
    StepRunner(const StageContext& stage, const Objective& objective, MemoryPlan memory, PackLoader::Source packs);

    /// Throws Cancelled between packs if the job is stopped.
    [[nodiscard]] StepWork next();

private:
    StageContext m_stage;
    const Objective* m_objective;
    PackLoader m_loader;
    PackRunner m_runner;
};

} // namespace tilewright
