#pragma once

#include "engine/train/step_runner.h"

namespace tilewright {

/// Completes each finished step's metrics, validates when that is due, and records the step in the run.
class StepReport {
public:
    StepReport(const StageContext& stage, const Objective& objective, RunLog& log, const TrainingObserver& observer);

    /// After the update. Throws Error once too many steps in a row were not finite.
    void add(StepMetrics metrics, const StepWork& work, const PerPart<std::optional<double>>& partNorms);

private:
    void validateIfDue(StepMetrics& metrics) const;
    void noteIfSkipped(const StepMetrics& metrics);

    StageContext m_stage;
    const Objective* m_objective;
    RunLog* m_log;
    const TrainingObserver* m_observer;
    int m_skippedInARow = 0;
};

} // namespace tilewright
