#pragma once

#include "engine/ops/kernels/scaling.h"

namespace tilewright::kernels {

/// LayerNorm with a bias, RMSNorm without. `mean` and `inverseDeviation` get one value per row.
template <class T>
struct Norm {
    const T* input;
    const T* weight;
    const T* bias;
    T* output;
    float* mean;
    float* inverseDeviation;
    int width;
    float epsilon;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        const T* own = input + (row * width);
        const auto value = [](T x) { return read(x); };
        const float centre = bias == nullptr ? 0.0F : lanes.sum(width, value, own) / width;
        const auto square = [&](T x) { return (read(x) - centre) * (read(x) - centre); };
        const float scale = 1.0F / sqrtf((lanes.sum(width, square, own) / width) + epsilon);
        const auto normalise = [&](int, T x, T factor, auto shift, T& y) {
            write(y, ((read(x) - centre) * scale * read(factor)) + read(shift));
        };
        withOptional(bias, 0, {},
                     [&](auto shifts) { lanes.each(width, normalise, own, weight, shifts, output + (row * width)); });
        if (lanes.leads()) {
            mean[row] = centre;
            inverseDeviation[row] = scale;
        }
    }
};

/// A residual sum and the norm of it. Each lane reads back only what it wrote itself.
template <class T>
struct NormOfSum {
    ScaledSum<T> sum;
    Norm<T> norm;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        sum(lanes, row);
        norm(lanes, row);
    }
};

/// inputGradient = residualGradient + the gradient of Norm's input. The former may be the latter itself, or null.
template <class T>
struct NormBackward {
    static constexpr int kSums = 2;

    const T* outputGradient;
    const T* input;
    const T* weight;
    const float* mean;
    const float* inverseDeviation;
    const T* residualGradient;
    T* inputGradient;
    int width;
    bool centres;

    template <class Lanes, class Sums>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row, Sums ofWeight, Sums ofBias) const {
        const std::int64_t at = row * width;
        const float centre = mean[row];
        const float scale = inverseDeviation[row];
        const auto unit = [&](T x) { return (read(x) - centre) * scale; };
        const auto weighted = [](T dy, T factor) { return read(dy) * read(factor); };
        const auto aligned = [&](T dy, T factor, T x) { return weighted(dy, factor) * unit(x); };
        const float along = lanes.sum(width, aligned, outputGradient + at, weight, input + at) / width;
        const float shift = centres ? lanes.sum(width, weighted, outputGradient + at, weight) / width : 0.0F;
        const auto differentiate = [&](int, T dy, T factor, T x, auto residual, T& dx, auto&& dFactor, auto&& dShift) {
            write(dx, read(residual) + (scale * (weighted(dy, factor) - shift - (unit(x) * along))));
            dFactor += read(dy) * unit(x);
            dShift += read(dy);
        };
        withOptional(residualGradient, at, {}, [&](auto residuals) {
            lanes.each(width, differentiate, outputGradient + at, weight, input + at, residuals, inputGradient + at,
                       ofWeight, ofBias);
        });
    }
};

} // namespace tilewright::kernels
