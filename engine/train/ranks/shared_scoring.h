#pragma once

#include "engine/train/ranks/shared_packs.h"
#include "engine/train/scoring.h"

// Scoring within a stage, which all ranks share. `corpus` is the stage's own or its validation data's.
namespace tilewright {

/// As the scoreRows() of a model.
void scoreRows(const StageContext& stage, const Corpus& corpus, std::span<const std::int64_t> rows, const Job& job,
               const LossSink& sink);

/// As scorePacks(), on the ranks and in the pieces in which these steps of the stage's corpus would train.
void scoreSteps(const StageContext& stage, const MemoryPlan& memory, std::vector<PackOrder> packs,
                const PackSink& sink);

/// A follower's part in either, with what is left of the order.
void followScoring(const StageContext& stage, const MemoryPlan& trainingMemory, Message& order);

} // namespace tilewright
