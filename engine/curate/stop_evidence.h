#pragma once

#include "engine/data/corpus.h"

namespace tilewright {

/// How many rows are of a kind, and one of them.
struct RowSighting {
    std::int64_t rows = 0;
    std::optional<std::int64_t> first;

    void add(std::int64_t row) {
        ++rows;
        if (!first) first = row;
    }
};

/// What a project's stages teach about ending an answer. The rows are the usable ones of its last stage.
struct StopEvidence {
    RowSighting answered;  ///< each of their supervised answers ends with the stop token
    RowSighting plain;     ///< plain text, which has none
    RowSighting typed;     ///< plain text with a control token typed in it, which the tokenizer splits
    double plainShare = 0; ///< of the supervised tokens, repeats included
    RowSighting overLimit; ///< with an answer that is longer than the limit asked about
    int longestAnswer = 0; ///< in tokens, with its stop token
    RowSighting looping;   ///< among `read`
    std::int64_t read = 0; ///< an even spread of the answered rows
    std::int64_t steps = 0;
    bool changesDecoder = false; ///< a stage trains it, in full or by adapters
    bool trainsStopRows = false; ///< the stop token's rows of the embedding and head
    bool isStopNew = false;      ///< see findUntrainedTokens()
};

[[nodiscard]] StopEvidence gatherStopEvidence(const Corpus& corpus, int mostNewTokens, const Job& job);

/// That of the template which the model itself names; empty if it names none.
[[nodiscard]] std::string ownStopOf(const ModelProfile& model);

} // namespace tilewright
