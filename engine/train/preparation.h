#pragma once

#include "engine/model/assemble.h"
#include "engine/model/files/stored_model.h"
#include "engine/ops/device.h"
#include "engine/train/training_data.h"

namespace tilewright {

/// All that a leg of a run needs, checked. A leg is the stages that share a decoder, and so a tokenizer.
struct Preparation {
    Device device;
    std::shared_ptr<const Corpus> corpus;
    Validation validation;
    StoredModel base;        ///< without weights where it has yet to be assembled
    TrainingSummary summary; ///< of the whole run
    int firstStage = 0;
    std::optional<Assembly> assembly; ///< of a new run's later legs
    std::shared_ptr<Ranks> ranks;     ///< null for a process alone

    /// The rows of `corpus` that are not trained on.
    [[nodiscard]] std::span<const std::int64_t> heldOut() const {
        return validation.corpus == corpus ? validation.rows : std::span<const std::int64_t>();
    }
};

[[nodiscard]] const Preparation& legOf(std::span<const Preparation> legs, int stage);

/// Opens and checks the rows for `base`, which is the project's model. Plans no stage.
/// Rows that a `resumed` run began without stay out, and it keeps its split, as a later leg keeps that of the `first`.
[[nodiscard]] Preparation openLeg(const Project& project, const Device& device, StoredModel base,
                                  const TrainingObserver& observer, const std::optional<RunFolder>& resumed = {},
                                  const Preparation* first = nullptr);

/// The first leg is that of the project's model, even if the first stage names a decoder. A `resumed` run has its own
/// copy of every decoder. Throws Error with the cause if the run should not start. What is prepared for an
/// `absentGpu` is a plan and cannot train.
[[nodiscard]] std::vector<Preparation> prepare(const Project& project, const std::optional<RunFolder>& resumed,
                                               const TrainingObserver& observer,
                                               const std::optional<Device>& absentGpu = {});

} // namespace tilewright
