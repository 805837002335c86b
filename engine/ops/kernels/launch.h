#pragma once

#include "engine/ops/kernels/adamw.h"
#include "engine/ops/kernels/cross_entropy.h"
#include "engine/ops/kernels/dropout.h"
#include "engine/ops/kernels/fp8.h"
#include "engine/ops/kernels/gelu.h"
#include "engine/ops/kernels/nf4.h"
#include "engine/ops/kernels/norm.h"
#include "engine/ops/kernels/patches.h"
#include "engine/ops/kernels/rope.h"
#include "engine/ops/kernels/swiglu.h"

#include <variant>

namespace tilewright::kernels {

template <class... OfEach>
using KernelsOfTypes =
    std::variant<SumOfSquares, Norm<OfEach>..., NormOfSum<OfEach>..., InSlabs<NormBackward<OfEach>>...,
                 ScaledSum<OfEach>..., InSlabs<ScaledSumBackward<OfEach>>..., InSlabs<ColumnSums<OfEach>>...,
                 SwiGlu<OfEach>..., SwiGluBackward<OfEach>..., Gelu<OfEach>..., InSlabs<GeluBackward<OfEach>>...,
                 Rope<OfEach>..., InSlabs<JoinHeads<OfEach>>..., Patches<OfEach>..., CrossEntropy<OfEach>...,
                 AdamW<OfEach>..., Dropout<OfEach>..., Nf4Encode<OfEach>..., Nf4Decode<OfEach>..., RowPeaks<OfEach>...,
                 Fp8Cast<OfEach>...>;

/// Naming a kernel above builds it for both devices.
using AnyKernel = KernelsOfTypes<float, Bf16>;

struct Grid {
    std::int64_t rows;
    int width; ///< the most values that a row works on at once
    int scratchBytes = 0;
};

void runOnCpu(const AnyKernel& kernel, Grid grid);
/// Returns before the kernel has run.
void runOnCuda(const AnyKernel& kernel, Grid grid, int device, void* stream);

} // namespace tilewright::kernels
