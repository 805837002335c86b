#include "engine/ops/fused.h"

#include "engine/ops/kernel_runner.h"
#include "engine/ops/products.h"

#include <ATen/ops/empty_like.h>
#include <c10/core/impl/VirtualGuardImpl.h>

namespace tilewright::ops {
namespace {

Normed roomToNorm(const at::Tensor& input) {
    return {at::empty_like(input), newFloats(input, {input.size(0)}), newFloats(input, {input.size(0)})};
}

template <class T>
kernels::Norm<T> normKernel(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& bias, double epsilon,
                            const Normed& normed) {
    return {pointerTo<T>(input),   pointerTo<T>(weight),
            pointerTo<T>(bias),    pointerTo<T>(normed.output),
            floatsOf(normed.mean), floatsOf(normed.inverseDeviation),
            widthOf(input),        static_cast<float>(epsilon)};
}

template <class T>
kernels::ScaledSum<T> sumKernel(const at::Tensor& base, const ScaledBranch& branch, const at::Tensor& output) {
    return {pointerTo<T>(base),        pointerTo<T>(branch.values), pointerTo<T>(branch.columnScale),
            floatsOf(branch.rowScale), pointerTo<T>(output),        widthOf(base)};
}

/// Of the heads in the first `turnedWidth` columns.
template <class T>
kernels::Rope<T> ropeKernel(const at::Tensor& rows, int turnedWidth, const Rotation& rotation, float direction) {
    const int pairs = rotation.cosines.defined() ? widthOf(rotation.cosines) : 0;
    return {pointerTo<T>(rows),
            floatsOf(rotation.cosines),
            floatsOf(rotation.sines),
            widthOf(rows),
            pairs > 0 ? turnedWidth / (2 * pairs) : 0,
            pairs,
            direction};
}

void runDropout(const at::Tensor& output, const at::Tensor& base, const at::Tensor& input, const Dropout& dropout,
                std::uint64_t site) {
    TORCH_CHECK(dropout.rowKeys.numel() == input.size(0), "dropout needs a key for each row");
    runOnRows(input, [&]<class T>() {
        return kernels::Dropout<T>{pointerTo<T>(base),
                                   pointerTo<T>(input),
                                   pointerTo<std::int64_t>(dropout.rowKeys),
                                   pointerTo<T>(output),
                                   site,
                                   dropout.rate,
                                   widthOf(input)};
    });
}

} // namespace

void run(const kernels::AnyKernel& kernel, at::Device place, kernels::Grid grid) {
    if (place.is_cpu()) return kernels::runOnCpu(kernel, grid);
    const c10::Stream stream = c10::impl::VirtualGuardImpl(place.type()).getStream(place);
    kernels::runOnCuda(kernel, grid, place.index(), stream.native_handle());
}

Normed norm(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& bias, double epsilon) {
    Normed normed = roomToNorm(input);
    runOnRows(input, [&]<class T>() { return normKernel<T>(input, weight, bias, epsilon, normed); });
    return normed;
}

at::Tensor normBackward(const at::Tensor& outputGradient, const at::Tensor& input, const at::Tensor& weight,
                        const Normed& normed, bool centres, const at::Tensor& residualGradient, const NormSums& sums) {
    at::Tensor gradient = residualGradient.defined() ? residualGradient : at::empty_like(input);
    runInSlabs(input, {sums.weight, sums.bias}, [&]<class T>() {
        return kernels::NormBackward<T>{.outputGradient = pointerTo<T>(outputGradient),
                                        .input = pointerTo<T>(input),
                                        .weight = pointerTo<T>(weight),
                                        .mean = floatsOf(normed.mean),
                                        .inverseDeviation = floatsOf(normed.inverseDeviation),
                                        .residualGradient = pointerTo<T>(residualGradient),
                                        .inputGradient = pointerTo<T>(gradient),
                                        .width = widthOf(input),
                                        .centres = centres};
    });
    return gradient;
}

at::Tensor scaledSum(const at::Tensor& base, const ScaledBranch& branch) {
    at::Tensor sum = at::empty_like(base);
    runOnRows(base, [&]<class T>() { return sumKernel<T>(base, branch, sum); });
    return sum;
}

std::pair<at::Tensor, Normed> normOfSum(const at::Tensor& base, const ScaledBranch& branch, const at::Tensor& weight,
                                        const at::Tensor& bias, double epsilon) {
    const at::Tensor sum = at::empty_like(base);
    const Normed normed = roomToNorm(sum);
    runOnRows(base, [&]<class T>() {
        return kernels::NormOfSum<T>{sumKernel<T>(base, branch, sum),
                                     normKernel<T>(sum, weight, bias, epsilon, normed)};
    });
    return {sum, normed};
}

at::Tensor scaledSumBackward(const at::Tensor& outputGradient, const ScaledBranch& branch, const at::Tensor& scaleSums,
                             const at::Tensor& biasSums) {
    at::Tensor gradient = at::empty_like(outputGradient);
    const at::Tensor& values = scaleSums.defined() ? branch.values : outputGradient; // any, if nobody wants the sums
    runInSlabs(gradient, {scaleSums, biasSums}, [&]<class T>() {
        return kernels::ScaledSumBackward<T>{pointerTo<T>(outputGradient),     pointerTo<T>(values),
                                             pointerTo<T>(branch.columnScale), floatsOf(branch.rowScale),
                                             pointerTo<T>(gradient),           widthOf(gradient)};
    });
    return gradient;
}

void addColumnSums(const at::Tensor& sums, const at::Tensor& gradient) {
    if (!sums.defined()) return;
    runInSlabs(gradient, {sums},
               [&]<class T>() { return kernels::ColumnSums<T>{pointerTo<T>(gradient), widthOf(gradient)}; });
}

at::Tensor gelu(const at::Tensor& input, kernels::GeluGate gate) {
    at::Tensor output = at::empty_like(input);
    runOnRows(input, [&]<class T>() {
        return kernels::Gelu<T>{pointerTo<T>(input), pointerTo<T>(output), gate, widthOf(input)};
    });
    return output;
}

void geluBackward(const at::Tensor& input, const at::Tensor& outputGradient, const at::Tensor& biasSums,
                  kernels::GeluGate gate) {
    runInSlabs(input, {biasSums}, [&]<class T>() {
        return kernels::GeluBackward<T>{pointerTo<T>(outputGradient), pointerTo<T>(input), gate, widthOf(input)};
    });
}

at::Tensor swiGlu(const at::Tensor& gateAndUp) {
    at::Tensor output = gateAndUp.new_empty({gateAndUp.size(0), gateAndUp.size(1) / 2});
    runOnRows(output, [&]<class T>() {
        return kernels::SwiGlu<T>{pointerTo<T>(gateAndUp), pointerTo<T>(output), widthOf(output)};
    });
    return output;
}

void swiGluBackward(const at::Tensor& gateAndUp, const at::Tensor& outputGradient) {
    runOnRows(outputGradient, [&]<class T>() {
        return kernels::SwiGluBackward<T>{pointerTo<T>(outputGradient), pointerTo<T>(gateAndUp),
                                          widthOf(outputGradient)};
    });
}

void rotate(const at::Tensor& rows, int heads, const Rotation& rotation) {
    const int values = heads * widthOf(rotation.cosines);
    runTyped(rows, {rows.size(0), values}, [&]<class T>() { return ropeKernel<T>(rows, 2 * values, rotation, 1); });
}

at::Tensor joinHeads(const HeadGradients& gradients, const Rotation& rotation, const at::Tensor& biasSums) {
    const int keyWidth = widthOf(gradients.key);
    const int turnedWidth = widthOf(gradients.query) + keyWidth;
    at::Tensor fused = gradients.query.new_empty({gradients.query.size(0), turnedWidth + keyWidth});
    runInSlabs(fused, {biasSums}, [&]<class T>() {
        return kernels::JoinHeads<T>{pointerTo<T>(gradients.query),
                                     pointerTo<T>(gradients.key),
                                     pointerTo<T>(gradients.value),
                                     ropeKernel<T>(fused, turnedWidth, rotation, -1),
                                     keyWidth,
                                     widthOf(fused)};
    });
    return fused;
}

at::Tensor patchesOf(const at::Tensor& tiles, int patchSide, const at::Tensor& scalesAndShifts, at::ScalarType dtype) {
    const int gridSide = widthOf(tiles) / patchSide;
    TORCH_CHECK(tiles.size(1) == gridSide * patchSide, "tiles of ", tiles.sizes(), " are no whole patches");
    at::Tensor patches = tiles.new_empty({tiles.size(0) * gridSide * gridSide, 3 * patchSide * patchSide}, dtype);
    runOnRows(patches, [&]<class T>() {
        const float* scales = floatsOf(scalesAndShifts);
        return kernels::Patches<T>{pointerTo<std::uint8_t>(tiles), scales,   scales + 3,
                                   pointerTo<T>(patches),          gridSide, patchSide};
    });
    return patches;
}

at::Tensor crossEntropy(const at::Tensor& logits, int classes, const at::Tensor& targets, const at::Tensor& weights) {
    at::Tensor losses = newFloats(logits, {logits.size(0)});
    runOnRows(logits, [&]<class T>() {
        return kernels::CrossEntropy<T>{pointerTo<T>(logits), pointerTo<std::int64_t>(targets),
                                        floatsOf(weights),    floatsOf(losses),
                                        widthOf(logits),      classes};
    });
    return losses;
}

at::Tensor drop(const at::Tensor& input, const Dropout& dropout, std::uint64_t site) {
    at::Tensor output = at::empty_like(input);
    runDropout(output, {}, input, dropout, site);
    return output;
}

void addDropped(const at::Tensor& sums, const at::Tensor& input, const Dropout& dropout, std::uint64_t site) {
    runDropout(sums, sums, input, dropout, site);
}

Nf4 toNf4(const at::Tensor& values) {
    const at::Tensor blocks = (values.scalar_type() == at::kBFloat16 ? values : values.to(at::kFloat))
                                  .contiguous()
                                  .view({-1, kernels::kNf4Block});
    Nf4 packed{blocks.new_empty({blocks.numel() / 2}, blocks.options().dtype(at::kByte)),
               newFloats(blocks, {blocks.size(0)})};
    runOnRows(blocks, [&]<class T>() {
        return kernels::Nf4Encode<T>{pointerTo<T>(blocks), pointerTo<std::uint8_t>(packed.codes),
                                     floatsOf(packed.scales)};
    });
    return packed;
}

at::Tensor fromNf4(const Nf4& packed, at::ScalarType dtype) {
    const std::int64_t blocks = packed.scales.numel();
    at::Tensor values = packed.scales.new_empty({blocks * kernels::kNf4Block}, packed.scales.options().dtype(dtype));
    const std::int64_t rows = piecesOf(blocks, kernels::kNf4BlocksPerRow);
    runTyped(values, {rows, kernels::kNf4BlocksPerRow * kernels::kNf4Block / 2}, [&]<class T>() {
        return kernels::Nf4Decode<T>{pointerTo<std::uint8_t>(packed.codes), floatsOf(packed.scales),
                                     pointerTo<T>(values), blocks};
    });
    return values;
}

void adamW(const AdamWBuffers& buffers, const kernels::AdamWTerms& terms) {
    runOnRows(buffers.values.view({-1, kernels::kFlatRow}), [&]<class T>() {
        return kernels::AdamW<T>{floatsOf(buffers.masters),      floatsOf(buffers.gradients),
                                 floatsOf(buffers.firstMoments), floatsOf(buffers.secondMoments),
                                 pointerTo<T>(buffers.values),   terms};
    });
}

double euclideanNorm(const at::Tensor& flat) {
    // ATen's own norm sums in float32, and loses digits over hundreds of millions of values.
    const at::Tensor rowSums = newFloats(flat, {flat.numel() / kernels::kFlatRow});
    run(kernels::SumOfSquares{floatsOf(flat), floatsOf(rowSums)}, flat.device(), {rowSums.numel(), kernels::kFlatRow});
    return std::sqrt(rowSums.sum(at::kDouble).item<double>());
}

void addWeightGradient(const at::Tensor& sums, const at::Tensor& outputGradient, const at::Tensor& input) {
    addProduct(sums, outputGradient.t(), input);
}

} // namespace tilewright::ops
