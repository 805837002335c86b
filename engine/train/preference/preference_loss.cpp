#include "engine/train/preference/preference_loss.h"

#include "engine/project/preference_settings.h"

#include <cmath>

namespace tilewright {
namespace {

double negativeLogSigmoid(double x) {
    return std::max(-x, 0.0) + std::log1p(std::exp(-std::abs(x)));
}

} // namespace

PairScore PairScore::of(const SampleLoss& pair) {
    return {-std::accumulate(pair.tokenLosses.begin(), pair.tokenLosses.end(), 0.0),
            -std::accumulate(pair.rejectedLosses.begin(), pair.rejectedLosses.end(), 0.0)};
}

PreferenceLoss::PreferenceLoss(const Settings& stage) : beta(stage[setting::kBeta]), weighting(lossWeightingOf(stage)) {
    if (stage[setting::kObjective] == "dpo") return;
    preferenceWeight = stage[setting::kPreferenceWeight];
    qualityWeight = stage[setting::kQualityWeight];
    generationWeight = stage[setting::kGenerationWeight];
}

void PreferenceLoss::weigh(Batch& batch, std::span<const LoadedSample> pairs, std::span<const PairScore> references,
                           double weightPerPair, const Device& device) const {
    std::vector<std::int64_t> sideOfLoss;
    std::vector<double> ofReference;
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
        sideOfLoss.insert(sideOfLoss.end(), supervisedCount(pairs[pair].sample.tokens), std::ssize(ofReference));
        ofReference.push_back(references[pair].chosen);
        sideOfLoss.insert(sideOfLoss.end(), supervisedCount(pairs[pair].branches.at(0)), std::ssize(ofReference));
        ofReference.push_back(references[pair].rejected);
    }
    // The slope of the loss against each token's cross-entropy, found on the device so that the host need not wait.
    batch.reweigh = [*this, weightPerPair, tokenWeights = batch.weights, sides = device.upload(sideOfLoss),
                     reference = device.upload(ofReference),
                     signs = device.upload(std::vector{1.0, -1.0})](const at::Tensor& losses) {
        const at::Tensor rewards = reference.index_add(0, sides, losses.to(at::kDouble)).mul(-beta).view({-1, 2});
        const at::Tensor ofPreference = rewards.mul(signs).sum(1, true).neg().sigmoid().mul(preferenceWeight);
        const at::Tensor ofQuality = rewards.sub(shift).mul(signs).neg().sigmoid().mul(qualityWeight);
        const at::Tensor slopes = ofQuality.add(ofPreference).mul(signs).mul(beta).flatten().index_select(0, sides);
        const at::Tensor ofGeneration = tokenWeights.mul(sides.remainder(2).eq(0));
        return slopes.add(ofGeneration, generationWeight / weightPerPair).to(at::kFloat);
    };
}

double PreferenceSums::add(const SampleLoss& pair, PairScore reference) {
    const PairScore score = PairScore::of(pair);
    const double chosen = m_loss.beta * (score.chosen - reference.chosen);
    const double rejected = m_loss.beta * (score.rejected - reference.rejected);
    m_sums.chosenReward += chosen;
    m_sums.rejectedReward += rejected;
    m_sums.accuracy += chosen > rejected ? 1 : 0;
    m_sums.preferenceLoss += negativeLogSigmoid(chosen - rejected);
    m_sums.qualityLoss += negativeLogSigmoid(chosen - m_loss.shift) + negativeLogSigmoid(m_loss.shift - rejected);
    m_generation.add(pair, m_loss.weighting);
    ++m_pairs;
    return chosen - rejected;
}

PreferenceMetrics PreferenceSums::means() const {
    return {.margin = (m_sums.chosenReward - m_sums.rejectedReward) / m_pairs,
            .accuracy = m_sums.accuracy / m_pairs,
            .chosenReward = m_sums.chosenReward / m_pairs,
            .rejectedReward = m_sums.rejectedReward / m_pairs,
            .preferenceLoss = m_sums.preferenceLoss / m_pairs,
            .qualityLoss = m_sums.qualityLoss / m_pairs,
            .generationLoss = m_generation.mean(),
            .rewardShift = m_loss.shift};
}

double PreferenceSums::loss() const {
    const PreferenceMetrics parts = means();
    return (m_loss.preferenceWeight * parts.preferenceLoss) + (m_loss.qualityWeight * parts.qualityLoss) +
           (m_loss.generationWeight * parts.generationLoss);
}

double PreferenceSums::addendOf(const SampleLoss& pair, PairScore reference) const {
    PreferenceSums alone(m_loss);
    alone.add(pair, reference);
    alone.m_pairs = m_pairs;
    alone.m_generation.weight = m_generation.weight;
    return alone.loss();
}

} // namespace tilewright
