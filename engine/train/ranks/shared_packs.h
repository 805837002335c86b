#pragma once

#include "engine/train/objective.h"
#include "engine/train/ranks/ranks.h"

namespace tilewright {

/// Packs whose samples are dealt out among the ranks.
class SharedPacks {
public:
    SharedPacks() = default;
    /// What put() wrote.
    explicit SharedPacks(Message& message);

    /// Deals the samples of `packs` into new packs of equal arithmetic, the same number for every rank. So the ranks'
    /// first packs take equally long, as do their second. A pack is empty if there are too few samples.
    /// Samples that share their pictures stay together.
    void add(std::span<const PackOrder> packs, const ModelConfig& model, const StagePlan& plan, const Corpus& corpus,
             std::size_t ranks);
    void put(Message& message) const;

    [[nodiscard]] std::size_t packCount() const { return m_packs.size(); }
    [[nodiscard]] std::vector<PackOrder> packsOf(const Ranks& ranks) const;
    [[nodiscard]] PackOrder pack(std::size_t index) const;
    /// Every rank passes the losses of its packsOf(). Rank 0 gets them all, in the order in which they were added.
    [[nodiscard]] std::vector<SampleLoss> gather(const Ranks& ranks, std::span<const SampleLoss> own) const;

private:
    std::vector<SampleKey> m_samples;
    std::vector<std::uint8_t> m_follows;           ///< of each sample: it shares the pictures of the one before
    std::vector<std::vector<std::size_t>> m_packs; ///< indices into m_samples; the ranks take turns
};

} // namespace tilewright
