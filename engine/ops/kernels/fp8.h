#pragma once

#include "engine/ops/kernels/arithmetic.h"

namespace tilewright::kernels {

template <class T>
struct RowPeaks {
    const T* values;
    float* peaks;
    int width;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        const auto magnitude = [](T x) { return fabsf(read(x)); };
        const float peak = lanes.max(width, magnitude, values + (row * width));
        if (lanes.leads()) peaks[row] = peak;
    }
};

struct Fp8Format {
    std::uint32_t mantissaBits;
    std::uint32_t bias;

    /// Rounds to nearest, ties to even. `value` is below 2^bias, or is not finite.
    [[nodiscard]] TILEWRIGHT_LANE std::uint8_t codeOf(float value) const {
        const auto bits = withBitsOf<std::uint32_t>(value);
        const std::uint32_t magnitude = bits & 0x7FFFFFFFU;
        const std::uint32_t dropped = 23U - mantissaBits;
        const std::uint32_t half = (1U << (dropped - 1U)) - 1U + ((magnitude >> dropped) & 1U);
        const std::uint32_t normal = (magnitude - ((127U - bias) << 23U) + half) >> dropped;
        // The last bit of this float is worth the least subnormal, so adding it does the rounding.
        const std::uint32_t rounder = (128U - bias + dropped) << 23U;
        const std::uint32_t subnormal = withBitsOf<std::uint32_t>(fabsf(value) + withBitsOf<float>(rounder)) - rounder;
        const std::uint32_t finite = magnitude < ((128U - bias) << 23U) ? subnormal : normal;
        return static_cast<std::uint8_t>(((bits >> 24U) & 0x80U) | (magnitude < 0x7F800000U ? finite : 0x7FU));
    }
};

inline constexpr Fp8Format kE4M3{3, 7};
inline constexpr Fp8Format kE5M2{2, 15};

inline constexpr int kFp8TileRows = 64;
inline constexpr int kFp8TileColumns = 128;
inline constexpr int kFp8TileStride = kFp8TileColumns + 8; // spreads a column over the banks of shared memory

/// Scales by the power of two that brings `peak` just below 2^bias, rounds, and writes either orientation or both. A
/// row of the launch is a tile, which is turned in scratch memory.
template <class T>
struct Fp8Cast {
    const T* values;
    const float* peak;
    std::uint8_t* straight;   ///< [rows, width], or null
    std::uint8_t* transposed; ///< [width, paddedRows], or null
    float* scale;             ///< gives the values back
    Fp8Format format;
    std::int64_t rows;
    std::int64_t paddedRows;
    int width;

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t tile) const {
        constexpr std::uint32_t kLeastExponent = 32; // keeps both powers normal for a matrix of zeros
        const std::uint32_t found = (withBitsOf<std::uint32_t>(*peak) >> 23U) & 0xFFU;
        const std::uint32_t exponent = (found < kLeastExponent ? kLeastExponent : found) - (format.bias - 1U);
        const auto factor = withBitsOf<float>((254U - exponent) << 23U);
        if (tile == 0 && lanes.leads()) *scale = withBitsOf<float>(exponent << 23U);

        const int across = (width + kFp8TileColumns - 1) / kFp8TileColumns;
        const std::int64_t top = tile / across * kFp8TileRows;
        const int left = static_cast<int>(tile % across) * kFp8TileColumns;
        const auto within = [](std::int64_t count, int most) { return count < most ? static_cast<int>(count) : most; };
        const int height = within(rows - top, kFp8TileRows);
        const int columns = within(width - left, kFp8TileColumns);
        auto* codes = static_cast<std::uint8_t*>(lanes.scratch());
        const auto round = [&, own = format](int, T x, std::uint8_t& code, auto&& output) {
            output = code = own.codeOf(read(x) * factor);
        };
        lanes.spread(height, columns, [&](const auto& team, int row) {
            const std::int64_t at = ((top + row) * width) + left;
            withOptional(straight, at, {}, [&](auto outputs) {
                team.each(columns, round, values + at, codes + (row * kFp8TileStride), outputs);
            });
        });
        if (transposed == nullptr) return;
        lanes.wait();
        const int paddedHeight = within(paddedRows - top, kFp8TileRows);
        lanes.spread(columns, paddedHeight, [&](const auto& team, int column) {
            const auto gather = [&](int row, std::uint8_t& code) {
                code = row < height ? codes[(row * kFp8TileStride) + column] : 0;
            };
            team.each(paddedHeight, gather, transposed + ((left + column) * paddedRows) + top);
        });
    }
};

} // namespace tilewright::kernels
