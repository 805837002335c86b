#pragma once

#include "engine/ops/kernels/arithmetic.h"

// Products of bfloat16 matrices on AVX-512. LibTorch's own cannot add to float32 sums, adds a bias or a residual in a
// pass of its own, and transposes a weight gradient's left factor.
namespace tilewright::kernels {

/// Contiguous. Its rows run along the product's inner dimension, or across it.
struct Factor {
    const Bf16* values;
    bool rowsAreInner;
};

/// output = left * right + bias + residual, or sums += left * right. The order of each sum is fixed, so a row's result
/// depends neither on the other rows nor on the threads.
struct Product {
    Factor left;
    Factor right;
    std::int64_t rows;
    std::int64_t inner; ///< even, unless both factors run across it; for an `output`, at most kLongestInner
    std::int64_t columns;
    float* sums = nullptr;
    Bf16* output = nullptr;
    const Bf16* bias = nullptr;
    const Bf16* residual = nullptr; ///< may be `output` itself
};

inline constexpr std::int64_t kLongestInner = 4096;

/// Needs AVX512-BF16.
void run(const Product& product, int threads);

} // namespace tilewright::kernels
