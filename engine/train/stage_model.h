#pragma once

#include "engine/model/model.h"
#include "engine/train/preparation.h"

namespace tilewright {

class Message;

/// The model as the run's last checkpoint left it, with what the stage adds: new adapters, a 4-bit base or a new
/// decoder. Every stage starts from what is on disk, so an unbroken run and a resumed one take the same path.
[[nodiscard]] std::unique_ptr<const Model> loadStageModel(const Preparation& prepared, const RunFolder& run, int stage);
/// A follower's part in that, with what is left of the order.
[[nodiscard]] std::unique_ptr<const Model> followStageModel(const Preparation& prepared, int stage, Message& order);

/// For Optimiser.
[[nodiscard]] PerPart<double> rateFactorsOf(const StagePlan& plan);

} // namespace tilewright
