#pragma once

#include "engine/base/random.h"

#include <numeric>
#include <span>
#include <vector>

namespace tilewright {

/// The draws with which an epoch is packed.
[[nodiscard]] inline Random packingDraws(std::uint64_t seed, int stage, int epoch) {
    return {seed, DrawSite::SampleOrder, {stage, epoch}};
}

/// The first use of packingDraws() gives the order in which samples reach the packer.
[[nodiscard]] inline std::vector<std::uint32_t> shuffledIndices(std::size_t count, Random& random) {
    std::vector<std::uint32_t> indices(count);
    std::iota(indices.begin(), indices.end(), 0U);
    random.shuffle(std::span(indices));
    return indices;
}

} // namespace tilewright
