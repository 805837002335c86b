#pragma once

#include "engine/train/memory_plan.h"
#include "engine/train/training.h"

#include <memory>

namespace tilewright {

class Corpus;
struct Device;
struct RowCopy;

/// A stage as far as its memory goes: what trains, on which rows, where. Copies are changed to try other settings.
struct StageDemand {
    const Device* device;
    const ModelConfig* config;
    std::shared_ptr<const Corpus> corpus;
    std::span<const RowCopy> rows;
    StagePlan plan;
    bool pairs = false;
    int ranks = 1;
    std::int64_t freeBytes = 0; ///< on each rank's device

    [[nodiscard]] Workload workloadOf(std::int64_t number) const;
    [[nodiscard]] PassShape shape() const;
    [[nodiscard]] StateBytes state(StateShare share) const;
    /// What the largest row takes alone, with all blocks recomputed.
    [[nodiscard]] std::int64_t leastActivations() const;
    /// Weights are sharded where the settings say so, or where `activations` would not fit beside whole ones.
    [[nodiscard]] StateShare shareFor(std::int64_t activations) const;
    /// With the plan's margin.
    [[nodiscard]] bool fits(StateShare share, std::int64_t activations) const;
    [[nodiscard]] bool fits() const;
};

} // namespace tilewright
