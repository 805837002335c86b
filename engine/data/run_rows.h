#pragma once

#include "engine/data/media/shown_image.h"
#include "engine/project/row_key.h"
#include "engine/project/run_folder.h"

#include <memory>
#include <mutex>

namespace tilewright {

class Corpus;

/// What a row is, in a line of a table, and the key by which edits find it in any project.
struct RowLabel {
    int dataset = 0; ///< index into RowLabels::datasets
    std::int64_t line = 0;
    RowKey key;
    std::string question; ///< the start of the first
    std::string answer;   ///< the start of the last
};

struct RowLabels {
    std::vector<DatasetMark> datasets;
    std::vector<RowLabel> rows; ///< in the order in which they were asked for
};

/// A row as one step of a run got it.
struct RunRow {
    Sample sample;
    std::vector<ShownImage> images;
    std::string imageError; ///< why there are no images, although the sample has some
};

/// The rows of a run, through its own frozen project, edits and tokenizer. Safe on any thread.
/// Its functions throw Error if the data is gone, or is no longer what the run trained on.
class RunRows {
public:
    explicit RunRows(RunFolder run) : m_run(std::move(run)) {}

    /// `stage` counts the run's stages from 0; a stage with a new decoder has other tokens.
    [[nodiscard]] RowLabels describe(int stage, std::span<const std::int64_t> rows, const Job& job) const;
    [[nodiscard]] RunRow row(const SampleKey& use, int longestSide, const Job& job) const;

private:
    /// Opened on first use, and kept until a stage with another decoder is asked for.
    [[nodiscard]] std::shared_ptr<const Corpus> corpusOf(int stage, const Job& job) const;

    RunFolder m_run;
    mutable std::mutex m_mutex;
    mutable std::filesystem::path m_model;
    mutable std::shared_ptr<const Corpus> m_corpus;
};

} // namespace tilewright
