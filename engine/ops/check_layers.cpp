#include "engine/ops/check_bench.h"
#include "engine/ops/fused.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/im2col.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/rms_norm.h>
#include <ATen/ops/silu.h>

namespace tilewright::checks {
namespace {

void checkNorm(Bench& bench, const std::string& name, bool centres) {
    const Operand input = bench.random({kRows, kWidth});
    const Operand weight = bench.random({kWidth});
    const Operand bias = centres ? bench.random({kWidth}) : Operand{};
    const Operand upstream = bench.random({kRows, kWidth});
    const Operand residual = bench.random({kRows, kWidth});
    const auto exactNorm = [&](const at::Tensor& rows) {
        return centres ? at::layer_norm(rows, {kWidth}, weight.exact, bias.exact, 1e-2)
                       : at::rms_norm(rows, {kWidth}, weight.exact, 1e-2);
    };
    const at::Tensor exact = exactNorm(input.exact);
    exact.backward(upstream.exact);

    const auto [sum, ofSum] = ops::normOfSum(residual.ours, {input.ours}, weight.ours, bias.ours, 1e-2);
    const at::Tensor exactSum = residual.exact.add(input.exact);
    bench.compare(name + " of a residual sum", at::cat({sum, ofSum.output}), at::cat({exactSum, exactNorm(exactSum)}));

    const ops::Normed normed = ops::norm(input.ours, weight.ours, bias.ours, 1e-2);
    const Operand weightSums = bench.sums({kWidth});
    const Operand biasSums = centres ? bench.sums({kWidth}) : Operand{};
    const auto backward = [&](const at::Tensor& onto, const ops::NormSums& sums) {
        return ops::normBackward(upstream.ours, input.ours, weight.ours, normed, centres, onto, sums);
    };
    bench.compare(name, normed.output, exact);
    bench.compare(name + ", frozen, input gradient", backward({}, {}), input.exact.grad());
    bench.compare(name + ", input gradient", backward(residual.ours, {weightSums.ours, biasSums.ours}),
                  input.exact.grad().add(residual.exact));
    bench.compareSums(name + ", weight gradient", weightSums, weight.exact.grad());
    if (centres) bench.compareSums(name + ", bias gradient", biasSums, bias.exact.grad());
}

void checkScaledSum(Bench& bench) {
    const Operand base = bench.random({kRows, kWidth});
    const Operand values = bench.random({kRows, kWidth});
    const Operand columns = bench.random({kWidth});
    const Operand rows = bench.random({kRows}, at::kFloat);
    const Operand upstream = bench.random({kRows, kWidth});
    const Operand scaleSums = bench.sums({kWidth});
    const Operand biasSums = bench.sums({kWidth});
    const at::Tensor exact = values.exact.mul(columns.exact).mul(rows.exact.unsqueeze(1)).add(base.exact);
    exact.backward(upstream.exact);

    const ops::ScaledBranch branch{values.ours, columns.ours, rows.ours};
    bench.compare("layer scale", ops::scaledSum(base.ours, branch), exact);
    bench.compare("layer scale, input gradient",
                  ops::scaledSumBackward(upstream.ours, branch, scaleSums.ours, biasSums.ours), values.exact.grad());
    bench.compareSums("layer scale, scale gradient", scaleSums, columns.exact.grad());
    bench.compareSums("layer scale, bias gradient", biasSums, values.exact.grad().sum(0));
    bench.compare("drop path, gradient", ops::scaledSumBackward(upstream.ours, {.rowScale = rows.ours}, {}, {}),
                  upstream.exact.mul(rows.exact.unsqueeze(1)));
}

void checkGelu(Bench& bench, const std::string& name, kernels::GeluGate gate, const char* approximation) {
    const Operand input = bench.random({kRows, kWidth}, {}, 3);
    const Operand upstream = bench.random({kRows, kWidth});
    const Operand biasSums = bench.sums({kWidth});
    const at::Tensor exact = at::gelu(input.exact, approximation);
    exact.backward(upstream.exact);
    bench.compare(name, ops::gelu(input.ours, gate), exact);
    ops::geluBackward(input.ours, upstream.ours, biasSums.ours, gate);
    bench.compare(name + ", gradient", input.ours, input.exact.grad());
    bench.compareSums(name + ", bias gradient", biasSums, input.exact.grad().sum(0));
}

void checkSwiGlu(Bench& bench) {
    const Operand input = bench.random({kRows, 2 * kWidth}, {}, 3);
    const Operand upstream = bench.random({kRows, kWidth});
    const at::Tensor exact = at::silu(input.exact.narrow(1, 0, kWidth)).mul(input.exact.narrow(1, kWidth, kWidth));
    exact.backward(upstream.exact);
    bench.compare("SwiGLU", ops::swiGlu(input.ours), exact);
    ops::swiGluBackward(input.ours, upstream.ours);
    bench.compare("SwiGLU, gradient", input.ours, input.exact.grad());
}

/// Three query heads and one key head turn, and the value head does not.
void checkRope(Bench& bench) {
    constexpr std::int64_t kPairs = 20;
    const Operand input = bench.random({kRows, 5, 2 * kPairs});
    const Operand upstream = bench.random({kRows, 5, 2 * kPairs});
    const Operand angles = bench.random({kRows, kPairs}, at::kFloat);
    const Operand biasSums = bench.sums({5, 2 * kPairs});
    const at::Tensor turned = input.exact.narrow(1, 0, 4);
    const at::Tensor swapped = at::cat({turned.narrow(2, kPairs, kPairs).neg(), turned.narrow(2, 0, kPairs)}, 2);
    const at::Tensor angle = angles.exact.repeat({1, 2}).unsqueeze(1);
    const at::Tensor exact =
        at::cat({turned.mul(angle.cos()).add(swapped.mul(angle.sin())), input.exact.narrow(1, 4, 1)}, 1);
    exact.backward(upstream.exact);

    const ops::Rotation rotation{angles.ours.cos(), angles.ours.sin()};
    ops::rotate(input.ours.flatten(1), 4, rotation);
    const auto heads = [&](int first, int count) {
        return upstream.ours.narrow(1, first, count).flatten(1).contiguous();
    };
    bench.compare("rope", input.ours, exact);
    bench.compare("rope, gradient", ops::joinHeads({heads(0, 3), heads(3, 1), heads(4, 1)}, rotation, biasSums.ours),
                  input.exact.grad().flatten(1));
    bench.compareSums("rope, bias gradient", biasSums, input.exact.grad().sum(0), 0);
}

void checkPatches(Bench& bench) {
    constexpr int kSide = 14;
    const Operand terms = bench.random({2, 3, 1, 1}, at::kFloat);
    const at::Tensor tiles = bench.random({2, 3 * kSide, 3 * kSide, 3}, at::kFloat, 1e4)
                                 .ours.abs()
                                 .to(at::kInt)
                                 .remainder(256)
                                 .to(at::kByte);
    const at::Tensor pixels = tiles.cpu().permute({0, 3, 1, 2}).mul(terms.exact[0]).sub(terms.exact[1]);
    bench.compare("patches of tiles", ops::patchesOf(tiles, kSide, terms.ours, bench.device().dtype),
                  at::im2col(pixels, {kSide, kSide}, {1, 1}, {0, 0}, {kSide, kSide}).mT().flatten(0, 1));
}

} // namespace

void checkLayerKernels(Bench& bench) {
    checkNorm(bench, "LayerNorm", true);
    checkNorm(bench, "RMSNorm", false);
    checkScaledSum(bench);
    checkGelu(bench, "GELU", {}, "none");
    checkGelu(bench, "GELU by tanh", kernels::kTanhGate, "tanh");
    checkSwiGlu(bench);
    checkRope(bench);
    checkPatches(bench);
}

} // namespace tilewright::checks
