#pragma once

#include "engine/ops/kernels/column_sums.h"

namespace tilewright::kernels {

/// Turns components i and i + pairs of each of a row's first `heads` heads, in place. A `direction` of -1 turns
/// back, which is also the gradient.
template <class T>
struct Rope {
    T* rows;
    const float* cosines;
    const float* sines;
    int rowWidth;
    int heads;
    int pairs;
    float direction;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        const auto turn = [&](int, float cosine, float sine, T& first, T& second) {
            const float a = read(first);
            const float b = read(second);
            write(first, (a * cosine) - (b * sine * direction));
            write(second, (b * cosine) + (a * sine * direction));
        };
        lanes.spread(heads, pairs, [&](const auto& team, int head) {
            T* own = rows + (row * rowWidth) + (head * 2 * pairs);
            team.each(pairs, turn, cosines + (row * pairs), sines + (row * pairs), own, own + pairs);
        });
    }
};

/// Joins attention's three gradients into that of the fused projection, turns it back and sums the bias's gradient,
/// while the row is in the cache. Without rope, `turnBack` has no heads.
template <class T>
struct JoinHeads {
    static constexpr int kSums = 1;

    const T* query;
    const T* key;
    const T* value;
    Rope<T> turnBack; ///< its rows are the output
    int keyWidth;
    int width;

    template <class Lanes, class Sums>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row, Sums ofBias) const {
        const int queryWidth = width - (2 * keyWidth);
        T* fused = turnBack.rows + (row * width);
        const auto copy = [](int, T from, T& to) { to = from; };
        lanes.each(queryWidth, copy, query + (row * queryWidth), fused);
        lanes.each(keyWidth, copy, key + (row * keyWidth), fused + queryWidth);
        lanes.each(keyWidth, copy, value + (row * keyWidth), fused + queryWidth + keyWidth);
        lanes.wait();
        turnBack(lanes, row);
        lanes.wait();
        ColumnSums<T>{turnBack.rows, width}(lanes, row, ofBias);
    }
};

} // namespace tilewright::kernels
