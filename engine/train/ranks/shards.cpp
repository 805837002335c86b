#include "engine/train/ranks/shards.h"

#include "engine/model/files/stand_in.h"

#include <ATen/ops/empty.h>

#include <algorithm>

namespace tilewright {
namespace {

using Wait = std::function<void()>;

void finish(Wait& wait) {
    if (wait) std::exchange(wait, {})();
}

/// With two under way at a time: the link stays busy, and few of the copies that Gloo makes exist at once.
template <class Item, class Start>
void transferEach(const std::vector<Item>& items, const Start& start) {
    Wait earlier;
    for (const Item& item : items) {
        Wait next = start(item);
        finish(earlier);
        earlier = std::move(next);
    }
    finish(earlier);
}

} // namespace

Shards::Shards(std::shared_ptr<Ranks> ranks, bool shardsWeights)
    : m_ranks(std::move(ranks)), m_shardsWeights(shardsWeights),
      m_lockstep(*m_ranks, [this](StackTurn turn) { takeTurn(turn); }) {}

Shards* Shards::of(const ParameterStore& parameters) {
    return dynamic_cast<Shards*>(parameters.sharding());
}

FlatParameters Shards::place(std::span<const ParameterSlot> slots, const NamedTensors& weights, const Device& device) {
    m_layout = layOutShard(slots, weights, device, {m_ranks->rank(), m_ranks->size(), m_shardsWeights});
    m_enlisted = {m_layout.shard.masters};
    std::ignore = m_ranks->exchange(0); // NCCL would not wait for a rank with a slow disk
    gatherResidentWeights();
    return m_layout.shard;
}

void Shards::gatherResidentWeights() const {
    transferEach(m_layout.resident,
                 [this](const SharedWeights& weights) { return m_ranks->allGather(weights.whole, weights.own); });
}

void Shards::sumGradients(const std::function<void()>& work) {
    m_layout.shard.gradients.zero_(); // of an attempt that failed
    for (const GradientBucket& bucket : m_layout.outerBuckets) bucket.gradients.zero_();
    together(work);
    transferEach(m_layout.outerBuckets, [this](const GradientBucket& bucket) { return startReducing(bucket); });
}

Wait Shards::startReducing(const GradientBucket& bucket) const {
    const at::Tensor sums = bucket.gradients.narrow(0, m_ranks->rank() * bucket.sliceSize, bucket.sliceSize);
    return [this, &bucket, sums, wait = m_ranks->reduceScatter(sums, bucket.gradients)] {
        wait();
        bucket.sliceOf(m_layout.shard.gradients).add_(sums);
        bucket.gradients.zero_();
    };
}

void Shards::runBlocks(Part part, Pass pass, const std::function<void(int)>& work) {
    const bool reduces = pass == Pass::Backward && std::ranges::any_of(m_layout.blocks[part], [](const auto& block) {
                             return block.bucket.sliceSize > 0;
                         });
    if (reduces || m_shardsWeights) m_lockstep.await({part, pass});
    takeTurn({part, pass}, work);
}

void Shards::takeTurn(StackTurn turn, const std::function<void(int)>& work) const {
    const std::vector<ShardedBlock>& blocks = m_layout.blocks[turn.part];
    const auto count = static_cast<int>(blocks.size());
    const auto blockAt = [&](int place) { return turn.pass == Pass::Forward ? place : count - 1 - place; };
    const auto startGathering = [&](int place) {
        if (place == count) return Wait();
        const std::optional<SharedWeights>& weights = blocks[blockAt(place)].gathered;
        return weights ? m_ranks->allGather(weights->whole, weights->own) : Wait();
    };
    Wait gathering = startGathering(0);
    std::array<Wait, 2> reducing;
    std::exception_ptr failure;
    for (int place = 0; place < count; ++place) {
        finish(gathering);
        gathering = startGathering(place + 1);
        finish(reducing.at(place % 2)); // which had this block's buffer
        try {
            if (work && !failure) work(blockAt(place));
        } catch (const std::exception&) { // the other ranks count on the rest of the turn
            failure = std::current_exception();
        }
        const GradientBucket& bucket = blocks[blockAt(place)].bucket;
        if (turn.pass == Pass::Backward && bucket.sliceSize > 0) reducing.at(place % 2) = startReducing(bucket);
    }
    std::ranges::for_each(reducing, finish);
    if (failure) std::rethrow_exception(failure);
}

at::Tensor Shards::wholeOf(const at::Tensor& shard) {
    const std::size_t buffer =
        std::ranges::find_if(m_enlisted, [&](const at::Tensor& each) { return each.is_same(shard); }) -
        m_enlisted.begin();
    return standIn(m_layout.wholeSize,
                   [this, buffer](std::int64_t first, std::int64_t count) { return collect({buffer, first, count}); });
}

at::Tensor Shards::collect(Stretch stretch) const {
    const std::int64_t first = stretch.first;
    const at::Tensor& shard = m_enlisted.at(stretch.buffer);
    at::Tensor values = at::empty({m_ranks->leads() ? stretch.count : 0}, at::kFloat);
    m_ranks->jointly(Message::of(Order::SendValues, stretch), [&] {
        for (const GradientBucket& bucket : m_layout.buckets) {
            for (int owner = 0; owner < m_ranks->size(); ++owner) {
                const std::int64_t sliceFirst = bucket.first + (owner * bucket.sliceSize);
                const std::int64_t begin = std::max(first, sliceFirst);
                const std::int64_t size = std::min(first + stretch.count, sliceFirst + bucket.sliceSize) - begin;
                if (size <= 0) continue;
                const at::Tensor own = bucket.sliceOf(shard).narrow(0, begin - sliceFirst, size);
                if (m_ranks->leads() && owner == 0)
                    values.narrow(0, begin - first, size).copy_(own);
                else if (m_ranks->leads())
                    m_ranks->receive(values.narrow(0, begin - first, size), owner);
                else if (owner == m_ranks->rank())
                    m_ranks->sendToLeader(own.cpu());
            }
        }
    });
    return values;
}

void Shards::keepShare(const at::Tensor& shard, std::int64_t first, const at::Tensor& values) const {
    for (const GradientBucket& bucket : m_layout.buckets)
        copyIntoWindow(bucket.sliceOf(shard), bucket.first + (m_ranks->rank() * bucket.sliceSize), values, first);
}

} // namespace tilewright
