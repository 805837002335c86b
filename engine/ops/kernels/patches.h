#pragma once

#include "engine/ops/kernels/arithmetic.h"

namespace tilewright::kernels {

/// Cuts 8-bit RGB tiles into patches, a row each, of one channel after another, and normalises them.
template <class T>
struct Patches {
    const std::uint8_t* tiles;
    const float* scales; ///< of the three channels
    const float* shifts;
    T* patches;
    int gridSide;
    int patchSide;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t patch) const {
        const int side = patchSide;
        const int lineBytes = 3 * gridSide * side;
        const std::uint8_t* corner = tiles + (patch / gridSide * side * lineBytes) + (patch % gridSide * 3 * side);
        lanes.spread(3 * side, side, [&](const auto& team, int line) {
            const int channel = line / side;
            const std::uint8_t* bytes = corner + (line % side * lineBytes) + channel;
            const auto normalise = [&, scale = scales[channel], shift = shifts[channel]](int i, T& y) {
                write(y, (static_cast<float>(bytes[3 * i]) * scale) - shift);
            };
            team.each(side, normalise, patches + (((patch * 3 * side) + line) * side));
        });
    }
};

} // namespace tilewright::kernels
