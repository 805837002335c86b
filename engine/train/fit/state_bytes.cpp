#include "engine/train/fit/state_bytes.h"

#include "engine/ops/kernels/nf4.h"

namespace tilewright {
namespace {

constexpr std::int64_t kFloat = 4;
constexpr std::int64_t kBlocksAtOnce =
    2; ///< one is at work while the next one's weights or the last one's gradients travel

struct Blocks {
    std::int64_t layers = 1;
    std::int64_t parameters = 0;
};

Blocks blocksOf(const ModelConfig& config, Part part) {
    const auto stackOf = [](const auto& stack) {
        const BlockConfig& block = stack.block;
        const std::int64_t outputs = (2 * (block.queryHeads + block.keyValueHeads) * block.headSize) +
                                     ((block.gated ? 3 : 2) * block.hiddenWidth);
        return Blocks{stack.layers, outputs * block.width * stack.layers};
    };
    if (part == Part::Decoder) return stackOf(config.decoder);
    return part == Part::Encoder && config.encoder ? stackOf(*config.encoder) : Blocks{};
}

} // namespace

StateBytes stateBytesOf(const PartPlans& parts, const ModelConfig& config, int valueBytes, StateShare share, bool fp8) {
    const bool isShared = share.ranks > 1;
    StateBytes bytes;
    for (const Part part : kParts) {
        const PartPlan& plan = parts[part];
        const Blocks blocks = blocksOf(config, part);
        const std::int64_t packed =
            (plan.fourBitParameters / 2) + (plan.fourBitParameters / kernels::kNf4Block * kFloat);
        std::int64_t ofBlocks = packed + ((blocks.parameters - plan.fourBitParameters) * valueBytes);
        if (isShared && share.weights) ofBlocks = (ofBlocks / share.ranks) + (kBlocksAtOnce * ofBlocks / blocks.layers);
        if (fp8 && !isShared) ofBlocks += 2 * (blocks.parameters - plan.fourBitParameters); // a cast each way
        // An adapter's B is held again in a wider matrix.
        bytes.weights += ofBlocks + ((plan.parameters - blocks.parameters + (2 * plan.adapterParameters)) * valueBytes);

        const std::int64_t own = plan.trainedParameters / share.ranks;
        if (isShared || valueBytes < kFloat) bytes.masters += own * kFloat;
        bytes.gradients += own * kFloat;
        bytes.moments += own * 2 * kFloat;
        if (!isShared) continue;
        std::int64_t inBlocks = plan.method == Method::Adapters ? plan.adapterParameters : 0;
        if (plan.method == Method::Full) inBlocks = blocks.parameters;
        bytes.gradients += (plan.trainedParameters - inBlocks + (kBlocksAtOnce * inBlocks / blocks.layers)) * kFloat;
        // Sharded weights that train are this rank's values themselves.
        const std::int64_t heldTwice =
            share.weights && plan.method == Method::Full ? own - (inBlocks / share.ranks) : own;
        if (valueBytes < kFloat) bytes.weights += heldTwice * valueBytes;
    }
    return bytes;
}

} // namespace tilewright
