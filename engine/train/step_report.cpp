#include "engine/train/step_report.h"

#include "engine/base/error.h"

namespace tilewright {

StepReport::StepReport(const StageContext& stage, const Objective& objective, RunLog& log,
                       const TrainingObserver& observer)
    : m_stage(stage), m_objective(&objective), m_log(&log), m_observer(&observer) {}

void StepReport::add(StepMetrics metrics, const StepWork& work, const PerPart<std::optional<double>>& partNorms) {
    constexpr PerPart<const char*> kNames{{"encoder", "projector", "decoder"}};
    for (const Part part : kParts)
        if (const std::optional<double> norm = partNorms[part])
            metrics.partGradientNorms.emplace_back(kNames[part], *norm);
    metrics.waitSeconds = work.waitSeconds;
    validateIfDue(metrics);
    m_log->append(metrics, work.samples, work.packSizes);
    m_observer->onStep(metrics, m_stage.plan());
    noteIfSkipped(metrics);
}

/// About ten times in a long stage, and at the end of any. A failure here is told, and does not end the run.
void StepReport::validateIfDue(StepMetrics& metrics) const {
    const std::int64_t steps = m_stage.plan().length.steps;
    const std::int64_t interval = std::max<std::int64_t>(100, steps / 10);
    if (metrics.step % interval != 0 && metrics.step != steps) return;
    try {
        m_objective->validate(metrics);
    } catch (const std::exception& error) {
        m_observer->onNote(fmt::format("no validation loss at step {}: {}", metrics.step, messageOf(error)));
    }
}

void StepReport::noteIfSkipped(const StepMetrics& metrics) {
    constexpr int kMostSkippedInARow = 5;
    m_skippedInARow = std::isfinite(metrics.gradientNorm) ? 0 : m_skippedInARow + 1;
    if (m_skippedInARow == 0) return;
    const std::string account =
        fmt::format("stage {} step {} was skipped, as its gradient is not finite; {} has its rows", metrics.stage,
                    metrics.step, m_stage.run.samplesFile().string());
    if (m_skippedInARow == kMostSkippedInARow)
        fail("{}. That makes {} in a row; try a lower learning rate", account, kMostSkippedInARow);
    m_observer->onNote(account);
}

} // namespace tilewright
