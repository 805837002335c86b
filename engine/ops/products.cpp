#include "engine/ops/products.h"

#include "engine/ops/kernel_runner.h"
#include "engine/ops/kernels/product_cpu.h"

#include <ATen/Parallel.h>
#include <ATen/native/CPUBlas.h>
#include <ATen/ops/addmm.h>

namespace tilewright::ops {
namespace {

using kernels::Bf16;

/// Our own product, where it can run and LibTorch has no AMX to be faster with.
std::optional<kernels::Product> ownProduct(const at::Tensor& left, const at::Tensor& right) {
    if (!left.is_cpu() || left.scalar_type() != at::kBFloat16 || right.scalar_type() != at::kBFloat16 ||
        !hasOwnProducts())
        return std::nullopt;
    TORCH_CHECK(left.size(1) == right.size(0), left.sizes(), " cannot be multiplied by ", right.sizes());
    const auto factorOf = [](const at::Tensor& innerFirst) -> std::optional<kernels::Factor> {
        const auto* values = static_cast<const Bf16*>(innerFirst.const_data_ptr());
        if (innerFirst.is_contiguous()) return kernels::Factor{values, false};
        if (innerFirst.size(0) % 2 == 0 && innerFirst.t().is_contiguous()) return kernels::Factor{values, true};
        return std::nullopt;
    };
    const auto ofLeft = factorOf(left.t());
    const auto ofRight = factorOf(right);
    if (!ofLeft || !ofRight || left.size(1) == 0) return std::nullopt;
    return kernels::Product{*ofLeft, *ofRight, left.size(0), left.size(1), right.size(1)};
}

} // namespace

bool hasOwnProducts() {
    return __builtin_cpu_supports("avx512bf16") != 0 && !at::native::cpublas::could_pack(at::kBFloat16);
}

at::Tensor multiply(const at::Tensor& left, const at::Tensor& right, const ProductTerms& terms) {
    const auto& [bias, residual, isInPlace] = terms;
    std::optional<kernels::Product> product = ownProduct(left, right);
    if (product && product->inner > kernels::kLongestInner && !bias.defined() && !residual.defined()) {
        const at::Tensor sums = left.new_zeros({left.size(0), right.size(1)}, at::kFloat);
        addProduct(sums, left, right);
        return sums.to(left.scalar_type());
    }
    if (product && product->inner <= kernels::kLongestInner) {
        at::Tensor output = isInPlace ? residual : left.new_empty({left.size(0), right.size(1)});
        product->output = pointerTo<Bf16>(output);
        product->bias = pointerTo<Bf16>(bias);
        product->residual = pointerTo<Bf16>(residual);
        kernels::run(*product, at::get_num_threads());
        return output;
    }
    if (!residual.defined()) return bias.defined() ? bias.addmm(left, right) : left.mm(right);
    const at::Tensor output = isInPlace ? residual.addmm_(left, right) : residual.addmm(left, right);
    return bias.defined() ? output.add_(bias) : output;
}

void addProduct(const at::Tensor& sums, const at::Tensor& left, const at::Tensor& right) {
    at::Tensor matrix = sums.view({left.size(0), right.size(1)});
    if (std::optional<kernels::Product> product = ownProduct(left, right)) {
        product->sums = floatsOf(matrix);
        kernels::run(*product, at::get_num_threads());
    } else if (left.scalar_type() == at::kFloat) {
        matrix.addmm_(left, right);
    } else if (left.is_cuda()) {
        at::addmm_out(matrix, matrix, left, right, at::kFloat);
    } else {
        matrix.add_(left.mm(right)); // LibTorch has no product with a wider result on a CPU
    }
}

} // namespace tilewright::ops
