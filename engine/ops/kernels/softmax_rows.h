#pragma once

#include "engine/ops/kernels/avx512.h"
#include "engine/ops/kernels/cpu_lanes.h"

// What the CPU's flash attention does to a row of scores between its products.
namespace tilewright::kernels {

/// A score's weight is e^(score * scale - shift). `count` is a multiple of 16.
struct ScoreRow {
    const float* scores;
    int count;
    float scale;
    float shift;
};

template <class T>
struct Softmax {
    static float peakOf(const float* scores, int count) {
        return VectorLanes::max(count, [&](int i) { return scores[i]; });
    }

    /// Returns the weights' sum.
    static float weigh(ScoreRow row, T* weights) {
        return VectorLanes::sum(row.count, [&](int i) {
            weights[i] = exponential((row.scores[i] * row.scale) - row.shift);
            return weights[i];
        });
    }

    /// `expected` is the mean of `ofWeights` under the weights.
    static void differentiate(ScoreRow row, const float* ofWeights, float expected, T* weights, T* ofScores) {
        VectorLanes::each(row.count, [&](int i) {
            const float weight = exponential((row.scores[i] * row.scale) - row.shift);
            weights[i] = weight;
            ofScores[i] = weight * (ofWeights[i] - expected) * row.scale;
        });
    }
};

/// Attention runs in bfloat16 only where there is AVX512-BF16. Its instructions for rounding and for powers of two,
/// which the compiler does not find by itself, keep this work well below that of the products.
template <>
struct Softmax<Bf16> {
    TILEWRIGHT_AVX512_BF16 static float peakOf(const float* scores, int count) {
        __m512 peaks = _mm512_set1_ps(std::numeric_limits<float>::lowest());
        for (int i = 0; i < count; i += 16) peaks = _mm512_max_ps(_mm512_loadu_ps(scores + i), peaks);
        return _mm512_reduce_max_ps(peaks);
    }

    TILEWRIGHT_AVX512_BF16 static float weigh(ScoreRow row, Bf16* weights) {
        __m512 totals = _mm512_setzero_ps();
        for (int i = 0; i < row.count; i += 16) {
            const __m512 own = weightsAt(row, i);
            store(weights + i, own);
            totals += own;
        }
        return _mm512_reduce_add_ps(totals);
    }

    TILEWRIGHT_AVX512_BF16 static void differentiate(ScoreRow row, const float* ofWeights, float expected,
                                                     Bf16* weights, Bf16* ofScores) {
        for (int i = 0; i < row.count; i += 16) {
            const __m512 own = weightsAt(row, i);
            store(weights + i, own);
            store(ofScores + i, own * (_mm512_loadu_ps(ofWeights + i) - expected) * row.scale);
        }
    }

private:
    /// Within 3e-6 of their values, which bfloat16 does not notice.
    TILEWRIGHT_AVX512_BF16 static __m512 weightsAt(const ScoreRow& row, int first) {
        constexpr float kLog2E = 1.44269504F;
        const __m512 twos = (_mm512_loadu_ps(row.scores + first) * (row.scale * kLog2E)) - (row.shift * kLog2E);
        const __m512 part = _mm512_reduce_ps(twos, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
        __m512 series = (part * 0.013534167F) + 0.052011464F;
        series = (series * part) + 0.24144275F;
        series = (series * part) + 0.69300383F;
        series = (series * part) + 1.0000026F;
        return _mm512_scalef_ps(series, twos);
    }

    TILEWRIGHT_AVX512_BF16 static void store(Bf16* to, __m512 values) {
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), reinterpret_cast<__m256i>(_mm512_cvtneps_pbh(values)));
    }
};

} // namespace tilewright::kernels
