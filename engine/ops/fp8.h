#pragma once

#include <ATen/core/Tensor.h>

/// Products of 8-bit floats. A matrix has one scale, which is a power of two, so that a value's rounding does not
/// depend on the other rows unless it is thousands of times smaller than they are.
namespace tilewright::ops {

/// The widths of both factors have to be multiples of this.
inline constexpr int kFp8Multiple = 16;

/// A matrix in the orientations that were asked for.
struct Fp8 {
    at::Tensor straight;
    at::Tensor transposed; ///< padded with zeros to a width that products take
    at::Tensor scale;
};

struct Fp8Layout {
    bool straight = false;
    bool transposed = false;
    bool isGradient = false; ///< E5M2 for its range; all else is E4M3
};

/// A value that is not finite becomes NaN. Does not wait for the device.
[[nodiscard]] Fp8 toFp8(const at::Tensor& matrix, Fp8Layout layout);

// The three products of a linear layer. `bias` may be undefined.
[[nodiscard]] at::Tensor project(const Fp8& input, const Fp8& weight, const at::Tensor& bias, at::ScalarType dtype);
[[nodiscard]] at::Tensor projectBack(const Fp8& outputGradient, const Fp8& weight, at::ScalarType dtype);
void addWeightGradient(const at::Tensor& sums, const Fp8& outputGradient, const Fp8& input);

} // namespace tilewright::ops
