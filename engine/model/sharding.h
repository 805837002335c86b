#pragma once

#include "engine/model/parameter_slot.h"

#include <functional>

namespace tilewright {

enum class Pass : std::uint8_t { Forward, Backward };

/// Divides a model's parameters among several processes. All that the model needs to know of that is here.
class Sharding {
public:
    Sharding() = default;
    Sharding(const Sharding&) = delete;
    Sharding& operator=(const Sharding&) = delete;
    virtual ~Sharding() = default;

    /// Gives every parameter its values, gradient and flat offset. Returns this process's shard of what trains.
    [[nodiscard]] virtual FlatParameters place(std::span<const ParameterSlot> slots, const NamedTensors& weights,
                                               const Device& device) = 0;
    /// A standIn() for the whole buffer of which `shard` is this process's share.
    [[nodiscard]] virtual at::Tensor wholeOf(const at::Tensor& shard) = 0;
    /// Calls `work` for each of the part's blocks in the order of the pass. Only during its own call is a block sure
    /// to have its weights and gradients.
    virtual void runBlocks(Part part, Pass pass, const std::function<void(int block)>& work) = 0;
};

} // namespace tilewright
