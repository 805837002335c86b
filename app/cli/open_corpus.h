#pragma once

#include "app/cli/command.h"
#include "engine/data/corpus.h"

namespace tilewright {

/// Opens DATA, with its progress and warnings on standard error.
[[nodiscard]] std::shared_ptr<const Corpus> openCorpus(const Arguments& arguments, MediaCheck check);
[[nodiscard]] std::shared_ptr<const Corpus> openCorpus(const Arguments& arguments, MediaCheck check, const Job& job);
[[nodiscard]] std::shared_ptr<const Corpus> openCorpus(const Project& project, MediaCheck check, const Job& job);

/// For a command that works on the usable rows: says on standard error how many others there are, if any.
void noteExcludedRows(const Corpus& corpus);

/// A command's output file replaces only what that command wrote before, as `isOwnLine` tells by the first line, and
/// never a dataset of `project`. Throws otherwise.
void requireReplaceable(const std::filesystem::path& output, bool (*isOwnLine)(const Json&), const Project& project);

} // namespace tilewright
