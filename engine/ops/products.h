#pragma once

#include <ATen/core/Tensor.h>

/// The products of a linear layer, on many rows. Undefined terms are absent.
namespace tilewright::ops {

/// Whether this CPU runs our own bfloat16 products, which add straight to float32 sums.
[[nodiscard]] bool hasOwnProducts();

struct ProductTerms {
    at::Tensor bias;
    at::Tensor residual;
    bool isInPlace = false; ///< the result replaces the residual
};

/// left * right + bias + residual. Either factor may be a transposed view.
at::Tensor multiply(const at::Tensor& left, const at::Tensor& right, const ProductTerms& terms = {});

/// sums += left * right, in float32 whatever the factors' type.
void addProduct(const at::Tensor& sums, const at::Tensor& left, const at::Tensor& right);

} // namespace tilewright::ops
