#pragma once

#include "engine/ops/kernels/arithmetic.h"

namespace tilewright::kernels {

/// GELU is x times a gate. Its approximations have the gate sigmoid(linear x + cubic x^3); with no `linear`, it is the
/// normal distribution function.
struct GeluGate {
    float linear = 0;
    float cubic = 0;

    struct Opening {
        float value;
        float slope;
    };

    /// Calls `body` with the function from x to its Opening.
    template <class Body>
    TILEWRIGHT_LANE void with(Body body) const {
        if (linear == 0) return body([](float x) { return normal(x); });
        body([a = linear, b = cubic](float x) {
            const float open = sigmoid(x * (a + (b * x * x)));
            return Opening{open, open * (1.0F - open) * (a + (3 * b * x * x))};
        });
    }

    /// Abramowitz and Stegun's 26.2.17, within 7.5e-8. It shares its exponential with the slope.
    TILEWRIGHT_LANE static Opening normal(float x) {
        const float density = 0.398942280F * exponential(-0.5F * x * x);
        const float t = reciprocal(1.0F + (0.2316419F * fabsf(x)));
        float series = (1.330274429F * t) - 1.821255978F;
        series = (series * t) + 1.781477937F;
        series = (series * t) - 0.356563782F;
        series = (series * t) + 0.319381530F;
        const float tail = density * series * t;
        return {x < 0 ? tail : 1.0F - tail, density};
    }
};

/// (1 + tanh(u)) / 2 is sigmoid(2 u), and u is sqrt(2 / pi) (x + 0.044715 x^3).
inline constexpr GeluGate kTanhGate{1.59576912F, 0.0713548163F};
inline constexpr GeluGate kQuickGate{1.702F};

template <class T>
struct Gelu {
    const T* input;
    T* output;
    GeluGate gate;
    int width;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        gate.with([&](auto open) {
            const auto activate = [&](int, T x, T& y) { write(y, read(x) * open(read(x)).value); };
            lanes.each(width, activate, input + (row * width), output + (row * width));
        });
    }
};

/// Replaces `input` with its gradient, and sums that of the bias before it.
template <class T>
struct GeluBackward {
    static constexpr int kSums = 1;

    const T* outputGradient;
    T* input;
    GeluGate gate;
    int width;

    template <class Lanes, class Sums>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row, Sums ofBias) const {
        gate.with([&](auto open) {
            const auto differentiate = [&](int, T dy, T& x, auto&& dShift) {
                const GeluGate::Opening opening = open(read(x));
                const float gradient = read(dy) * (opening.value + (read(x) * opening.slope));
                write(x, gradient);
                dShift += gradient;
            };
            lanes.each(width, differentiate, outputGradient + (row * width), input + (row * width), ofBias);
        });
    }
};

} // namespace tilewright::kernels
