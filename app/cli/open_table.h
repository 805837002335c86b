#pragma once

#include "engine/curate/figure_table.h"

namespace tilewright {

/// With the stored scores, and not yet surveyed.
[[nodiscard]] FigureTable openTable(std::shared_ptr<const Corpus> corpus);

/// The rows that a filter takes, ascending. Surveys only as much as it needs.
[[nodiscard]] std::vector<std::int64_t> rowsWhere(std::shared_ptr<const Corpus> corpus, std::string_view filter,
                                                  const Job& job);

/// Says on standard error if rows of the evaluation set could not be compared.
void noteUncomparedRows(const FigureTable& table);

} // namespace tilewright
