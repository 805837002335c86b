#include "engine/train/ranks/shared_packs.h"

#include "engine/train/ranks/work_division.h"
#include "engine/train/record/arithmetic.h"

namespace tilewright {

SharedPacks::SharedPacks(Message& message)
    : m_samples(message.take<decltype(m_samples)>()), m_packs(message.take<decltype(m_packs)>()) {}

void SharedPacks::put(Message& message) const {
    message.put(m_samples);
    message.put(m_packs);
}

void SharedPacks::add(std::span<const PackOrder> packs, const StageContext& stage, const Corpus& corpus) {
    const std::size_t first = m_samples.size();
    std::vector<double> costs;
    for (const PackOrder& pack : packs) {
        for (const SampleKey& key : pack.samples) {
            m_samples.push_back(key);
            const RowSummary row = corpus.summary(key.row);
            costs.push_back(necessaryFlops(stage.model.config(), stage.plan().parts, stage.plan().trained,
                                           {.tokens = static_cast<double>(row.load.tokens),
                                            .tiles = static_cast<double>(row.load.tiles),
                                            .supervised = static_cast<double>(row.supervisedTokens)}));
        }
    }
    const std::size_t ranks = stage.prepared.ranks->size();
    for (std::vector<std::size_t>& pack : dealEvenly(costs, (packs.size() + ranks - 1) / ranks * ranks)) {
        for (std::size_t& sample : pack) sample += first;
        m_packs.push_back(std::move(pack));
    }
}

std::vector<PackOrder> SharedPacks::packsOf(const Ranks& ranks) const {
    std::vector<PackOrder> own;
    for (std::size_t pack = ranks.rank(); pack < m_packs.size(); pack += ranks.size()) {
        own.emplace_back();
        for (const std::size_t sample : m_packs[pack]) own.back().samples.push_back(m_samples[sample]);
    }
    return own;
}

std::vector<SampleLoss> SharedPacks::gather(const Ranks& ranks, std::span<const SampleLoss> own) const {
    Message message;
    for (const SampleLoss& loss : own) {
        message.put(loss.tokens);
        message.put(loss.tokenLosses);
        message.put(loss.rejectedLosses);
    }
    std::vector<Message> messages = ranks.gather(std::move(message));
    if (!ranks.leads()) return {};
    std::vector<SampleLoss> losses(m_samples.size());
    for (std::size_t pack = 0; pack < m_packs.size(); ++pack) {
        Message& ofRank = messages[pack % messages.size()];
        for (const std::size_t sample : m_packs[pack]) {
            const SampleKey& key = m_samples[sample];
            losses[sample] = {.row = key.row,
                              .tokens = ofRank.take<std::int64_t>(),
                              .tokenLosses = ofRank.take<std::vector<float>>(),
                              .rejectedLosses = ofRank.take<std::vector<float>>(),
                              .epoch = key.epoch,
                              .copy = key.copy};
        }
    }
    return losses;
}

} // namespace tilewright
