#include "engine/vision/bicubic_filter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tilewright {
namespace {

/// Keys' cubic with a = -0.5. The order of the operations decides the last bit of a weight.
double cubic(double offset) {
    const double t = std::abs(offset);
    if (t < 1) return (((1.5 * t) - 2.5) * t * t) + 1;
    if (t < 2) return (((((t - 5) * t) + 8) * t) - 4) * -0.5;
    return 0;
}

int truncated(double value) {
    return static_cast<int>(value);
}

void appendWindow(BicubicFilter& filter, int first, std::vector<double>& weights) {
    const std::size_t firstQuad = filter.quads.size();
    filter.windows.push_back({first, static_cast<int>(weights.size()), firstQuad});
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) weight = weight / total * (1 << BicubicFilter::kWeightBits);
    weights.resize((weights.size() + 3) / 4 * 4);
    for (std::size_t tap = 0; tap < weights.size(); tap += 4) {
        std::array<BicubicFilter::WeightPair, 2> pairs{};
        BicubicFilter::WeightQuad quad{};
#pragma GCC unroll 4
        for (int at = 0; at < 4; ++at) {
            const int fixed = truncated(weights[tap + at] + std::copysign(0.5, weights[tap + at]));
            pairs[at / 2].high[at % 2] = static_cast<std::int16_t>(fixed >> BicubicFilter::kLowBits);
            pairs[at / 2].low[at % 2] = static_cast<std::int16_t>(fixed & ((1 << BicubicFilter::kLowBits) - 1));
            const int digits = (fixed + 0x8080) ^ 0x8080; // a digit of 128 or more borrows from the next
#pragma GCC unroll 3
            for (int digit = 0; digit < 3; ++digit) quad[digit] |= ((digits >> (8 * digit)) & 0xFF) << (8 * at);
        }
        for (const BicubicFilter::WeightPair& pair : pairs) filter.pairs.push_back(pair);
        filter.quads.push_back(quad);
    }
}

} // namespace

BicubicFilter makeBicubicFilter(int inputs, int outputs) {
    const double scale = static_cast<double>(inputs) / outputs;
    const double stretch = std::max(1.0, scale);
    const double radius = inputs == outputs ? 0.5 : 2 * stretch; // an unchanged axis is copied
    const double step = 1 / stretch;

    BicubicFilter filter;
    filter.windows.reserve(outputs);
    filter.quads.reserve(outputs * static_cast<std::size_t>(std::ceil(radius / 2)));
    filter.pairs.reserve(2 * filter.quads.capacity());
    std::vector<double> weights;
    for (int output = 0; output < outputs; ++output) {
        const double centre = (output + 0.5) * scale;
        const int first = std::max(0, truncated(centre - radius + 0.5));
        const int end = std::min(inputs, truncated(centre + radius + 0.5));
        weights.clear();
        for (int input = first; input < end; ++input) weights.push_back(cubic((input - centre + 0.5) * step));
        appendWindow(filter, first, weights);
    }
    return filter;
}

} // namespace tilewright
