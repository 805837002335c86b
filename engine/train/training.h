#pragma once

#include "engine/base/job.h"
#include "engine/project/metrics.h"
#include "engine/project/run_folder.h"
#include "engine/project/stage.h"
#include "engine/text/token_sequence.h"
#include "engine/train/fit/needs.h"
#include "engine/train/part_plan.h"

#include <functional>

namespace tilewright {

class Ranks;

struct StagePlan {
    std::string name;
    Settings settings; ///< with the preset's
    StageLength length;
    std::int64_t packsPerEpoch = 0;
    std::int64_t rowsPerEpoch = 0;
    std::int64_t targetsPerEpoch = 0;
    PartPlans parts;
    TrainedParts trained;
    std::vector<TokenId> tokenRows; ///< that train although the decoder is frozen
    StageMemory memory;
};

struct TrainingSummary {
    std::string device;
    std::vector<StagePlan> stages;
    DiskNeed disk;
};

struct TrainingObserver {
    Job job; ///< a stop request saves the last whole step and ends the run
    std::function<void(std::string_view)> onNote;
    std::function<void(const TrainingSummary&)> onPlan;
    std::function<void(const StepMetrics&, const StagePlan&)> onStep;
    std::shared_ptr<Ranks> ranks; ///< that share the work; null for a process alone, and in a dry run
};

/// Checks the device, the model and every row, and plans the stages. Writes nothing but the index.
[[nodiscard]] TrainingSummary planTraining(const Project& project, const std::optional<RunFolder>& resumed,
                                           const TrainingObserver& observer);

/// Trains the project's stages in a new run folder, which is not made unless all checks pass.
/// Returns Finished or Stopped; a failure is recorded in the run and thrown.
RunState startTraining(const Project& project, const RunFolder& run, const TrainingObserver& observer);

/// The project as the run froze it, if the folder holds a run.
[[nodiscard]] std::optional<Project> frozenProject(const RunFolder& run);

/// Goes on from the last checkpoint, or from the start. `project` is the frozen one, perhaps on other machinery.
RunState resumeTraining(const Project& project, const RunFolder& run, const TrainingObserver& observer);

} // namespace tilewright
