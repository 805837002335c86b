#pragma once

#include "engine/ops/kernels/dot_tiles.h"

#include <memory>
#include <tuple>

// The very sums of dotTile<PairedBf16>, for more rows. There a vector runs along a row, and its lanes have to be added
// at the end. Here it runs across sixteen rows, and what were lanes are passes, added in the same order.
namespace tilewright::kernels {

class RowVectors {
public:
    static constexpr int kLanes = PairedBf16::kWidth;
    using Sum = PairedBf16::Sum;

    [[nodiscard]] static bool suits(int rows, int length) { return rows > 10 && length % PairedBf16::kStep == 0; }

    RowVectors(RowSpan<Bf16> rows, int length)
        : m_steps(length / PairedBf16::kStep), m_groups((rows.count + kLanes - 1) / kLanes),
          m_pairs(std::make_unique_for_overwrite<Pairs[]>(std::size_t{kLanes} * m_groups * m_steps)) {
        for (int group = 0; group < m_groups; ++group) fill(rows, group);
    }

    /// Writes the products with `right`'s rows into `products`, whose rows are `stride` apart. Both of its sides are
    /// rounded up to a multiple of kLanes.
    [[gnu::target("avx512f,avx512bf16"), gnu::flatten]] void multiply(RowSpan<Bf16> right, float* products,
                                                                      std::int64_t stride) const {
        for (int column = 0; column < right.count; column += kLanes) {
            for (int group = 0; group < m_groups; group += 2) {
                std::array<std::array<Sum, kLanes>, 2> squares;
                if (group + 1 == m_groups) {
                    tile<1>(group, right, column, {squares[0].data()});
                } else {
                    tile<2>(group, right, column, {squares[0].data(), squares[1].data()});
                    tile<2>(group, right, column + (kLanes / 2), {&squares[0][kLanes / 2], &squares[1][kLanes / 2]});
                }
                for (int own = group; own < std::min(group + 2, m_groups); ++own) {
                    transpose(squares[own - group], std::make_integer_sequence<int, kLanes>());
                    for (std::int64_t row = own * kLanes; const Sum& sums : squares[own - group])
                        std::memcpy(products + (row++ * stride) + column, &sums, sizeof sums);
                }
            }
        }
    }

private:
    /// Two neighbouring values of each of sixteen rows.
    struct alignas(64) Pairs {
        std::array<std::uint32_t, kLanes> ofRow;
    };

    [[nodiscard]] Pairs* pass(int group, int lane) const { return &m_pairs[((group * kLanes) + lane) * m_steps]; }

    template <int... Lane>
    static void transpose(std::array<Sum, kLanes>& square, std::integer_sequence<int, Lane...> /*lanes*/) {
        constexpr int kHalf = kLanes / 2;
#pragma GCC unroll 4
        for (int round = 0; round < 4; ++round) {
            const auto before = square;
#pragma GCC unroll 8
            for (int at = 0; at < kHalf; ++at) {
                const auto& [one, other] = std::tie(before[at], before[at + kHalf]);
                square[2 * at] = __builtin_shufflevector(one, other, ((Lane / 2) + (Lane % 2 * kLanes))...);
                square[(2 * at) + 1] =
                    __builtin_shufflevector(one, other, (kHalf + (Lane / 2) + (Lane % 2 * kLanes))...);
            }
        }
    }

    [[gnu::target("avx512f"), gnu::flatten]] void fill(RowSpan<Bf16> rows, int group) {
        for (int step = 0; step < m_steps; ++step) {
            std::array<Sum, kLanes> square;
            for (int row = 0; row < kLanes; ++row)
                std::memcpy(&square[row], rows[(group * kLanes) + row] + (step * PairedBf16::kStep), sizeof(Sum));
            transpose(square, std::make_integer_sequence<int, kLanes>());
            for (int lane = 0; lane < kLanes; ++lane) std::memcpy(&pass(group, lane)[step], &square[lane], sizeof(Sum));
        }
    }

    /// Sixteen sums: of `Groups` groups of rows with 16 / `Groups` columns.
    template <int Groups>
    [[gnu::target("avx512f,avx512bf16")]] void tile(int group, RowSpan<Bf16> right, int firstColumn,
                                                    std::array<Sum*, Groups> totals) const {
        constexpr int kColumns = kLanes / Groups;
        std::array<const Bf16*, kColumns> columns;
        for (int column = 0; column < kColumns; ++column) columns[column] = right[firstColumn + column];
        const Bf16* ahead = columns[0] + (kLanes * right.stride);
        std::array<std::array<Sum, kLanes>, 5> waiting; // the sums of 1, 2, 4, 8 and all passes
        for (int lane = 0; lane < kLanes; ++lane) {
            std::array<Sum, kLanes> sums{};
            const Pairs* left = pass(group, lane);
            for (std::int64_t at = 2 * lane; at < m_steps * PairedBf16::kStep; at += PairedBf16::kStep, ++left) {
                __builtin_prefetch(ahead += 2 * kColumns, 0, 2);
#pragma GCC unroll 16
                for (int column = 0; column < kColumns; ++column) {
                    std::int32_t pair = 0;
                    std::memcpy(&pair, columns[column] + at, sizeof pair);
#pragma GCC unroll 2
                    for (int own = 0; own < Groups; ++own) {
                        Sum& sum = sums[(own * kColumns) + column];
                        sum = _mm512_dpbf16_ps(
                            sum, reinterpret_cast<__m512bh>(_mm512_load_si512(left + (own * kLanes * m_steps))),
                            reinterpret_cast<__m512bh>(_mm512_set1_epi32(pair)));
                    }
                }
            }
            int level = 0;
            for (; (lane >> level) % 2 == 1; ++level) {
#pragma GCC unroll 16
                for (int at = 0; at < kLanes; ++at) sums[at] += waiting[level][at];
            }
#pragma GCC unroll 16
            for (int at = 0; at < kLanes; ++at) waiting[level][at] = sums[at];
        }
        for (int own = 0; own < Groups; ++own) std::copy_n(&waiting.back()[own * kColumns], kColumns, totals[own]);
    }

    int m_steps;
    int m_groups;
    std::unique_ptr<Pairs[]> m_pairs; ///< by group, lane and step
};

} // namespace tilewright::kernels
