#pragma once

#include "engine/model/parameter_slot.h"

namespace tilewright {

/// Weights as layers read them, and the share of them that this rank keeps up to date.
struct SharedWeights {
    at::Tensor whole;
    at::Tensor own;
};

/// A stretch of the whole flat buffers that is reduced at once. Each rank owns an equal slice of it.
struct GradientBucket {
    std::int64_t first = 0;      ///< in the whole buffers
    std::int64_t sliceSize = 0;  ///< 0 in a block where nothing trains
    std::int64_t shardFirst = 0; ///< where a rank's slice lies in its shard
    at::Tensor gradients;        ///< whole, and this rank's sums alone until they are reduced

    [[nodiscard]] at::Tensor sliceOf(const at::Tensor& shard) const { return shard.narrow(0, shardFirst, sliceSize); }
};

/// Every second block of a stack has the same buffers, so that one block's travel while its neighbour computes.
struct ShardedBlock {
    GradientBucket bucket;
    std::optional<SharedWeights> gathered; ///< for each pass, if the weights are sharded
};

/// One rank's part of a model. What lies outside the blocks, such as the embedding, has whole weights and gradients.
struct ShardLayout {
    FlatParameters shard;
    std::int64_t wholeSize = 0;
    std::vector<GradientBucket> buckets;      ///< all that are not empty, in order
    std::vector<GradientBucket> outerBuckets; ///< those outside the blocks
    PerPart<std::vector<ShardedBlock>> blocks;
    std::vector<SharedWeights> resident; ///< trained weights that are kept whole, and gathered after each update
};

struct ShardChoice {
    int rank = 0;
    int ranks = 1;
    bool shardsWeights = false;
};

/// Does what Sharding::place() promises, except that the `resident` weights have yet to be gathered.
[[nodiscard]] ShardLayout layOutShard(std::span<const ParameterSlot> slots, const NamedTensors& weights,
                                      const Device& device, ShardChoice choice);

} // namespace tilewright
