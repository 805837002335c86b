#pragma once

#include "engine/ops/kernels/arithmetic.h"

namespace tilewright::kernels {

/// Runs a backward kernel that also adds to `Row::kSums` sums for each column: the gradients of biases and scales. Each
/// slab of rows has sums of its own, so there are no atomics and the result does not depend on scheduling.
/// Where `slabSums` is null, nothing is summed and a slab is one row.
template <class Row>
struct InSlabs {
    Row ofRow;
    float* slabSums; ///< [slabs, Row::kSums, width]
    std::int64_t rows;
    int rowsPerSlab;
    bool inScratch;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t slab) const {
        if (slabSums == nullptr) return runRow(lanes, slab, Everywhere{}, Everywhere{});
        const int width = ofRow.width;
        float* kept = slabSums + (slab * Row::kSums * width);
        float* sums = inScratch ? static_cast<float*>(lanes.scratch()) : kept;
        const auto clear = [](int, float& sum) { sum = 0.0F; };
        for (int at = 0; at < Row::kSums * width; at += width) lanes.each(width, clear, sums + at);
        for (std::int64_t row = slab * rowsPerSlab; row < rows && row < (slab + 1) * rowsPerSlab; ++row)
            runRow(lanes, row, sums, sums + width);
        const auto copy = [](int, float from, float& to) { to = from; };
        for (int at = 0; inScratch && at < Row::kSums * width; at += width)
            lanes.each(width, copy, static_cast<const float*>(sums + at), kept + at);
    }

    template <class Lanes, class Sums>
    TILEWRIGHT_LANE void runRow(const Lanes& lanes, std::int64_t row, Sums first, [[maybe_unused]] Sums second) const {
        if constexpr (Row::kSums == 1)
            ofRow(lanes, row, first);
        else
            ofRow(lanes, row, first, second);
    }
};

template <class T>
struct ColumnSums {
    static constexpr int kSums = 1;

    const T* values;
    int width;

    template <class Lanes, class Sums>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row, Sums sums) const {
        const auto add = [](int, T x, auto&& sum) { sum += read(x); };
        lanes.each(width, add, values + (row * width), sums);
    }
};

} // namespace tilewright::kernels
