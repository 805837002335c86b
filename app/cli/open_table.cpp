#include "app/cli/open_table.h"

#include "app/cli/terminal.h"
#include "engine/curate/filter.h"

namespace tilewright {

FigureTable openTable(std::shared_ptr<const Corpus> corpus) {
    ScoreColumns scores = readScoreColumns(*corpus);
    return FigureTable(std::move(corpus), std::move(scores));
}

std::vector<std::int64_t> rowsWhere(std::shared_ptr<const Corpus> corpus, std::string_view filter, const Job& job) {
    FigureTable table = openTable(std::move(corpus));
    const Filter parsed(filter, table);
    table = table.deepened(parsed.depth(), job);
    noteUncomparedRows(table);
    return parsed.rowsOf(table, job);
}

void noteUncomparedRows(const FigureTable& table) {
    if (const std::string note = table.evaluationWarning(); !note.empty()) printNote(note);
}

} // namespace tilewright
