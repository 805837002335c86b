#include "engine/train/ranks/shard_layout.h"

#include <ATen/ops/zeros.h>

#include <algorithm>

namespace tilewright {
namespace {

/// Large enough to use a link's bandwidth, and small enough for the copies that Gloo makes of it.
constexpr std::int64_t kMostOuterValues = std::int64_t{1} << 24;

/// The parameters of one block, or those of a part that lie outside its blocks.
struct Unit {
    Part part;
    int block;
    std::vector<ParameterSlot> slots;
    std::vector<GradientBucket> buckets; ///< a block has one
    std::int64_t size = 0;
};

class Builder {
public:
    Builder(const NamedTensors& weights, const Device& device, ShardChoice choice)
        : m_weights(&weights), m_device(&device), m_choice(choice) {}

    ShardLayout build(std::span<const ParameterSlot> slots) {
        std::map<std::pair<Part, int>, Unit> units;
        for (const ParameterSlot& slot : slots) {
            const Parameter& parameter = *slot.parameter;
            units.try_emplace({parameter.part, parameter.block}, parameter.part, parameter.block)
                .first->second.slots.push_back(slot);
        }
        FlatParameters& shard = m_layout.shard;
        for (const Part part : kParts) {
            const std::int64_t first = m_shardSize;
            for (auto& [key, unit] : units)
                if (unit.part == part) measure(unit);
            m_shardSize = roundedUp(m_shardSize, kernels::kFlatRow);
            shard.partSizes[part] = m_shardSize - first;
        }
        shard.masters = at::zeros({m_shardSize}, m_device->floats());
        shard.gradients = at::zeros({m_shardSize}, m_device->floats());
        shard.values = shard.masters.to(m_device->dtype);
        for (auto& [key, unit] : units) place(unit);
        shard.values.copy_(shard.masters);
        return std::move(m_layout);
    }

private:
    enum class Use : std::uint8_t { Gradients, Weights };

    [[nodiscard]] std::int64_t sliceOf(std::int64_t size, std::int64_t alignment) const {
        return roundedUp(size, alignment * m_choice.ranks) / m_choice.ranks;
    }

    void measure(Unit& unit) {
        for (const ParameterSlot& slot : unit.slots) {
            slot.parameter->flatOffset = m_layout.wholeSize + unit.size;
            unit.size += slot.flatSize();
        }
        std::int64_t left = sliceOf(unit.size, kFlatAlignment);
        unit.size = left * m_choice.ranks;
        const std::int64_t most = unit.block < 0 ? sliceOf(kMostOuterValues, kFlatAlignment) : left;
        while (left > 0) {
            const std::int64_t slice = std::min(left, most);
            unit.buckets.push_back({m_layout.wholeSize, slice, m_shardSize});
            m_layout.wholeSize += slice * m_choice.ranks;
            m_shardSize += slice;
            left -= slice;
        }
    }

    /// Zeros, which a block shares with all of its stack that are an even number of blocks away.
    at::Tensor bufferFor(const Unit& unit, Use use, std::int64_t size, at::ScalarType type) {
        if (unit.block < 0) return at::zeros({size}, m_device->options().dtype(type));
        at::Tensor& buffer = m_shared[{unit.part, unit.block % 2, use, size * c10::elementSize(type)}];
        if (!buffer.defined()) buffer = at::zeros({size}, m_device->options().dtype(type));
        return buffer.view(type);
    }

    void place(Unit& unit) {
        for (const ParameterSlot& slot : unit.slots)
            if (!slot.trainsWhole) slot.loadFrozen(*m_weights, *m_device);
        const bool isGathered = m_choice.shardsWeights && unit.block >= 0;
        const bool trainsWhole = std::ranges::all_of(unit.slots, &ParameterSlot::trainsWhole);
        ShardedBlock block;
        if (isGathered && !trainsWhole) block.gathered = shardFrozen(unit); // and its adapters stay resident
        if (unit.size > 0) placeTrained(unit, isGathered && trainsWhole, block);
        if (unit.block >= 0) m_layout.blocks[unit.part].push_back(std::move(block));
    }

    void placeTrained(Unit& unit, bool isGathered, ShardedBlock& block) {
        const std::int64_t first = unit.buckets.front().first;
        const at::Tensor gradients = bufferFor(unit, Use::Gradients, unit.size, at::kFloat);
        const at::Tensor values = isGathered ? bufferFor(unit, Use::Weights, unit.size, m_device->dtype)
                                             : at::zeros({unit.size}, m_device->options());
        for (const ParameterSlot& slot : unit.slots) slot.attach(values, gradients, first);
        for (GradientBucket& bucket : unit.buckets) {
            for (const ParameterSlot& slot : unit.slots)
                slot.fillMasters(bucket.sliceOf(m_layout.shard.masters),
                                 bucket.first + (m_choice.rank * bucket.sliceSize), *m_weights);
            const auto stretchOf = [&](const at::Tensor& all) {
                return all.narrow(0, bucket.first - first, bucket.sliceSize * m_choice.ranks);
            };
            bucket.gradients = stretchOf(gradients);
            const SharedWeights weights{stretchOf(values), bucket.sliceOf(m_layout.shard.values)};
            if (isGathered)
                block.gathered = weights;
            else
                m_layout.resident.push_back(weights);
            m_layout.buckets.push_back(bucket);
            if (unit.block < 0) m_layout.outerBuckets.push_back(bucket);
        }
        block.bucket = unit.buckets.front();
    }

    /// Moves the block's frozen tensors, of whatever type, into one row of bytes, and keeps a slice of that.
    SharedWeights shardFrozen(const Unit& unit) {
        constexpr std::int64_t kAlignedBytes = 256;
        std::vector<std::pair<at::Tensor*, std::int64_t>> placed;
        std::int64_t size = 0;
        for (const ParameterSlot& slot : unit.slots) {
            Parameter& parameter = *slot.parameter;
            for (at::Tensor* tensor : {&parameter.value, &parameter.packed.codes, &parameter.packed.scales}) {
                if (slot.trainsWhole || !tensor->defined()) continue;
                placed.emplace_back(tensor, size);
                size += roundedUp(static_cast<std::int64_t>(tensor->nbytes()), kAlignedBytes);
            }
        }
        const std::int64_t slice = sliceOf(size, kAlignedBytes);
        const at::Tensor bytes = bufferFor(unit, Use::Weights, slice * m_choice.ranks, at::kByte);
        for (const auto& [tensor, offset] : placed)
            *tensor = bytes.narrow(0, offset, static_cast<std::int64_t>(tensor->nbytes()))
                          .view(tensor->scalar_type())
                          .view_as(*tensor)
                          .copy_(*tensor);
        return {bytes, bytes.narrow(0, m_choice.rank * slice, slice).clone()};
    }

    const NamedTensors* m_weights;
    const Device* m_device;
    ShardChoice m_choice;
    ShardLayout m_layout;
    std::int64_t m_shardSize = 0;
    std::map<std::tuple<Part, int, Use, std::int64_t>, at::Tensor> m_shared;
};

} // namespace

ShardLayout layOutShard(std::span<const ParameterSlot> slots, const NamedTensors& weights, const Device& device,
                        ShardChoice choice) {
    return Builder(weights, device, choice).build(slots);
}

} // namespace tilewright
