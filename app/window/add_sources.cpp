#include "app/window/add_sources.h"

#include "app/window/document.h"
#include "app/window/edit_requests.h"
#include "engine/data/hash.h"
#include "engine/project/edit_journal.h"
#include "engine/project/journal_place.h"
#include "engine/project/setting_list.h"
#include "engine/scores/column_writer.h"
#include "engine/scores/score_column.h"
#include "engine/scores/stored_column.h"
#include "widgets/plain_text.h"
#include "widgets/settings/project_edits.h"

#include <algorithm>
#include <ranges>

namespace tilewright {
namespace {

/// The operations of `source`, as if made in `joined`, whose last datasets are its own. They name all its datasets, so
/// that none is taken for another.
std::vector<Operation> operationsWithin(const Project& joined, const Project& source) {
    std::vector<Operation> operations;
    if (!source.edits) return operations;
    const std::size_t others = joined.datasets.size() - source.datasets.size();
    for (const Edits::Entry& entry : source.edits->entries) {
        if (entry.isUndone) continue;
        std::vector<DatasetMark>& marks = operations.emplace_back(*entry.operation).datasets;
        for (DatasetMark& mark : marks)
            if (const auto own = std::ranges::find(source.datasets, mark.name, &DatasetSpec::name);
                own != source.datasets.end())
                mark.name = joined.datasets[others + (own - source.datasets.begin())].name;
        for (const DatasetSpec& other : joined.datasets | std::views::take(others))
            marks.push_back({other.name, hashOf(other.settings[setting::kAnnotation])});
    }
    return operations;
}

} // namespace

void addSources(const std::vector<Project>& sources, Document& document, QWidget* window) {
    if (!document.isOpen()) return;
    Project joined = document.project();
    std::vector<Operation> operations;
    for (const Project& source : sources) {
        joined = withDatasets(std::move(joined), source.datasets);
        std::ranges::move(operationsWithin(joined, source), std::back_inserter(operations));
    }
    try {
        const std::filesystem::path& file = document.projectFile();
        if (!operations.empty())
            takeOverOperations(file.empty() ? journalToWrite(joined.source) : journalOfProject(file), operations);
        auto datasets = std::span<const DatasetSpec>(joined.datasets).subspan(document.project().datasets.size());
        for (const Project& source : sources) {
            if (!columnsIn(scoreFolderOf(source.source)).empty())
                takeOverScores(source, datasets.first(source.datasets.size()), scoreFolderToWrite(document.file()));
            datasets = datasets.subspan(source.datasets.size());
        }
    } catch (const std::exception& error) {
        return showEditFailure(toQString(error.what()), window);
    }
    document.edit(Document::tr("add dataset"), std::move(joined));
}

} // namespace tilewright
