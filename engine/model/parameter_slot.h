#pragma once

#include "engine/model/parameters.h"

namespace tilewright {

/// A declared parameter or an adapter's factor, and the room that it takes in the flat buffers from its flatOffset on.
/// A `window` is a stretch of such a buffer that begins at offset `first`.
struct ParameterSlot {
    Parameter* parameter;
    std::vector<std::int64_t> shape; ///< of what trains: the whole, some rows or nothing
    bool trainsWhole;

    /// With the padding after it.
    [[nodiscard]] std::int64_t flatSize() const;
    /// Gives values to a parameter that does not train as a whole.
    void loadFrozen(const NamedTensors& weights, const Device& device) const;
    /// Copies, and reads, only what lies within the window.
    void fillMasters(const at::Tensor& window, std::int64_t first, const NamedTensors& weights) const;
    /// Makes the parameter compute with views of these windows, which must hold all of the slot.
    void attach(const at::Tensor& values, const at::Tensor& gradients, std::int64_t first) const;
    /// Views of a whole buffer, by stored name. A trained row has the rowName() of its token.
    [[nodiscard]] NamedTensors namedViews(const at::Tensor& flatBuffer, std::span<const std::int64_t> tokens) const;
};

[[nodiscard]] bool isAnnotated(const Parameter& parameter, const NamedTensors& weights, const char* suffix);

[[nodiscard]] constexpr std::int64_t roundedUp(std::int64_t count, std::int64_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

/// Keeps every parameter on the boundary that vector loads and tensor cores want.
inline constexpr std::int64_t kFlatAlignment = 128;

/// Copies as much of `values`, which belong at `offset`, as lies within the window.
void copyIntoWindow(const at::Tensor& window, std::int64_t first, const at::Tensor& values, std::int64_t offset);

} // namespace tilewright
