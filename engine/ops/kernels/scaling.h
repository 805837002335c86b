#pragma once

#include "engine/ops/kernels/arithmetic.h"

namespace tilewright::kernels {

/// output = base + rowScale * columnScale * branch: layer scale, drop path and the residual sum in one pass.
/// Either scale may be null.
template <class T>
struct ScaledSum {
    const T* base;
    const T* branch;
    const T* columnScale;
    const float* rowScale;
    T* output;
    int width;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        const float scale = rowScale == nullptr ? 1.0F : rowScale[row];
        const auto add = [&](int, T kept, T x, auto factor, T& y) {
            write(y, read(kept) + (scale * read(factor) * read(x)));
        };
        const std::int64_t at = row * width;
        withOptional(columnScale, 0, {1},
                     [&](auto factors) { lanes.each(width, add, base + at, branch + at, factors, output + at); });
    }
};

/// The gradient of ScaledSum's branch, with those of its column scale and of the bias that the branch ends with.
template <class T>
struct ScaledSumBackward {
    static constexpr int kSums = 2;

    const T* outputGradient;
    const T* branch;
    const T* columnScale;
    const float* rowScale;
    T* branchGradient;
    int width;

    template <class Lanes, class Sums>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row, Sums ofScale, Sums ofBias) const {
        const float scale = rowScale == nullptr ? 1.0F : rowScale[row];
        const auto differentiate = [&](int, T dy, T x, auto factor, T& dx, auto&& dFactor, auto&& dShift) {
            const float scaled = scale * read(factor) * read(dy);
            write(dx, scaled);
            dFactor += read(dy) * read(x) * scale;
            dShift += scaled;
        };
        const std::int64_t at = row * width;
        withOptional(columnScale, 0, {1}, [&](auto factors) {
            lanes.each(width, differentiate, outputGradient + at, branch + at, factors, branchGradient + at, ofScale,
                       ofBias);
        });
    }
};

} // namespace tilewright::kernels
