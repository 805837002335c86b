#pragma once

#include "engine/vision/bicubic_filter.h"

#include <span>

namespace tilewright {

/// Lines of bytes, `stride` apart.
template <class Byte>
struct Lines {
    Byte* data = nullptr;
    std::ptrdiff_t stride = 0;

    [[nodiscard]] Lines from(std::ptrdiff_t line, std::ptrdiff_t byte) const {
        return {data + (line * stride) + byte, stride};
    }
};
using SourceLines = Lines<const std::uint8_t>;
using TargetLines = Lines<std::uint8_t>;

// All use the widest vectors that this processor has.

/// Writes `width` bytes of one line per window. `source` starts at the first input of the first window.
void blendLines(const BicubicFilter& filter, std::span<const BicubicFilter::Window> windows, SourceLines source,
                TargetLines target, int width);

/// Writes a pixel per window into each of `height` lines. Returns false, having done nothing, where the processor
/// cannot gather the windows' inputs from one vector.
[[nodiscard]] bool blendPixels(const BicubicFilter& filter, std::span<const BicubicFilter::Window> windows,
                               SourceLines source, TargetLines target, int height);

/// Turns `count` lines of `width` bytes into `width` lines of `count` bytes.
void transposeLines(SourceLines source, TargetLines target, int count, int width);

} // namespace tilewright
