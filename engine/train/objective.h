#pragma once

#include "engine/train/checkpoint.h"
#include "engine/train/pack_loader.h"
#include "engine/train/pack_runner.h"
#include "engine/train/preparation.h"

namespace tilewright {

/// What a stage minimises: how it loads rows, weighs their tokens' losses and adds them up.
class Objective {
public:
    Objective() = default;
    Objective(const Objective&) = delete;
    Objective& operator=(const Objective&) = delete;
    virtual ~Objective() = default;

    [[nodiscard]] virtual Augmentation augmentation() const = 0;
    [[nodiscard]] virtual Sides sides() const = 0;
    /// For the step that has these rows, over all its packs.
    [[nodiscard]] virtual Weighing weighing(std::span<const std::int64_t> rows) const = 0;
    /// Writes a step's losses into `metrics` and each sample's part into it. Returns what the gradient is to be divided
    /// by: NaN if the loss is not finite, so that the update is skipped.
    virtual double account(std::span<SampleLoss> samples, StepMetrics& metrics) const = 0;
    /// Writes the losses of the validation rows into `metrics`, if there are any.
    virtual void validate(StepMetrics& metrics, const Job& job) const = 0;
    /// After a step that changed the weights: adds to `progress` what later steps need of it.
    virtual void remember(const StepMetrics& /*metrics*/, double /*divisor*/, Progress& /*progress*/) const {}
};

/// What an objective works on. All of it outlives the objective.
struct StageContext {
    const Preparation& prepared;
    const RunFolder& run;
    const Progress& progress;
    const Model& model;
    const Job& job;

    [[nodiscard]] const StagePlan& plan() const { return prepared.summary.stages.at(progress.stage); }
};

/// The next token, unless the stage trains on pairs.
[[nodiscard]] std::unique_ptr<Objective> objectiveOf(const StageContext& stage, const MemoryPlan& memory);

/// DPO or MPO. Before the stage's first step this scores its pairs with the model as it is, which may take long.
[[nodiscard]] std::unique_ptr<Objective> preferenceObjective(const StageContext& stage, const MemoryPlan& memory);

} // namespace tilewright
