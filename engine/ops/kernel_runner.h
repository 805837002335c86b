#pragma once

#include "engine/ops/kernels/launch.h"

#include <ATen/core/Tensor.h>

// From tensors to the pointers and the launch of a kernel.
namespace tilewright::ops {

/// Null for an undefined tensor.
template <class T>
T* pointerTo(const at::Tensor& tensor) {
    using Stored = std::conditional_t<std::is_same_v<T, kernels::Bf16>, at::BFloat16, T>;
    if (!tensor.defined()) return nullptr;
    TORCH_CHECK(tensor.is_contiguous() && tensor.scalar_type() == c10::CppTypeToScalarType<Stored>::value,
                "a kernel got a strided or mistyped tensor: ", tensor.toString(), tensor.sizes());
    return static_cast<T*>(tensor.data_ptr());
}

inline float* floatsOf(const at::Tensor& tensor) {
    return pointerTo<float>(tensor);
}

inline int widthOf(const at::Tensor& matrix) {
    return static_cast<int>(matrix.size(1));
}

inline at::Tensor newFloats(const at::Tensor& beside, at::IntArrayRef shape) {
    return beside.new_empty(shape, at::kFloat);
}

using kernels::piecesOf;

void run(const kernels::AnyKernel& kernel, at::Device place, kernels::Grid grid);

/// Runs the kernel that `make<T>()` returns for `lead`'s type, on `lead`'s device.
template <class Make>
void runTyped(const at::Tensor& lead, kernels::Grid grid, const Make& make) {
    if (lead.scalar_type() == at::kFloat)
        run(make.template operator()<float>(), lead.device(), grid);
    else
        run(make.template operator()<kernels::Bf16>(), lead.device(), grid);
}

template <class Make>
void runOnRows(const at::Tensor& matrix, const Make& make) {
    runTyped(matrix, {matrix.size(0), widthOf(matrix)}, make);
}

/// The same for a kernel that kernels::InSlabs takes. Its column sums are added to those of `sums` that are defined.
template <class Make>
void runInSlabs(const at::Tensor& matrix, std::initializer_list<at::Tensor> sums, const Make& make) {
    const std::int64_t rows = matrix.size(0);
    const int width = widthOf(matrix);
    const bool isSummed = std::ranges::any_of(sums, &at::Tensor::defined);
    // A GPU wants a thousand blocks, and a slab's sums should be few beside its rows.
    const std::int64_t slabRows = matrix.is_cpu() ? 64 : std::clamp<std::int64_t>(rows / 1024, 8, 32);
    const std::int64_t slabs = isSummed ? piecesOf(rows, slabRows) : rows;
    const at::Tensor slabSums = isSummed ? newFloats(matrix, {slabs, std::ssize(sums), width}) : at::Tensor();
    const auto bytes = static_cast<int>(sums.size() * width * sizeof(float));
    const bool inScratch = isSummed && bytes <= kernels::kMostScratchBytes;
    runTyped(matrix, {slabs, width, inScratch ? bytes : 0}, [&]<class T>() {
        using Row = decltype(make.template operator()<T>());
        TORCH_CHECK(sums.size() == Row::kSums);
        return kernels::InSlabs<Row>{make.template operator()<T>(), floatsOf(slabSums), rows,
                                     static_cast<int>(slabRows), inScratch};
    });
    if (!isSummed) return;
    const at::Tensor totals = slabSums.sum(0);
    for (std::int64_t index = 0; const at::Tensor& each : sums) {
        if (each.defined()) each.add_(totals[index].view_as(each));
        ++index;
    }
}

} // namespace tilewright::ops
