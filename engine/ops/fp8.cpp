#include "engine/ops/fp8.h"

#include "engine/ops/kernel_runner.h"

#include <ATen/ops/_scaled_mm.h>

namespace tilewright::ops {
namespace {

/// left * right^T, the one arrangement that the tensor cores take in FP8.
at::Tensor product(const at::Tensor& left, const at::Tensor& leftScale, const at::Tensor& right,
                   const at::Tensor& rightScale, at::ScalarType dtype, const at::Tensor& bias = {}) {
    return at::_scaled_mm(left, right.t(), leftScale, rightScale, bias.defined() ? std::optional(bias) : std::nullopt,
                          std::nullopt, dtype);
}

std::uint8_t* codesOf(const at::Tensor& tensor) {
    return tensor.defined() ? static_cast<std::uint8_t*>(tensor.data_ptr()) : nullptr;
}

} // namespace

Fp8 toFp8(const at::Tensor& matrix, Fp8Layout layout) {
    const std::int64_t rows = matrix.size(0);
    const int width = widthOf(matrix);
    const at::Tensor peaks = newFloats(matrix, {rows});
    runOnRows(matrix, [&]<class T>() { return kernels::RowPeaks<T>{pointerTo<T>(matrix), floatsOf(peaks), width}; });
    const at::Tensor peak = rows > 0 ? peaks.amax() : peaks;

    const at::ScalarType type = layout.isGradient ? at::kFloat8_e5m2 : at::kFloat8_e4m3fn;
    const std::int64_t paddedRows = piecesOf(rows, kFp8Multiple) * kFp8Multiple;
    Fp8 cast{layout.straight ? matrix.new_empty({rows, width}, type) : at::Tensor(),
             layout.transposed ? matrix.new_empty({width, paddedRows}, type) : at::Tensor(), newFloats(matrix, {})};
    const kernels::Grid grid{piecesOf(rows, kernels::kFp8TileRows) * piecesOf(width, kernels::kFp8TileColumns),
                             kernels::kFp8TileRows * kernels::kFp8TileColumns / 4,
                             kernels::kFp8TileRows * kernels::kFp8TileStride};
    runTyped(matrix, grid, [&]<class T>() {
        return kernels::Fp8Cast<T>{.values = pointerTo<T>(matrix),
                                   .peak = floatsOf(peak),
                                   .straight = codesOf(cast.straight),
                                   .transposed = codesOf(cast.transposed),
                                   .scale = floatsOf(cast.scale),
                                   .format = layout.isGradient ? kernels::kE5M2 : kernels::kE4M3,
                                   .rows = rows,
                                   .paddedRows = paddedRows,
                                   .width = width};
    });
    return cast;
}

at::Tensor project(const Fp8& input, const Fp8& weight, const at::Tensor& bias, at::ScalarType dtype) {
    return product(input.straight, input.scale, weight.straight, weight.scale, dtype, bias);
}

at::Tensor projectBack(const Fp8& outputGradient, const Fp8& weight, at::ScalarType dtype) {
    return product(outputGradient.straight, outputGradient.scale, weight.transposed, weight.scale, dtype);
}

void addWeightGradient(const at::Tensor& sums, const Fp8& outputGradient, const Fp8& input) {
    sums.add_(product(outputGradient.transposed, outputGradient.scale, input.transposed, input.scale, at::kFloat)
                  .view_as(sums));
}

} // namespace tilewright::ops
