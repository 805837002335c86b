#include "engine/ops/kernel_checks.h"

#include "engine/base/error.h"
#include "engine/ops/check_bench.h"
#include "engine/ops/decoding.h"
#include "engine/ops/fp8.h"
#include "engine/ops/gpu_probe.h"
#include "engine/ops/kernels/nf4.h"
#include "engine/ops/products.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/special_ndtri.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

namespace tilewright {
namespace {

using namespace checks;

void checkLinearGradients(Bench& bench) {
    const Operand upstream = bench.random({5 * kRows, kWidth});
    const Operand input = bench.random({5 * kRows, 72});
    const Operand weightSums = bench.sums({kWidth, 72});
    ops::addWeightGradient(weightSums.ours, upstream.ours, input.ours);
    bench.compareSums("weight gradient", weightSums, upstream.exact.t().mm(input.exact), 0);
    // The second is too wide for a block's shared memory.
    for (const Operand& gradient : {upstream, bench.random({9, 10243})}) {
        const Operand biasSums = bench.sums({gradient.ours.size(1)});
        ops::addColumnSums(biasSums.ours, gradient.ours);
        bench.compareSums(fmt::format("bias gradient of {}", gradient.ours.size(1)), biasSums, gradient.exact.sum(0));
    }
}

/// The longer inner dimension is summed in pieces.
void checkProducts(Bench& bench) {
    const Operand input = bench.random({kRows, 70});
    const Operand weight = bench.random({kWidth, 70});
    const Operand bias = bench.random({kWidth}, {}, 10);
    const Operand residual = bench.random({kRows, kWidth}, {}, 10);
    bench.compare("product, with bias and residual",
                  ops::multiply(input.ours, weight.ours.t(), {bias.ours, residual.ours, true}),
                  residual.exact.addmm(input.exact, weight.exact.t()).add(bias.exact));
    for (const std::int64_t inner : {1538, 4102}) {
        const Operand left = bench.random({11, inner});
        const Operand right = bench.random({inner, 117});
        bench.compare(fmt::format("product over {}", inner), ops::multiply(left.ours, right.ours),
                      left.exact.mm(right.exact));
    }
}

void checkCrossEntropy(Bench& bench) {
    constexpr int kClasses = 5003;
    const Operand logits = bench.random({kRows, kClasses + 5}, {}, 12);
    const Operand weights = bench.random({kRows}, at::kFloat);
    const at::Tensor targets = bench.random({kRows}).exact.detach().abs().mul(1e5).to(at::kLong).remainder(kClasses);
    const at::Tensor exact =
        logits.exact.narrow(1, 0, kClasses).log_softmax(1).gather(1, targets.unsqueeze(1)).squeeze(1).neg();
    exact.backward(weights.exact);
    const at::Tensor losses = ops::crossEntropy(logits.ours, kClasses, targets.to(bench.device().place), weights.ours);
    bench.compare("cross-entropy", losses, exact, kFloatTolerance);
    bench.compare("cross-entropy, gradient", logits.ours.narrow(1, 0, kClasses),
                  logits.exact.grad().narrow(1, 0, kClasses));
}

/// The mask has to be the CPU's on every device, and to keep its share of the values.
void checkDropout(Bench& bench) {
    constexpr float kRate = 0.25F;
    const Operand input = bench.random({kRows, kWidth});
    const Operand sums = bench.random({kRows, kWidth});
    const at::Tensor keys = at::arange(kRows, at::kLong);
    const at::Tensor mask = ops::drop(at::zeros({kRows, kWidth}).add_(1), {keys, kRate}, 7).ne(0).to(at::kDouble);
    const at::Tensor exact = input.exact.mul(mask).div(1 - kRate);
    const ops::Dropout dropout{keys.to(bench.device().place), kRate};
    const at::Tensor dropped = ops::drop(input.ours, dropout, 7);
    ops::addDropped(sums.ours, input.ours, dropout, 7);
    bench.compare("dropout", dropped, exact);
    bench.compare("dropout, added", sums.ours, exact.add(sums.exact));
    bench.compare("dropout, share kept", dropped.ne(0).to(at::kFloat).mean(), at::zeros({}).add_(1 - kRate), 1e-2);
}

/// The levels are quantiles of the normal distribution, as the QLoRA paper derives them.
void checkNf4(Bench& bench) {
    constexpr double kOuterQuantile = 0.9677083;
    const auto quantiles = [](int count) {
        return at::special_ndtri(at::linspace(kOuterQuantile, 0.5, count, at::kDouble));
    };
    const at::Tensor levels = at::cat({quantiles(9), quantiles(8).slice(0, 0, 7).neg()}).div(quantiles(9)[0]);
    const Operand values = bench.random({kRows, kernels::kNf4Block});
    const at::Tensor scales = values.exact.abs().amax(1, true);
    const at::Tensor nearest = values.exact.div(scales).unsqueeze(2).sub(levels).abs().argmin(2);
    bench.compare("4-bit values", ops::fromNf4(ops::toNf4(values.ours), bench.device().dtype),
                  levels.take(nearest).mul(scales).flatten());
}

void checkAdamW(Bench& bench) {
    constexpr std::int64_t kCount = std::int64_t{11} * kernels::kFlatRow;
    const Operand master = bench.random({kCount}, at::kFloat);
    const Operand gradient = bench.random({kCount}, at::kFloat);
    const Operand first = bench.random({kCount}, at::kFloat);
    const Operand root = bench.random({kCount}, at::kFloat);
    const at::Tensor scaled = gradient.exact.mul(0.5);
    const at::Tensor firstAfter = first.exact.mul(0.875).add(scaled, 0.125);
    const at::Tensor secondAfter = root.exact.square().mul(0.75).add(scaled.square(), 0.25);
    const at::Tensor exact =
        master.exact.mul(0.96875).sub(firstAfter.div(secondAfter.sqrt().mul(1.5).add(0.25)), 0.125);

    const ops::AdamWBuffers buffers{master.ours.to(bench.device().dtype), master.ours, gradient.ours, first.ours,
                                    root.ours.square()};
    bench.compare("gradient norm", at::zeros({}).add(ops::euclideanNorm(gradient.ours)), gradient.exact.norm(),
                  kFloatTolerance);
    ops::adamW(buffers, {0.5F, 0.96875F, 0.125F, 1.5F, 0.125F, 0.25F, 0.25F});
    bench.compare("AdamW, masters", buffers.masters, exact, kFloatTolerance);
    bench.compare("AdamW, working copy", buffers.values, exact);
    bench.compare("AdamW, moments", at::cat({buffers.firstMoments, buffers.secondMoments, buffers.gradients}),
                  at::cat({firstAfter, secondAfter, scaled.mul(0)}), kFloatTolerance);
}

void checkFewRows(Bench& bench) {
    const Operand input = bench.random({9, kWidth});
    const Operand weight = bench.random({kRows, kWidth});
    const Operand bias = bench.random({kRows}, {}, 10);
    const Operand residual = bench.random({9, kRows}, {}, 10);
    bench.compare("product of few rows", ops::project(input.ours, weight.ours, bias.ours, residual.ours),
                  residual.exact.addmm(input.exact, weight.exact.t()).add(bias.exact));
}

/// ATen's own rounding to float8, under the power of two that brings the largest value just below `limit`.
at::Tensor roundedToFp8(const at::Tensor& exact, at::ScalarType type, double limit) {
    const at::Tensor values = exact.detach();
    const at::Tensor scale = values.abs().max().log2().floor().add(1).exp2().div(limit);
    return values.div(scale).to(at::kFloat).to(type).to(at::kDouble).mul(scale);
}

void checkFp8Products(Bench& bench) {
    constexpr std::int64_t kInputs = 144;
    constexpr std::int64_t kOutputs = 80;
    const at::ScalarType dtype = bench.device().dtype;
    const Operand input = bench.random({kRows, kInputs}, {}, 3);
    const Operand weight = bench.random({kOutputs, kInputs}, {}, 0.02);
    const Operand bias = bench.random({kOutputs});
    const Operand upstream = bench.random({kRows, kOutputs}, {}, 1e3);
    const Operand sums = bench.sums({kOutputs, kInputs});
    const at::Tensor x = roundedToFp8(input.exact, at::kFloat8_e4m3fn, 128);
    const at::Tensor w = roundedToFp8(weight.exact, at::kFloat8_e4m3fn, 128);
    const at::Tensor dy = roundedToFp8(upstream.exact, at::kFloat8_e5m2, 32768);

    const ops::Fp8 castInput = ops::toFp8(input.ours, {true, true});
    const ops::Fp8 castWeight = ops::toFp8(weight.ours, {true, true});
    const ops::Fp8 castUpstream = ops::toFp8(upstream.ours, {true, true, true});
    const auto valuesOf = [](const at::Tensor& codes, const ops::Fp8& cast) {
        return codes.cpu().to(at::kFloat).mul(cast.scale.cpu());
    };
    constexpr double kExactly = 1e-30;
    bench.compare("FP8 cast", valuesOf(castInput.straight, castInput), x, kExactly);
    bench.compare("FP8 cast of a gradient, transposed", valuesOf(castUpstream.transposed, castUpstream),
                  at::cat({dy.t(), dy.new_zeros({kOutputs, 144 - kRows})}, 1), kExactly);
    ops::addWeightGradient(sums.ours, castUpstream, castInput);
    bench.compare("FP8 product", ops::project(castInput, castWeight, bias.ours, dtype), bias.exact.addmm(x, w.t()));
    bench.compare("FP8 product, input gradient", ops::projectBack(castUpstream, castWeight, dtype), dy.mm(w));
    bench.compareSums("FP8 product, weight gradient", sums, dy.t().mm(x), 0);
}

std::optional<std::string> whyNoFp8(const Device& device) {
    if (device.place.is_cpu()) return std::nullopt;
    return whyGpuHasNoFp8(probeCuda(device.place.index()), device.dtype == at::kBFloat16);
}

void require(const std::vector<KernelCheck>& checks, const Device& device, std::string_view remedy) {
    for (const KernelCheck& check : checks)
        if (!check.passed())
            fail("{} is wrong on {} (error {:.3g}, allowed {:.3g}); see `tilewright doctor`, or {}", check.name,
                 device.description(), check.error, check.tolerance, remedy);
}

} // namespace

std::vector<KernelCheck> checkKernels(const Device& device) {
    const c10::AutoGradMode withAutograd(true);
    Bench bench(device);
    checkLayerKernels(bench);
    checkProducts(bench);
    checkLinearGradients(bench);
    checkCrossEntropy(bench);
    checkDropout(bench);
    checkNf4(bench);
    checkAdamW(bench);
    checkAttentions(bench);
    checkFewRows(bench);
    return bench.checks();
}

std::vector<KernelCheck> checkFp8(const Device& device) {
    Bench bench(device);
    if (!whyNoFp8(device)) checkFp8Products(bench);
    return bench.checks();
}

void requireSoundKernels(const Device& device, bool withFp8) {
    if (const auto cause = withFp8 ? whyNoFp8(device) : std::nullopt) fail("fp8 cannot be used: {}", *cause);
    if (device.place.is_cpu()) return;
    require(checkKernels(device), device, "pass --device cpu");
    if (withFp8) require(checkFp8(device), device, "turn fp8 off");
}

DeviceReport examineDevice(std::string_view place, std::string_view dtype) {
    const Device device = openDevice(place, dtype, 0);
    DeviceReport report{device.description(), checkKernels(device)};
    std::ranges::copy(checkFp8(device), std::back_inserter(report.checks));
    return report;
}

} // namespace tilewright
