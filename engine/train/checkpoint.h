#pragma once

#include "engine/project/run_folder.h"
#include "engine/train/optimiser.h"
#include "engine/train/run_log.h"
#include "engine/train/schedule.h"

namespace tilewright {

struct ModelLocation;

/// Where a run stood when a checkpoint was taken. Random draws need no state: they follow from the position.
struct Progress {
    int stage = 0;
    std::int64_t step = 0; ///< steps done in the stage
    bool stageIsDone = false;
    DataPosition position;
    std::int64_t updates = 0; ///< the steps that were not skipped
    RecordExtent log;
    bool usedFloat32 = false;
    double rewardSum = 0; ///< of the stage so far, for MPO's running shift
    std::int64_t rewardCount = 0;
};

[[nodiscard]] Progress readProgress(const std::filesystem::path& checkpoint);

[[nodiscard]] bool trainedInFloat32(const ModelLocation& location);

/// Writes the masters, with what earlier stages trained and this one does not, and in mid-stage the moments too.
void saveCheckpoint(const RunFolder& run, const Progress& progress, const ParameterStore& parameters,
                    const Optimiser& optimiser);

void restoreOptimiser(Optimiser& optimiser, const std::filesystem::path& checkpoint);

} // namespace tilewright
