#pragma once

#include "engine/ops/kernels/arithmetic.h"

namespace tilewright::kernels {

/// Flat buffers are cut into rows of this many values; their length is a multiple of it.
inline constexpr int kFlatRow = 4096;

struct SumOfSquares {
    const float* values;
    float* rowSums;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        const auto square = [](float x) { return x * x; };
        const float sum = lanes.sum(kFlatRow, square, values + (row * kFlatRow));
        if (lanes.leads()) rowSums[row] = sum;
    }
};

struct AdamWTerms {
    float gradientScale;    ///< normalises by the step's loss weight, and clips
    float decayFactor;      ///< 1 - rate * decay
    float stepSize;         ///< rate / (1 - beta1^t)
    float secondCorrection; ///< 1 / sqrt(1 - beta2^t)
    float firstShare;       ///< 1 - beta1
    float secondShare;      ///< 1 - beta2
    float epsilon;
};

/// Scales the gradient, updates moments and master, rounds the master into the working copy and clears the gradient.
template <class T>
struct AdamW {
    float* masters;
    float* gradients;
    float* firstMoments;
    float* secondMoments;
    T* values;
    AdamWTerms terms;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        const auto update = [&](int, float& master, float& gradient, float& first, float& second, T& value) {
            const float g = gradient * terms.gradientScale;
            const float m = first + (terms.firstShare * (g - first));
            const float v = second + (terms.secondShare * ((g * g) - second));
            const float updated = (master * terms.decayFactor) -
                                  (terms.stepSize * m / ((sqrtf(v) * terms.secondCorrection) + terms.epsilon));
            gradient = 0.0F;
            first = m;
            second = v;
            master = updated;
            write(value, updated);
        };
        const std::int64_t at = row * kFlatRow;
        lanes.each(kFlatRow, update, masters + at, gradients + at, firstMoments + at, secondMoments + at, values + at);
    }
};

} // namespace tilewright::kernels
