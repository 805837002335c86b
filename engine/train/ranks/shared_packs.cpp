#include "engine/train/ranks/shared_packs.h"

#include "engine/data/picture_groups.h"
#include "engine/train/ranks/work_division.h"
#include "engine/train/record/arithmetic.h"

namespace tilewright {

SharedPacks::SharedPacks(Message& message)
    : m_samples(message.take<decltype(m_samples)>()), m_follows(message.take<decltype(m_follows)>()),
      m_packs(message.take<decltype(m_packs)>()) {}

void SharedPacks::put(Message& message) const {
    message.put(m_samples);
    message.put(m_follows);
    message.put(m_packs);
}

void SharedPacks::add(std::span<const PackOrder> packs, const ModelConfig& model, const StagePlan& plan,
                      const Corpus& corpus, std::size_t ranks) {
    std::vector<double> costs; // of each group
    std::vector<std::size_t> starts;
    for (const PackOrder& pack : packs) {
        for (auto key = pack.samples.begin(); const std::size_t size : groupSizesIn(pack.samples, corpus)) {
            starts.push_back(m_samples.size());
            SampleShape shape;
            for (std::size_t member = 0; member < size; ++member, ++key) {
                m_samples.push_back(*key);
                m_follows.push_back(member > 0 ? 1 : 0);
                const RowSummary row = corpus.summary(key->row);
                const int ofTiles =
                    member > 0 ? row.load.tiles * model.encoder.value_or(EncoderConfig{}).tokensPerTile() : 0;
                shape = {shape.tokens + row.load.tokens - ofTiles, static_cast<double>(row.load.tiles),
                         shape.supervised + row.supervisedTokens};
            }
            costs.push_back(necessaryFlops(model, plan.parts, plan.trained, shape));
        }
    }
    starts.push_back(m_samples.size());
    for (const std::vector<std::size_t>& groups : dealEvenly(costs, (packs.size() + ranks - 1) / ranks * ranks)) {
        std::vector<std::size_t>& pack = m_packs.emplace_back();
        for (const std::size_t group : groups)
            for (std::size_t sample = starts[group]; sample < starts[group + 1]; ++sample) pack.push_back(sample);
    }
}

std::vector<PackOrder> SharedPacks::packsOf(const Ranks& ranks) const {
    std::vector<PackOrder> own;
    for (std::size_t index = ranks.rank(); index < m_packs.size(); index += ranks.size()) own.push_back(pack(index));
    return own;
}

PackOrder SharedPacks::pack(std::size_t index) const {
    PackOrder order;
    for (const std::size_t sample : m_packs[index]) {
        order.samples.push_back(m_samples[sample]);
        if (m_follows[sample] == 0) order.groupSizes.emplace_back();
        ++order.groupSizes.back();
    }
    return order;
}

std::vector<SampleLoss> SharedPacks::gather(const Ranks& ranks, std::span<const SampleLoss> own) const {
    Message message;
    for (const SampleLoss& loss : own) {
        message.put(loss.tokens);
        message.put(loss.tokenLosses);
        message.put(loss.rejectedLosses);
        for (const std::int32_t reused : {loss.sharedTokens, loss.sharedTiles, loss.cachedTiles}) message.put(reused);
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
                              .copy = key.copy,
                              .sharedTokens = ofRank.take<std::int32_t>(),
                              .sharedTiles = ofRank.take<std::int32_t>(),
                              .cachedTiles = ofRank.take<std::int32_t>()};
        }
    }
    return losses;
}

} // namespace tilewright
