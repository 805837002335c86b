#pragma once

#include "engine/model/batch.h"
#include "engine/project/metrics.h"
#include "engine/train/sample_loss.h"

namespace tilewright {

/// The log-probabilities of the supervised tokens of a pair's sides.
struct PairScore {
    double chosen = 0;
    double rejected = 0;

    [[nodiscard]] static PairScore of(const SampleLoss& pair);
};

/// MPO's loss (Wang et al., 2024), of which DPO's is the first part. With a side's reward r = beta * (its
/// log-probability - the reference's), a step's loss is the weighted sum of
///
///     preference: the mean over its pairs of -log sigmoid(r_chosen - r_rejected)
///     quality:    the mean over its pairs of -log sigmoid(r_chosen - shift) - log sigmoid(shift - r_rejected)
///     generation: the next-token loss of its chosen sides
struct PreferenceLoss {
    explicit PreferenceLoss(const Settings& stage);

    /// Makes the batch's gradient that of its pairs' part of a step's loss, times the step's number of pairs.
    /// `weightPerPair` is the mean, over the whole step, of the sum of a chosen side's token weights.
    void weigh(Batch& batch, std::span<const LoadedSample> pairs, std::span<const PairScore> references,
               double weightPerPair, const Device& device) const;

    double beta;
    double preferenceWeight = 1;
    double qualityWeight = 0;
    double generationWeight = 0;
    LossWeighting weighting;
    double shift = 0;
};

/// Adds up the pairs of a step, or of a validation.
class PreferenceSums {
public:
    explicit PreferenceSums(const PreferenceLoss& loss) : m_loss(loss) {}

    /// Returns the pair's margin.
    double add(const SampleLoss& pair, PairScore reference);
    [[nodiscard]] PreferenceMetrics means() const;
    [[nodiscard]] double loss() const;
    /// What one of the pairs that were added gives to loss().
    [[nodiscard]] double addendOf(const SampleLoss& pair, PairScore reference) const;

private:
    PreferenceLoss m_loss;
    PreferenceMetrics m_sums;
    WeightedLoss m_generation;
    double m_pairs = 0;
};

} // namespace tilewright
