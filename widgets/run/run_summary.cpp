#include "widgets/run/run_summary.h"

#include <algorithm>

namespace tilewright {

RunSummary summarise(std::span<const PlannedStage> plan, const RunCurves& curves) {
    RunSummary summary{.stepsDone = curves.positions().last};
    for (const PlannedStage& stage : plan) summary.stepsPlanned += stage.steps;
    if (curves.recent().empty()) return summary;

    if (const int stage = curves.stages().back().index; stage < std::ssize(plan))
        summary.stepsOfStage = plan[stage].steps;
    double tokens = 0;
    double seconds = 0;
    for (const StepMetrics& step : curves.recent()) {
        tokens += static_cast<double>(step.tokens);
        seconds += step.seconds;
    }
    if (seconds > 0) summary.tokensPerSecond = tokens / seconds;
    summary.secondsLeft = std::max(0.0, static_cast<double>(summary.stepsPlanned - summary.stepsDone)) * seconds /
                          static_cast<double>(curves.recent().size());
    return summary;
}

} // namespace tilewright
