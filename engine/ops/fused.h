#pragma once

#include "engine/ops/kernels/adamw.h"
#include "engine/ops/kernels/gelu.h"

#include <ATen/core/Tensor.h>

/// Tensors in, our kernels out, on the CPU or CUDA. Matrices are contiguous [rows, width] in float32 or bfloat16;
/// per-row values and sums are float32. An undefined tensor stands for an absent term, or for sums that nobody
/// wants. Backward passes add to the sums of the parameters that they can reach in the same pass.
namespace tilewright::ops {

struct Normed {
    at::Tensor output;
    at::Tensor mean;
    at::Tensor inverseDeviation;
};

/// LayerNorm with a bias, RMSNorm without.
[[nodiscard]] Normed norm(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& bias, double epsilon);

struct NormSums {
    at::Tensor weight;
    at::Tensor bias;
};
/// The input's gradient, added in place to `residualGradient` if there is one. Reads `normed`'s statistics alone.
[[nodiscard]] at::Tensor normBackward(const at::Tensor& outputGradient, const at::Tensor& input,
                                      const at::Tensor& weight, const Normed& normed, bool centres,
                                      const at::Tensor& residualGradient, const NormSums& sums);

/// rowScale * columnScale * values
struct ScaledBranch {
    at::Tensor values;
    at::Tensor columnScale;
    at::Tensor rowScale;
};
[[nodiscard]] at::Tensor scaledSum(const at::Tensor& base, const ScaledBranch& branch);
/// scaledSum(), and norm() of it.
[[nodiscard]] std::pair<at::Tensor, Normed> normOfSum(const at::Tensor& base, const ScaledBranch& branch,
                                                      const at::Tensor& weight, const at::Tensor& bias, double epsilon);
/// The gradient of the branch's values, which only `scaleSums` needs. `biasSums` gets its column sums.
[[nodiscard]] at::Tensor scaledSumBackward(const at::Tensor& outputGradient, const ScaledBranch& branch,
                                           const at::Tensor& scaleSums, const at::Tensor& biasSums);

void addColumnSums(const at::Tensor& sums, const at::Tensor& gradient);

[[nodiscard]] at::Tensor gelu(const at::Tensor& input, kernels::GeluGate gate = {});
/// Replaces `input` with its gradient. `biasSums` gets its column sums.
void geluBackward(const at::Tensor& input, const at::Tensor& outputGradient, const at::Tensor& biasSums,
                  kernels::GeluGate gate = {});

[[nodiscard]] at::Tensor swiGlu(const at::Tensor& gateAndUp);
/// Replaces `gateAndUp` with its gradient.
void swiGluBackward(const at::Tensor& gateAndUp, const at::Tensor& outputGradient);

/// Of shape [rows, head size / 2].
struct Rotation {
    at::Tensor cosines;
    at::Tensor sines;
};
/// Turns the first `heads` heads of each row in place.
void rotate(const at::Tensor& rows, int heads, const Rotation& rotation);

/// Contiguous, with a row for each row of the fused projection.
struct HeadGradients {
    at::Tensor query;
    at::Tensor key;
    at::Tensor value;
};
/// The gradient of the fused projection, with queries and keys turned back. `biasSums` gets its column sums.
[[nodiscard]] at::Tensor joinHeads(const HeadGradients& gradients, const Rotation& rotation = {},
                                   const at::Tensor& biasSums = {});

/// From 8-bit [tiles, side, side, RGB] to a row of [RGB, patchSide, patchSide] for each patch. `scalesAndShifts` has
/// the three factors of the channels, then the three terms to subtract.
[[nodiscard]] at::Tensor patchesOf(const at::Tensor& tiles, int patchSide, const at::Tensor& scalesAndShifts,
                                   at::ScalarType dtype);

/// Each row's loss over its first `classes` logits. With `weights`, those logits become the gradient of
/// weight * loss.
[[nodiscard]] at::Tensor crossEntropy(const at::Tensor& logits, int classes, const at::Tensor& targets,
                                      const at::Tensor& weights);

/// Which values are dropped follows from their row's key, their column and a site.
struct Dropout {
    at::Tensor rowKeys; ///< int64; may be undefined while the rate is 0
    float rate = 0;
};
[[nodiscard]] at::Tensor drop(const at::Tensor& input, const Dropout& dropout, std::uint64_t site);
/// sums += drop(input)
void addDropped(const at::Tensor& sums, const at::Tensor& input, const Dropout& dropout, std::uint64_t site);

/// Values in 4 bits each, flat; see kernels/nf4.h.
struct Nf4 {
    at::Tensor codes;
    at::Tensor scales;
};
/// `values` may have any shape and floating type; their number is a multiple of kernels::kNf4Block.
[[nodiscard]] Nf4 toNf4(const at::Tensor& values);
[[nodiscard]] at::Tensor fromNf4(const Nf4& packed, at::ScalarType dtype);

/// One-dimensional, of equal length, a multiple of kernels::kFlatRow. `values` may be `masters` itself.
struct AdamWBuffers {
    at::Tensor values;
    at::Tensor masters;
    at::Tensor gradients;
    at::Tensor firstMoments;
    at::Tensor secondMoments;
};
void adamW(const AdamWBuffers& buffers, const kernels::AdamWTerms& terms);
/// Waits for the device.
[[nodiscard]] double euclideanNorm(const at::Tensor& flat);

/// sums += outputGradient^T input, in float32 whatever the factors' type.
void addWeightGradient(const at::Tensor& sums, const at::Tensor& outputGradient, const at::Tensor& input);

} // namespace tilewright::ops
