#include "engine/ops/kernels/product_cpu.h"

#include "engine/ops/kernels/avx512.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace tilewright::kernels {
namespace {

// A tile's sums fill 24 of the 32 vector registers.
constexpr int kTileRows = 8;
constexpr int kVectors = 3;
constexpr int kLanes = 16;
constexpr int kPanel = kVectors * kLanes;
constexpr std::int64_t kInnerOfSums = 512;
constexpr std::int64_t kPackedBytes = 400'000; // of the right factor at a time, to stay in a core's second cache

/// Two neighbours along the inner dimension, as the instruction takes them.
using Pair = std::uint32_t;

/// One Pair for each of kPanel rows or columns. A panel is such a line for each two inner indices.
struct alignas(64) Line {
    std::array<Pair, kPanel> pairs;
};

struct Range {
    std::int64_t first;
    std::int64_t count;

    [[nodiscard]] Range piece(std::int64_t offset, std::int64_t most) const {
        return {first + offset, std::min(most, count - offset)};
    }
};

__mmask16 firstLanes(std::int64_t count) {
    return static_cast<__mmask16>((1U << std::clamp<std::int64_t>(count, 0, kLanes)) - 1U);
}

TILEWRIGHT_AVX512_BF16 __m512i widened(const Bf16* values, __mmask16 lanes) {
    return _mm512_maskz_cvtepu16_epi32(lanes, _mm256_maskz_loadu_epi16(lanes, values));
}

TILEWRIGHT_AVX512_BF16 __m512i inHighHalves(const Bf16* values, __mmask16 lanes) {
    return _mm512_maskz_slli_epi32(lanes, widened(values, lanes), 16);
}

/// Turns up to kLanes rows of up to kLanes pairs into as many lines, from pair `at` of each. Absent rows give zeros.
TILEWRIGHT_AVX512_BF16 void packSquare(const Pair* from, std::int64_t rowStride, std::int64_t rows, std::int64_t pairs,
                                       Line* to, std::int64_t at) {
    const __m512i front = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const __m512i back = _mm512_setr_epi32(8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    __m512i square[2][kLanes];
#pragma GCC unroll 16
    for (int row = 0; row < kLanes; ++row) {
        _mm_prefetch(from + ((row + kLanes) * rowStride), _MM_HINT_T1);
        square[0][row] = _mm512_maskz_loadu_epi32(firstLanes(row < rows ? pairs : 0), from + (row * rowStride));
    }
#pragma GCC unroll 4
    for (int round = 0; round < 4; ++round) { // four perfect shuffles transpose it
        const __m512i* before = square[round % 2];
        __m512i* after = square[1 - (round % 2)];
#pragma GCC unroll 8
        for (std::int64_t row = 0; row < kLanes / 2; ++row) {
            after[2 * row] = _mm512_permutex2var_epi32(before[row], front, before[row + (kLanes / 2)]);
            after[(2 * row) + 1] = _mm512_permutex2var_epi32(before[row], back, before[row + (kLanes / 2)]);
        }
    }
#pragma GCC unroll 16
    for (int line = 0; line < kLanes; ++line)
        if (line < pairs) _mm512_store_si512(&to[line].pairs[at], square[0][line]);
}

/// Copies a part of a factor into panels, one after the other. `outerSize` is the whole factor's.
TILEWRIGHT_AVX512_BF16 void pack(const Product& product, Factor factor, std::int64_t outerSize, Range outer,
                                 Range inner, Line* panels) {
    const std::int64_t lines = piecesOf(inner.count, 2);
    if (factor.rowsAreInner) {
        for (std::int64_t at = 0; at < outer.count; at += kLanes) {
            const auto* from =
                reinterpret_cast<const Pair*>(factor.values + ((outer.first + at) * product.inner) + inner.first);
            for (std::int64_t line = 0; line < lines; line += kLanes)
                packSquare(from + line, product.inner / 2, outer.count - at, lines - line,
                           &panels[(at / kPanel * lines) + line], at % kPanel);
        }
        return;
    }
    for (std::int64_t line = 0; line < lines; ++line) {
        const Bf16* even = factor.values + ((inner.first + (2 * line)) * outerSize) + outer.first;
        const bool hasOdd = (2 * line) + 1 < inner.count;
        for (std::int64_t at = 0; at < outer.count; at += kLanes) {
            const __mmask16 lanes = firstLanes(outer.count - at);
            _mm_prefetch(even + (8 * outerSize) + at, _MM_HINT_T0);
            _mm_prefetch(even + (9 * outerSize) + at, _MM_HINT_T0);
            _mm512_store_si512(&panels[(at / kPanel * lines) + line].pairs[at % kPanel],
                               widened(even + at, lanes) | inHighHalves(even + outerSize + at, hasOdd ? lanes : 0));
        }
    }
}

TILEWRIGHT_AVX512_BF16 inline void store(const Product& product, __m512 sum, std::int64_t row, Range columns) {
    const __mmask16 lanes = firstLanes(columns.count);
    const std::int64_t at = (row * product.columns) + columns.first;
    if (product.sums != nullptr)
        return _mm512_mask_storeu_ps(product.sums + at, lanes, sum + _mm512_maskz_loadu_ps(lanes, product.sums + at));
    if (product.bias != nullptr) sum += _mm512_castsi512_ps(inHighHalves(product.bias + columns.first, lanes));
    if (product.residual != nullptr) sum += _mm512_castsi512_ps(inHighHalves(product.residual + at, lanes));
    _mm256_mask_storeu_epi16(product.output + at, lanes, reinterpret_cast<__m256i>(_mm512_cvtneps_pbh(sum)));
}

/// kTileRows rows of the left factor, and what of it comes next: one address to prefetch for each line.
struct Strip {
    std::array<const Pair*, kTileRows> rows;
    const Bf16* ahead;
    std::int64_t aheadStep;

    /// Rows beyond `count` repeat the last.
    Strip(const Pair* first, std::int64_t rowStride, std::int64_t count, const Bf16* next, std::int64_t nextStep)
        : ahead(next), aheadStep(nextStep) {
        for (std::int64_t row = 0; row < kTileRows; ++row) rows[row] = first + (std::min(row, count - 1) * rowStride);
    }
};

/// A row of the left factor has its pairs `Step` apart.
template <int Step, int Vectors>
TILEWRIGHT_AVX512_BF16 void multiplyTile(const Product& product, const Strip& left, const Line* right,
                                         std::int64_t lines, Range rows, Range columns) {
    __m512 sums[kTileRows][Vectors] = {};
#pragma GCC unroll 8
    for (int row = 0; row < kTileRows; ++row) { // what store() will touch arrives meanwhile
        const std::int64_t at = ((rows.first + row) * product.columns) + columns.first;
        for (int lane = 0; lane < Vectors * kLanes; lane += kLanes) {
            __builtin_prefetch(product.sums != nullptr ? static_cast<void*>(product.sums + at + lane)
                                                       : product.output + at + lane);
            if (product.residual != nullptr) __builtin_prefetch(product.residual + at + lane);
        }
    }
    for (std::int64_t line = 0; line < lines; ++line) {
        _mm_prefetch(left.ahead + (line * left.aheadStep), _MM_HINT_T1);
#pragma GCC unroll 8
        for (int row = 0; row < kTileRows; ++row) {
            const Pair bits = Step == 1 ? left.rows[row][line] : left.rows[0][(line * Step) + row];
            const auto pair = reinterpret_cast<__m512bh>(_mm512_set1_epi32(static_cast<int>(bits)));
#pragma GCC unroll 3
            for (int vector = 0; vector < Vectors; ++vector)
                sums[row][vector] = _mm512_dpbf16_ps(
                    sums[row][vector], pair,
                    reinterpret_cast<__m512bh>(_mm512_load_si512(&right[line].pairs[vector * kLanes])));
        }
    }
    const Product own = product; // so that no store can change its pointers
#pragma GCC unroll 8
    for (int row = 0; row < kTileRows; ++row) {
#pragma GCC unroll 3
        for (int vector = 0; vector < Vectors; ++vector)
            if (row < rows.count)
                store(own, sums[row][vector], rows.first + row, columns.piece(vector * kLanes, kLanes));
    }
}

template <int Step>
void multiplyStrip(const Product& product, const Strip& left, const Line* right, std::int64_t lines, Range rows,
                   Range columns) {
    constexpr std::array kByVectors{multiplyTile<Step, 1>, multiplyTile<Step, 2>, multiplyTile<Step, 3>};
    for (std::int64_t at = 0; at < columns.count; at += kPanel, right += lines) {
        const Range own = columns.piece(at, kPanel);
        kByVectors[(own.count - 1) / kLanes](product, left, right, lines, rows, own);
    }
}

void multiplyBlock(const Product& product, Range rows, Range inner, Range columns) {
    const std::int64_t lines = piecesOf(inner.count, 2);
    thread_local std::vector<Line> panels;
    panels.resize(std::max<std::size_t>(panels.size(), (1 + piecesOf(columns.count, kPanel)) * lines));
    Line* left = panels.data();
    Line* right = left + lines;
    pack(product, product.right, product.columns, columns, inner, right);
    for (std::int64_t at = 0; at < rows.count; at += kTileRows) {
        const Range strip = rows.piece(at, kTileRows);
        if (product.left.rowsAreInner) {
            const Bf16* first = product.left.values + (strip.first * product.inner) + inner.first;
            const Strip own(reinterpret_cast<const Pair*>(first), product.inner / 2, strip.count,
                            first + (kTileRows * product.inner), 2 * kTileRows);
            multiplyStrip<1>(product, own, right, lines, strip, columns);
            continue;
        }
        if (at % kPanel == 0) pack(product, product.left, product.rows, rows.piece(at, kPanel), inner, left);
        // A panel's six strips fetch the next panel between them: the start, middle and end of its even and odd rows.
        const std::int64_t turn = at % kPanel / kTileRows;
        const Bf16* next = product.left.values + ((inner.first + (turn % 2)) * product.rows) + strip.first -
                           (at % kPanel) + kPanel + (turn / 2 * (kPanel - 1) / 2);
        multiplyStrip<kPanel>(product, Strip(&left->pairs[at % kPanel], 1, strip.count, next, 2 * product.rows), right,
                              lines, strip, columns);
    }
}

/// Whole panels that divide `count` evenly into about `pieces`.
std::int64_t pieceSize(std::int64_t count, std::int64_t pieces) {
    return piecesOf(piecesOf(count, kPanel), pieces) * kPanel;
}

} // namespace

void run(const Product& product, int threads) {
    if (product.rows == 0 || product.columns == 0 || product.inner == 0) return;
    const std::int64_t innerSize = product.sums != nullptr ? std::min(product.inner, kInnerOfSums) : product.inner;
    const std::int64_t mostPanels = std::max<std::int64_t>(1, kPackedBytes / (innerSize * kPanel * 2));
    const std::int64_t width = pieceSize(product.columns, piecesOf(product.columns, mostPanels * kPanel));
    const std::int64_t across = piecesOf(product.columns, width);
    // Each block packs its own columns, so the rows are divided only as far as keeps the threads evenly busy.
    const std::int64_t wanted = across >= 8 * threads ? 1 : threads / std::gcd<std::int64_t>(across, threads);
    const std::int64_t height = pieceSize(product.rows, wanted);
    const std::int64_t blocks = across * piecesOf(product.rows, height);
#pragma omp parallel for schedule(dynamic) if (blocks > 1)
    for (std::int64_t block = 0; block < blocks; ++block)
        for (std::int64_t at = 0; at < product.inner; at += innerSize)
            multiplyBlock(product, Range{0, product.rows}.piece(block / across * height, height),
                          Range{0, product.inner}.piece(at, innerSize),
                          Range{0, product.columns}.piece(block % across * width, width));
}

} // namespace tilewright::kernels
