#pragma once

#include "widgets/packs/pack_model.h"

namespace tilewright {

struct PackToken {
    TokenId id = 0;
    std::int32_t sample = 0;   ///< in the pack
    std::int32_t position = 0; ///< its position id
    float weight = 0;          ///< in the loss
    bool isImage = false;
};

/// Where a sample lies in its pack. A pair's rejected side follows the chosen one, without what the two share.
struct SampleSpan {
    std::int64_t begin = 0;
    std::int64_t sharedEnd = 0;
    std::int64_t rejectedBegin = 0; ///< `end`, unless it is a pair
    std::int64_t end = 0;
};

/// A pack as the model gets it, token by token.
struct PackTokens {
    std::shared_ptr<const Corpus> corpus;
    PackContents contents;
    std::vector<PackToken> tokens;
    std::vector<SampleSpan> spans;

    [[nodiscard]] bool attends(std::int64_t query, std::int64_t key) const;
};

/// Reads and tokenises the pack's rows.
[[nodiscard]] PackTokens readPackTokens(const StagePacks& packs, int pack, const Job& job = {});

} // namespace tilewright
