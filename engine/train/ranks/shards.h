#pragma once

#include "engine/train/ranks/lockstep.h"
#include "engine/train/ranks/shard_layout.h"

namespace tilewright {

/// One rank's share of a stage's model, and the traffic that makes it act as the whole.
class Shards : public Sharding {
public:
    /// Of the whole of an enlisted buffer.
    struct Stretch {
        std::size_t buffer = 0;
        std::int64_t first = 0;
        std::int64_t count = 0;
    };

    Shards(std::shared_ptr<Ranks> ranks, bool shardsWeights);

    /// Null on a single rank.
    [[nodiscard]] static Shards* of(const ParameterStore& parameters);
    [[nodiscard]] Ranks& ranks() const { return *m_ranks; }

    [[nodiscard]] FlatParameters place(std::span<const ParameterSlot> slots, const NamedTensors& weights,
                                       const Device& device) override;
    /// `shard` is the masters, or a buffer that every rank has passed to enlist().
    [[nodiscard]] at::Tensor wholeOf(const at::Tensor& shard) override;
    void runBlocks(Part part, Pass pass, const std::function<void(int block)>& work) override;

    /// See Lockstep::together().
    void together(const std::function<void()>& work) { m_lockstep.together(work); }
    [[nodiscard]] bool failedTogether() const { return m_lockstep.hasFailed(); }
    /// As together(), after which the shard's gradients are the sums of what all ranks' work added.
    void sumGradients(const std::function<void()>& work);
    /// Without `work`, this rank only lends its weights and receives its share of the gradients.
    void takeTurn(StackTurn turn, const std::function<void(int block)>& work = {}) const;
    /// On all ranks, once the shards' values have changed.
    void gatherResidentWeights() const;

    void enlist(const at::Tensor& shard) { m_enlisted.push_back(shard); }
    /// Brings the values to rank 0's host memory.
    [[nodiscard]] at::Tensor collect(Stretch stretch) const;
    /// Keeps this rank's share of `values`, which belong at `first` in the whole buffer.
    void keepShare(const at::Tensor& shard, std::int64_t first, const at::Tensor& values) const;

private:
    [[nodiscard]] std::function<void()> startReducing(const GradientBucket& bucket) const;

    std::shared_ptr<Ranks> m_ranks;
    bool m_shardsWeights;
    Lockstep m_lockstep;
    ShardLayout m_layout;
    std::vector<at::Tensor> m_enlisted;
};

} // namespace tilewright
