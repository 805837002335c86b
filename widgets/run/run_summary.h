#pragma once

#include "engine/curves/run_curves.h"

namespace tilewright {

/// How far a run has come, and at what pace.
struct RunSummary {
    std::int64_t stepsDone = 0;
    std::int64_t stepsPlanned = 0;
    std::int64_t stepsOfStage = 0; ///< planned for the last step's stage; 0 if the plan lacks it
    double tokensPerSecond = 0;
    double secondsLeft = 0; ///< if all later steps take as long as the recent ones
};

[[nodiscard]] RunSummary summarise(std::span<const PlannedStage> plan, const RunCurves& curves);

} // namespace tilewright
