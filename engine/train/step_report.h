#pragma once

#include "engine/train/record/cadence.h"
#include "engine/train/step_runner.h"

#include <bitset>

namespace tilewright {

/// Completes each finished step's metrics, validates and samples when that is due, and records the step in the run.
class StepReport {
public:
    StepReport(const StageContext& stage, const Objective& objective, RunLog& log, const TrainingObserver& observer);

    /// After the update. Throws Error once too many steps were not finite.
    void add(StepMetrics metrics, const StepWork& work, const PerPart<std::optional<double>>& partNorms,
             bool endsStage);
    /// When drops have left the stage no more rows: validates its last step, unless that has been done.
    void closeStage();
    /// Whether the last step's validation loss is one of the best, so that its weights should be saved.
    [[nodiscard]] bool isWorthSaving() const { return m_isWorthSaving; }

private:
    void addUsage(StepMetrics& metrics, const StepRecord& record, const StepWork& work) const;
    void attempt(std::int64_t step, std::string_view what, const std::function<void(const Job&)>& work) const;
    [[nodiscard]] bool isAmongBest(double validationLoss) const;
    void noteIfSkipped(const StepMetrics& metrics, const StepRecord& record);

    StageContext m_stage;
    const Objective* m_objective;
    RunLog* m_log;
    const TrainingObserver* m_observer;
    FixedRows m_samples;
    Cadence m_cadence;
    std::int64_t m_lastStep;
    double m_recordingSeconds = 0; ///< of the step before, which the next step's time includes
    bool m_isWorthSaving = false;
    std::bitset<100> m_skipped; ///< of the last steps, the newest first
};

} // namespace tilewright
