#pragma once

#include "engine/data/epoch_plan.h"
#include "engine/train/preparation.h"
#include "engine/train/schedule.h"

namespace tilewright {

/// Cuts the packs that the stage will reach in its first epoch as training will, for the memory that is free now.
/// Throws Error, with the settings that would fit, if the stage's largest row cannot, unless the stage `isDone`.
/// Only rows that pass `sieve` count.
[[nodiscard]] StageMemory fitStage(const Preparation& prepared, int stage, const StagePlan& plan,
                                   const PartPlans& before, const EpochPlan& epoch, const RowSieve& sieve, bool isDone,
                                   const Job& job);

/// For a dry run: a GPU of the memory limit's size, if the settings ask for a GPU and the machine has none so large.
/// It serves for planning only.
[[nodiscard]] std::optional<Device> absentGpuOf(const Settings& settings);

} // namespace tilewright
