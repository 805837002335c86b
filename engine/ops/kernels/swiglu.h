#pragma once

#include "engine/ops/kernels/arithmetic.h"

namespace tilewright::kernels {

/// A row of `gateAndUp` is `width` gate values and then `width` up values.
template <class T>
struct SwiGlu {
    const T* gateAndUp;
    T* output;
    int width;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        const auto activate = [](int, T gate, T up, T& y) { write(y, read(gate) * sigmoid(read(gate)) * read(up)); };
        const T* gates = gateAndUp + (row * 2 * width);
        lanes.each(width, activate, gates, gates + width, output + (row * width));
    }
};

/// Replaces `gateAndUp` with its gradient.
template <class T>
struct SwiGluBackward {
    const T* outputGradient;
    T* gateAndUp;
    int width;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        const auto differentiate = [](int, T dy, T& gate, T& up) {
            const float g = read(gate);
            const float open = sigmoid(g);
            write(gate, read(dy) * read(up) * open * (1.0F + (g * (1.0F - open))));
            write(up, read(dy) * g * open);
        };
        T* gates = gateAndUp + (row * 2 * width);
        lanes.each(width, differentiate, outputGradient + (row * width), gates, gates + width);
    }
};

} // namespace tilewright::kernels
