#pragma once

#include "app/cli/command.h"
#include "engine/data/corpus.h"

namespace tilewright {

/// `arguments` after --rows, --where and --all.
[[nodiscard]] std::vector<ArgumentSpec> withRowChoice(std::vector<ArgumentSpec> arguments);

[[nodiscard]] bool hasRowChoice(const Arguments& arguments);

/// What an option such as `--rows 3,10-19` lists. Throws if a row is not among the first `rowCount`.
[[nodiscard]] std::vector<RowRange> listedRanges(const Arguments& arguments, std::string_view option,
                                                 std::int64_t rowCount);

/// Ascending: those that both --rows and --where allow, and so all rows if neither is given.
[[nodiscard]] std::vector<std::int64_t> chosenRows(const Arguments& arguments,
                                                   const std::shared_ptr<const Corpus>& corpus, const Job& job);

} // namespace tilewright
