#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tilewright {

/// Deals out items so that the `hands` cost about the same: the costliest first, each to the hand that has least.
/// No hand then exceeds another by more than its cheapest item. Returns each hand's indices, ascending.
[[nodiscard]] std::vector<std::vector<std::size_t>> dealEvenly(std::span<const double> costs, std::size_t hands);

} // namespace tilewright
