#include "app/window/jobs/run_project.h"

#include "app/window/document.h"
#include "engine/data/hash.h"
#include "engine/project/edit_journal.h"
#include "engine/project/journal_place.h"
#include "engine/project/setting_list.h"
#include "engine/project/steering.h"
#include "widgets/selection.h"

#include <algorithm>
#include <map>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

bool hasDataset(const Project& project, const DatasetMark& mark) {
    return std::ranges::any_of(project.datasets, [&mark](const DatasetSpec& dataset) {
        return dataset.name == mark.name || hashOf(dataset.settings[setting::kAnnotation]) == mark.file;
    });
}

std::set<std::int64_t> droppedOf(std::span<const StepRow> rows, const SharedEdits& edits) {
    std::map<RowKey, bool> isDropped;
    for (const StepRow& row : rows)
        if (row.label) isDropped[row.label->key] = false;
    for (const Edits::Entry& entry : edits ? std::span(edits->entries) : std::span<const Edits::Entry>()) {
        const auto* review = std::get_if<change::Review>(&entry.operation->change);
        if (entry.isUndone || review == nullptr) continue;
        for (const NamedRow& named : entry.operation->rows)
            if (const auto found = isDropped.find(named.key); found != isDropped.end())
                found->second = review->verdict == Verdict::Dropped;
    }
    std::set<std::int64_t> dropped;
    for (const StepRow& row : rows)
        if (row.label && isDropped[row.label->key]) dropped.insert(row.row());
    return dropped;
}

} // namespace

RunProject::RunProject(Document& document, Selection& selection) : m_document(document), m_selection(selection) {
    connect(&document, &Document::projectChanged, this, &RunProject::noticeProject);
    connect(&document, &Document::saved, this, &RunProject::noticeProject);
    connect(&document, &Document::stateChanged, this, &RunProject::selectWanted);
    for (const BackgroundJob* job : {&m_scanning, &m_finding})
        connect(job, &BackgroundJob::failed, this, &RunProject::failed);
}

void RunProject::noticeProject() {
    const fs::path& source = m_document.project().source;
    const RunFolder run{source.parent_path()};
    m_isFrozen = m_document.projectFile().empty() && source == run.projectFile() && run.exists();
    m_file = m_document.file();
    if (!m_isFrozen) return;
    try {
        m_file = originOf(run);
        if (!fs::exists(m_file)) m_file.clear();
    } catch (const std::exception&) { // the run can be explained without it
        m_file.clear();
    }
}

bool RunProject::hasEdits() const {
    if (!m_isFrozen) return m_document.project().edits && !m_document.project().edits->entries.empty();
    return !m_file.empty() && (fs::exists(journalOfProject(m_file)) || fs::exists(journalOfSource(m_file)));
}

std::size_t RunProject::review(std::span<const StepRow> rows, std::span<const DatasetMark> datasets,
                               change::Review review) {
    if (file().empty()) return 0;
    const Project project = m_isFrozen ? openProject(file()) : m_document.project();
    std::map<std::int64_t, NamedRow> named; // a step may have a row twice
    for (const StepRow& row : rows)
        if (row.label && hasDataset(project, datasets[row.label->dataset]))
            named[row.row()] = {row.label->key, row.label->dataset, static_cast<std::uint32_t>(row.label->line)};
    if (named.empty()) return 0;
    Operation operation{.change = std::move(review), .datasets = {datasets.begin(), datasets.end()}};
    for (const auto& [number, row] : named) operation.rows.push_back(row);
    if (m_isFrozen) {
        std::ignore = addToJournal(journalToWrite(project.source), project.edits, std::move(operation));
    } else {
        m_document.record(std::move(operation));
    }
    return named.size();
}

void RunProject::findDropped(std::vector<StepRow> rows, std::function<void(std::set<std::int64_t>)> present) {
    m_scanning.start(
        [rows = std::move(rows), origin = m_isFrozen ? file() : fs::path(), edits = m_document.project().edits](
            const Job&) { return droppedOf(rows, origin.empty() ? edits : openProject(origin).edits); },
        std::move(present));
}

void RunProject::select(const StepRow& row, std::vector<DatasetMark> datasets) {
    if (m_isFrozen) {
        Q_EMIT openRequested(file());
        if (m_isFrozen) return; // the user kept what is open
    }
    m_wanted.emplace(row.label.value(), std::move(datasets));
    selectWanted();
}

void RunProject::selectWanted() {
    if (!m_wanted || m_document.state() == Document::State::Loading) return;
    auto wanted = *std::exchange(m_wanted, std::nullopt);
    if (m_document.state() != Document::State::Ready) {
        Q_EMIT failed(tr("The project has not loaded. The Rows page says why."));
        return;
    }
    m_finding.start(
        [corpus = m_document.corpus(), wanted = std::move(wanted)](const Job&) {
            const int dataset = corpus->findDatasets(wanted.second).at(wanted.first.dataset);
            return dataset < 0 ? std::nullopt : corpus->findRow(dataset, wanted.first.key);
        },
        [this](std::optional<std::int64_t> row) {
            if (row) m_selection.setRow(row);
            Q_EMIT row ? selected() : failed(tr("The open project does not have this row."));
        });
}

} // namespace tilewright
