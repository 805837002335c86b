#pragma once

#include "engine/ops/kernels/arithmetic.h"

namespace tilewright::kernels {

/// output = base + the values of `input` that are kept, scaled up. A value's fate is a hash of its row's key, the site
/// and its column, so no mask is stored and no other row affects it. `base` may be null, or `output` itself.
template <class T>
struct Dropout {
    const T* base;
    const T* input;
    const std::int64_t* rowKeys;
    T* output;
    std::uint64_t site;
    float rate;
    int width;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        std::uint64_t key = static_cast<std::uint64_t>(rowKeys[row]) + (site * 0x9E3779B97F4A7C15U);
        key = (key ^ (key >> 30U)) * 0xBF58476D1CE4E5B9U;
        key = (key ^ (key >> 27U)) * 0x94D049BB133111EBU;
        const auto high = static_cast<std::uint32_t>(key >> 32U);
        const auto low = static_cast<std::uint32_t>(key ^ (key >> 31U));
        const auto threshold = static_cast<std::uint32_t>(rate * 4294967296.0F);
        const float scale = 1.0F / (1.0F - rate);
        const auto addKept = [&](int i, auto sum, T x, T& y) {
            std::uint32_t bits = (static_cast<std::uint32_t>(i) + low) * 0x9E3779B1U;
            bits = (bits ^ (bits >> 16U) ^ high) * 0x85EBCA6BU;
            bits = (bits ^ (bits >> 13U)) * 0xC2B2AE35U;
            write(y, read(sum) + (read(x) * (bits < threshold ? 0.0F : scale)));
        };
        const std::int64_t at = row * width;
        withOptional(base, at, {}, [&](auto sums) { lanes.each(width, addKept, sums, input + at, output + at); });
    }
};

} // namespace tilewright::kernels
