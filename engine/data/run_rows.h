#pragma once

#include "engine/data/media/shown_image.h"
#include "engine/project/row_key.h"
#include "engine/project/run_folder.h"
#include "engine/text/tokenizer.h"

#include <memory>
#include <mutex>

namespace tilewright {

class Corpus;

/// What a row is, in a line of a table, and the key by which edits find it in any project.
struct RowLabel {
    int dataset = 0; ///< index into RowLabels::datasets
    std::int64_t line = 0;
    RowKey key;
    std::string question; ///< the start of the last
    std::string answer;   ///< the start of the answer to it
};

struct RowLabels {
    std::vector<DatasetMark> datasets;
    std::vector<RowLabel> rows; ///< in the order in which they were asked for
};

/// A row as one step of a run got it.
struct RunRow {
    Sample sample;
    Tokenizer tokenizer;
    std::vector<ShownImage> images;
    std::string imageError; ///< why there are no images, although the sample has some
};

/// The rows of a run, through its own frozen project, edits and tokenizer. Safe on any thread.
/// Its functions throw Error if the data is gone, or is no longer what the run trained on.
class RunRows {
public:
    explicit RunRows(RunFolder run) : m_run(std::move(run)) {}

    /// The step matters, since a stage may bring another decoder, and a run may take later edits.
    [[nodiscard]] RowLabels describe(RunPoint step, std::span<const std::int64_t> rows, const Job& job) const;
    /// With a `use`, its images are augmented as they were then.
    [[nodiscard]] RunRow row(RunPoint step, std::int64_t row, const std::optional<SampleKey>& use,
                             const Job& job) const;

private:
    /// Kept until a step with another decoder or other edits is asked for.
    [[nodiscard]] std::shared_ptr<const Corpus> corpusAt(RunPoint step, const Job& job) const;

    RunFolder m_run;
    mutable std::mutex m_mutex;
    mutable std::filesystem::path m_model;
    mutable std::shared_ptr<const Corpus> m_asBegun;
    mutable std::string m_journal;
    mutable std::shared_ptr<const Corpus> m_edited;
};

} // namespace tilewright
