#pragma once

#include "engine/data/corpus.h"
#include "engine/train/sample_loss.h"

namespace tilewright {

class Model;
struct MemoryPlan;
struct PackOrder;

using LossSink = std::function<void(const SampleLoss&)>;

/// Gives `sink` the losses of each of the usable `rows`, in their order, without augmentation or drop path.
void scoreRows(const Model& model, const Corpus& corpus, std::span<const std::int64_t> rows, const Job& job,
               const LossSink& sink);

// The steps of scoreRows(), for those who share it out.
using PackSink = std::function<void(std::span<const SampleLoss>)>;
[[nodiscard]] MemoryPlan planScoring(const Model& model);
[[nodiscard]] std::vector<PackOrder> packsToScore(const Corpus& corpus, std::span<const std::int64_t> rows,
                                                  const MemoryPlan& plan);
void scorePacks(const Model& model, const Corpus& corpus, const MemoryPlan& plan, std::vector<PackOrder> packs,
                const PackSink& sink);
/// Also reports the progress. `sink` and `job` must outlive it.
[[nodiscard]] PackSink rowByRow(const LossSink& sink, const Job& job, std::int64_t rows);

/// A supervised token, and what the model would have written in its place.
struct TokenChoices {
    TokenId target = 0;
    std::vector<std::pair<TokenId, double>> likeliest; ///< with their probabilities, highest first
};

/// For each of the sample's supervised tokens, the `count` likeliest.
[[nodiscard]] std::vector<TokenChoices> alternativesOf(const Model& model, Sample sample, std::int64_t count);

} // namespace tilewright
