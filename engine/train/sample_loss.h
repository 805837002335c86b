#pragma once

#include "engine/data/loss_weighting.h"

#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

namespace tilewright {

struct SampleLoss {
    std::int64_t row = 0;
    std::int64_t tokens = 0;           ///< all of the sample's
    std::vector<float> tokenLosses;    ///< of its supervised targets, in order
    std::vector<float> rejectedLosses; ///< the same of a pair's rejected side, if that was run
    std::optional<double> margin;      ///< of a pair in a preference stage
    std::int32_t epoch = 0;
    std::int32_t copy = 0;         ///< which repeat of the row within the epoch
    double weight = 0;             ///< its part of the step's weights, which sum to 1; Objective::account() sets it
    double addend = 0;             ///< what it adds to the step's loss; likewise
    std::int32_t sharedTokens = 0; ///< with `sharedTiles`, what was computed for the row before it
    std::int32_t sharedTiles = 0;
    std::int32_t cachedTiles = 0; ///< whose features came from the disk

    [[nodiscard]] double mean() const {
        return std::accumulate(tokenLosses.begin(), tokenLosses.end(), 0.0) / static_cast<double>(tokenLosses.size());
    }
    /// The sum of its tokens' weights.
    [[nodiscard]] double weightUnder(LossWeighting weighting) const {
        return static_cast<double>(tokenLosses.size()) * tokenWeight(weighting, std::ssize(tokenLosses));
    }
};

/// The sums from which a step's loss is taken: of weight * loss, and of the weights.
struct WeightedLoss {
    double sum = 0;
    double weight = 0;

    void add(const SampleLoss& sample, LossWeighting weighting) {
        const double sampleWeight = sample.weightUnder(weighting);
        sum += sampleWeight * sample.mean();
        weight += sampleWeight;
    }
    [[nodiscard]] double mean() const { return sum / weight; }
};

} // namespace tilewright
