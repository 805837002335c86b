#include "engine/train/fit/stage_demand.h"

#include "engine/data/epoch_plan.h"
#include "engine/project/precision_settings.h"
#include "engine/project/rank_settings.h"
#include "engine/project/tuning_settings.h"
#include "engine/train/fit/state_bytes.h"
#include "engine/train/pack_runner.h"

namespace tilewright {

Workload StageDemand::workloadOf(std::int64_t number) const {
    const RowSummary row = corpus->summary(number);
    if (!pairs) return {row.load.tokens - row.rejectedTokens, row.load.tiles, row.supervisedTokens};
    // Nearly all that only one side has is its answer, and the rest is shared.
    const int targets = row.supervisedTokens + row.rejectedTokens;
    return {row.load.tokens, row.load.tiles, targets, std::max(0, row.load.tokens - targets)};
}

PassShape StageDemand::shape() const {
    PassShape shape = passShapeOf(*config, plan.trained, *device);
    for (const Part part : kParts) shape.fourBit[part] = plan.parts[part].fourBitParameters > 0;
    shape.adaptersDrop = !pairs && plan.settings[setting::kLoraDropout] > 0;
    shape.fp8 = plan.settings[setting::kFp8];
    return shape;
}

StateBytes StageDemand::state(StateShare share) const {
    return stateBytesOf(plan.parts, *config, shape().valueBytes, share, plan.settings[setting::kFp8]);
}

std::int64_t StageDemand::leastActivations() const {
    const MemoryPlan memory{shape()};
    std::int64_t most = 0;
    for (const RowCopy& use : rows)
        if (const Workload work = workloadOf(use.row); work.tokens > 0)
            most = std::max(most, memory.activationBytes(work, memory.mostRecomputation(work)));
    return most;
}

StateShare StageDemand::shareFor(std::int64_t activations) const {
    const std::string asked = corpus->settings()[setting::kShardWeights];
    return {ranks, ranks > 1 && (asked == "always" || (asked == "auto" && !fits({ranks}, activations)))};
}

bool StageDemand::fits(StateShare share, std::int64_t activations) const {
    return activations <= planMemory(shape(), freeBytes - state(share).total(), 1).freeBytes;
}

bool StageDemand::fits() const {
    const std::int64_t activations = leastActivations();
    return fits(shareFor(activations), activations);
}

} // namespace tilewright
