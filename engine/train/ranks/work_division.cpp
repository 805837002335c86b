#include "engine/train/ranks/work_division.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace tilewright {

std::vector<std::vector<std::size_t>> dealEvenly(std::span<const double> costs, std::size_t hands) {
    std::vector<std::size_t> items(costs.size());
    std::iota(items.begin(), items.end(), 0);
    std::ranges::stable_sort(items, std::greater(), [&](std::size_t item) { return costs[item]; });
    using Total = std::pair<double, std::size_t>;
    std::priority_queue<Total, std::vector<Total>, std::greater<>> totals;
    for (std::size_t hand = 0; hand < hands; ++hand) totals.emplace(0, hand);
    std::vector<std::vector<std::size_t>> dealt(hands);
    for (const std::size_t item : items) {
        const auto [total, hand] = totals.top();
        totals.pop();
        totals.emplace(total + costs[item], hand);
        dealt[hand].push_back(item);
    }
    for (std::vector<std::size_t>& hand : dealt) std::ranges::sort(hand);
    return dealt;
}

} // namespace tilewright
