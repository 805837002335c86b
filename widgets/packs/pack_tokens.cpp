#include "widgets/packs/pack_tokens.h"

#include "engine/data/policy.h"

namespace tilewright {

bool PackTokens::attends(std::int64_t query, std::int64_t key) const {
    const SampleSpan& span = spans[tokens[query].sample];
    const bool isOtherSide = query >= span.rejectedBegin && key >= span.sharedEnd && key < span.rejectedBegin;
    return key >= span.begin && key <= query && !isOtherSide;
}

PackTokens readPackTokens(const StagePacks& packs, int pack, const Job& job) {
    PackTokens read{.corpus = packs.corpus, .contents = packs.contentsOf(packs.epoch.packs.pack(pack))};
    const LossWeighting weighting = lossWeightingOf(stageSettings(packs.corpus->project().stages.at(packs.stage)));
    for (int index = 0; index < std::ssize(read.contents.rows); ++index) {
        if (job.stop.stop_requested()) throw Cancelled();
        const auto append = [&](const TokenSequence& side, std::int64_t first) {
            const std::vector<float> weights = lossWeightsOf(side, weighting);
            for (auto position = static_cast<std::int32_t>(first); position < std::ssize(side.ids); ++position)
                read.tokens.push_back({.id = side.ids[position],
                                       .sample = index,
                                       .position = position,
                                       .weight = weights[position],
                                       .isImage = side.origins[position].kind == TokenKind::ImageContext});
        };
        const Sample sample = packs.corpus->sample(read.contents.rows[index]);
        const std::int64_t begin = std::ssize(read.tokens);
        SampleSpan span{.begin = begin,
                        .rejectedBegin = begin + std::ssize(sample.tokens.ids),
                        .end = begin + read.contents.loads[index].tokens};
        span.sharedEnd = span.end;
        append(sample.tokens, 0);
        if (span.rejectedBegin < span.end) {
            const std::int64_t shared = std::ssize(sample.rejected.ids) - (span.end - span.rejectedBegin);
            span.sharedEnd = begin + shared;
            append(sample.rejected, shared);
        }
        read.spans.push_back(span);
    }
    return read;
}

} // namespace tilewright
