#include "engine/data/picture_groups.h"

#include "engine/base/parallel.h"
#include "engine/data/hash.h"
#include "engine/data/row_index.h"
#include "engine/project/reuse_settings.h"

#include <algorithm>
#include <array>
#include <bit>

namespace tilewright {
namespace {

constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

/// Not with InternVL's packer, which is there to do as InternVL does.
bool sharesPictures(const Corpus& corpus) {
    return corpus.settings()[setting::kSharePictures] && corpus.packConfig().packer == Packer::Best;
}

/// Equal for the rows of one dataset that have the same pictures and as many tiles of them. Each repeat has keys of
/// its own, so that a row never meets itself. 0 without pictures, or with a video, whose frames each row draws anew.
std::uint64_t groupKeyOf(const Corpus& corpus, RowCopy use) {
    const RowSummary summary = corpus.summary(use.row);
    if (summary.load.tiles == 0) return 0;
    const RowIndex& index = corpus.index(summary.dataset);
    const IndexedRow indexed = index.row(use.row - corpus.rowsOf(summary.dataset).begin);
    const std::array counts{summary.dataset, summary.images, summary.load.tiles, use.copy};
    std::uint64_t key = hashOf(bytesOf(counts.data(), counts.size()));
    for (int item = 0; item < indexed.imageCount; ++item) {
        const MediaRef media = index.media(indexed.firstImage + item);
        if (media.facts.kind == MediaKind::Video) return 0;
        key = hashOf(media.location, key);
    }
    return key;
}

std::vector<std::uint64_t> keysOf(const EpochPlan& plan, const Corpus& corpus) {
    constexpr std::size_t kBatch = 16384;
    std::vector<std::uint64_t> keys(plan.samples.size());
    const auto batches = static_cast<std::int64_t>((keys.size() + kBatch - 1) / kBatch);
    parallelFor(batches, corpus.packConfig().threads, [&](std::int64_t batch) {
        for (std::size_t at = batch * kBatch; at < std::min(keys.size(), (batch + 1) * kBatch); ++at)
            if (plan.loads[at].tiles > 0) keys[at] = groupKeyOf(corpus, plan.samples[at]);
    });
    return keys;
}

/// For each sample the next that has its key, or kNone. Empty if no key comes twice.
std::vector<std::uint32_t> chainsOf(std::span<const std::uint64_t> keys) {
    std::vector<std::uint32_t> next(keys.size(), kNone);
    std::vector<std::uint32_t> latest(std::bit_ceil(2 * keys.size()), kNone);
    const std::size_t mask = latest.size() - 1;
    bool hasTwice = false;
    for (std::uint32_t sample = 0; sample < keys.size(); ++sample) {
        if (keys[sample] == 0) continue;
        std::size_t slot = keys[sample] & mask;
        while (latest[slot] != kNone && keys[latest[slot]] != keys[sample]) slot = (slot + 1) & mask;
        if (latest[slot] != kNone) next[latest[slot]] = sample;
        hasTwice = hasTwice || latest[slot] != kNone;
        latest[slot] = sample;
    }
    return hasTwice ? next : std::vector<std::uint32_t>();
}

/// Groups are to the packer what samples otherwise are.
struct Groups {
    PackPlan members;
    std::vector<Load> loads;

    /// Cuts the samples of one picture into groups of about equal size.
    void add(std::span<const std::uint32_t> samples, std::span<Load> sampleLoads, int mostTokens) {
        while (!samples.empty()) {
            const std::size_t groupsLeft = (samples.size() + kMostRowsInGroup - 1) / kMostRowsInGroup;
            const std::size_t wanted = (samples.size() + groupsLeft - 1) / groupsLeft;
            Load load = sampleLoads[samples.front()];
            std::size_t count = 1;
            for (; count < wanted && load.tokens + sampleLoads[samples[count]].tokens <= mostTokens; ++count) {
                load.tokens += sampleLoads[samples[count]].tokens;
                sampleLoads[samples[count]].tiles = 0;
            }
            members.addPack(samples.first(count));
            loads.push_back(load);
            samples = samples.subspan(count);
        }
    }
};

} // namespace

std::vector<std::size_t> groupSizesIn(std::span<const SampleKey> pack, const Corpus& corpus) {
    const bool shares = sharesPictures(corpus);
    std::vector<std::size_t> sizes;
    std::uint64_t last = 0;
    for (const SampleKey& sample : pack) {
        const std::uint64_t key = shares ? groupKeyOf(corpus, {sample.row, sample.copy}) : 0;
        if (key == 0 || key != last) sizes.emplace_back();
        ++sizes.back();
        last = key;
    }
    return sizes;
}

void packInGroups(EpochPlan& plan, const Corpus& corpus, Random groups, Random order, const Job& job) {
    const PackConfig config = corpus.packConfig();
    const std::vector next = sharesPictures(corpus) ? chainsOf(keysOf(plan, corpus)) : std::vector<std::uint32_t>();
    if (next.empty()) {
        plan.packs = packSamples(plan.loads, config, order, job);
        return;
    }
    Groups all;
    std::vector<bool> isTaken(next.size());
    std::vector<std::uint32_t> samples;
    for (std::uint32_t first = 0; first < next.size(); ++first) {
        if (isTaken[first]) continue;
        samples.clear();
        for (std::uint32_t sample = first; sample != kNone; sample = next[sample])
            isTaken[samples.emplace_back(sample)] = true;
        groups.shuffle(std::span(samples));
        all.add(samples, plan.loads, config.limit.tokens);
    }
    const PackPlan packs = packSamples(all.loads, config, order, job);
    for (std::int64_t pack = 0; pack < packs.packCount(); ++pack) {
        samples.clear();
        for (const std::uint32_t group : packs.pack(pack))
            std::ranges::copy(all.members.pack(group), std::back_inserter(samples));
        plan.packs.addPack(samples);
    }
}

} // namespace tilewright
