#pragma once

#include "engine/ops/kernels/arithmetic.h"

namespace tilewright::kernels {

/// Each row's loss. With `weights`, the row's first `classes` logits are replaced by the gradient of weight * loss.
template <class T>
struct CrossEntropy {
    T* logits;
    const std::int64_t* targets;
    const float* weights;
    float* losses;
    int rowWidth;
    int classes;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        T* own = logits + (row * rowWidth);
        const auto target = static_cast<int>(targets[row]);
        const float targetLogit = read(own[target]); // before the reductions, which no lane's write can overtake
        const auto logit = [](T x) { return read(x); };
        const float peak = lanes.max(classes, logit, own);
        const auto odds = [&](T x) { return exponential(read(x) - peak); };
        const float total = lanes.sum(classes, odds, own);
        if (lanes.leads()) losses[row] = logf(total) + (peak - targetLogit);
        if (weights == nullptr) return;
        const float weight = weights[row];
        const float share = weight / total;
        const auto differentiate = [&](int i, T& x) { write(x, (share * odds(x)) - (i == target ? weight : 0.0F)); };
        lanes.each(classes, differentiate, own);
    }
};

} // namespace tilewright::kernels
