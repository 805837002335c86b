#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

namespace tilewright {

using ValueFetcher = std::function<at::Tensor(std::int64_t first, std::int64_t count)>;

/// A row of `size` float32 values that are kept elsewhere. It can be cut into contiguous views, but not read.
[[nodiscard]] at::Tensor standIn(std::int64_t size, ValueFetcher fetch);

/// The values of a stand-in's view, fetched now. Any other tensor is returned as it is.
[[nodiscard]] at::Tensor fetched(const at::Tensor& tensor);

} // namespace tilewright
