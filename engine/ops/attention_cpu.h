#pragma once

#include "engine/ops/attention.h"

#include <numeric>

namespace tilewright::ops {

/// Where each segment starts, and where the last one ends.
template <class Total>
std::vector<Total> runningTotals(std::span<const int> lengths) {
    std::vector<Total> totals(lengths.size() + 1);
    std::partial_sum(lengths.begin(), lengths.end(), totals.begin() + 1);
    return totals;
}

[[nodiscard]] Attended attendOnCpu(const at::Tensor& fused, const Heads& heads, const Segments& segments);
[[nodiscard]] HeadGradients attendOnCpuBackward(const at::Tensor& outputGradient, const at::Tensor& fused,
                                                const Heads& heads, const Segments& segments, const Attended& attended);

} // namespace tilewright::ops
