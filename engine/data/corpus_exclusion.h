#pragma once

#include "engine/data/corpus.h"
#include "engine/project/run_folder.h"

namespace tilewright {

enum class RunData : std::uint8_t { Training, Validation };

/// Ascending: those that were excluded when `run` began.
[[nodiscard]] std::vector<std::int64_t> rowsExcludedBy(const RunFolder& run, RunData data);

/// With the edits that `run` took later, which are in its `journal` (see Steering). `corpus` itself if that is empty.
[[nodiscard]] std::shared_ptr<const Corpus> withLaterEdits(std::shared_ptr<const Corpus> corpus, const RunFolder& run,
                                                           const std::filesystem::path& journal, const Job& job);

/// Keeps out the rows that `run` began without, although they can be read by now.
[[nodiscard]] std::shared_ptr<const Corpus> asRunBegan(std::shared_ptr<const Corpus> corpus, const RunFolder& run,
                                                       const Job& job, RunData data = RunData::Training);

} // namespace tilewright
