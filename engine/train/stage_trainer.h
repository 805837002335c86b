#pragma once

#include "engine/train/checkpoint.h"
#include "engine/train/helm.h"
#include "engine/train/preparation.h"

namespace tilewright {

/// Trains one stage to its end, from the run's last checkpoint, which `start` describes. If it is stopped (Cancelled)
/// or fails, it saves the last whole step before the exception leaves.
void trainStage(const Preparation& prepared, const RunFolder& run, RunLog& log, const Progress& start, Helm& helm,
                const TrainingObserver& observer);

} // namespace tilewright
