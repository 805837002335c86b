#include "app/window/edit_requests.h"

#include "app/window/document.h"
#include "engine/data/edits/operations.h"
#include "engine/data/hash.h"
#include "engine/project/edit_journal.h"
#include "engine/project/journal_place.h"
#include "engine/project/setting_list.h"
#include "engine/scores/column_writer.h"
#include "engine/scores/score_column.h"
#include "engine/scores/stored_column.h"
#include "widgets/edits/edit_request.h"
#include "widgets/job_progress.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/selection.h"
#include "widgets/settings/project_edits.h"
#include "widgets/warning_box.h"

#include <QBoxLayout>
#include <QDialog>
#include <QLabel>

#include <algorithm>
#include <ranges>

namespace tilewright {
namespace {

constexpr std::size_t kMostRowsAtOnce{2000};

void showFailure(const QString& why, QWidget* window) {
    warn(window, Document::tr("Edit"), Document::tr("The edit was not made.\n\n%1").arg(why));
}

/// Whether an edit that the request's corpus lacks could change what the request does.
bool dependsOnNewer(const EditRequest& request, const SharedEdits& edits) {
    const SharedEdits& known = request.corpus->project().edits;
    if (known == edits) return false;
    const bool isMark =
        std::holds_alternative<change::Review>(request.change) || std::holds_alternative<change::Tag>(request.change);
    const std::size_t knownCount = known ? known->entries.size() : 0;
    if (!isMark || request.rows.size() != 1 || !edits || edits->entries.size() < knownCount) return true;
    const RowKey key = request.corpus->keyOf(request.rows.front());
    for (std::size_t place = 0; place < edits->entries.size(); ++place) {
        const Edits::Entry& entry = edits->entries[place];
        const bool isKnown = place < knownCount && known->entries[place].operation == entry.operation &&
                             known->entries[place].isUndone == entry.isUndone;
        if (!isKnown && std::ranges::count(entry.operation->rows, key, &NamedRow::key) > 0) return true;
    }
    return false;
}

/// A quick hand is ahead of the panels, whose corpus then lacks the last edits.
Operation operationOf(EditRequest request, const std::shared_ptr<const Edits>& edits, const Job& job) {
    std::ranges::sort(request.rows);
    request.rows.erase(std::ranges::unique(request.rows).begin(), request.rows.end());
    if (dependsOnNewer(request, edits)) {
        Project project = request.corpus->project();
        project.edits = edits;
        request.corpus = request.corpus->replanned(project, job);
    }
    return operationOn(*request.corpus, request.rows, std::move(request.change), job);
}

QString outcomeOf(const Operation& operation) {
    return operation.rows.empty() ? Document::tr("That changes no row.")
                                  : Document::tr("Saved: %1").arg(toQString(describe(operation)));
}

void record(const EditRequest& request, Document& document, QWidget* window) {
    try {
        Operation operation = operationOf(request, document.project().edits, {});
        const QString outcome = outcomeOf(operation);
        document.record(std::move(operation));
        showStatusTip(window, outcome);
    } catch (const std::exception& error) {
        showFailure(toQString(error.what()), window);
    }
}

void recordInBackground(const EditRequest& request, Document& document, QWidget* window) {
    std::filesystem::path journal;
    try {
        journal = document.journalToWrite();
    } catch (const std::exception& error) {
        return showFailure(toQString(error.what()), window);
    }
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(Document::tr("Edit"));
    auto* job = new BackgroundJob(dialog);
    auto* progress = new JobProgress(*job, Document::tr("Editing"));
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(plainLabel(Document::tr("Going through %1 rows…").arg(countText(std::ssize(request.rows)))));
    column->addWidget(progress);
    QObject::connect(progress, &JobProgress::stopRequested, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::rejected, job, &BackgroundJob::cancel);
    QObject::connect(job, &BackgroundJob::failed, dialog, [dialog, window](const QString& why) {
        dialog->accept();
        showFailure(why, window);
    });
    const SharedEdits known = document.project().edits;
    job->start(
        [request, known, journal](const Job& own) {
            Operation operation = operationOf(request, known, own);
            if (own.stop.stop_requested()) throw Cancelled();
            const QString outcome = outcomeOf(operation);
            return std::pair(outcome,
                             operation.rows.empty() ? known : addToJournal(journal, known, std::move(operation)));
        },
        [=, &document](const std::pair<QString, SharedEdits>& done) {
            dialog->accept();
            document.takeEdits(known, done.second);
            showStatusTip(window, done.first);
        });
    dialog->open();
}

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
                takeOverScores(source, datasets.first(source.datasets.size()),
                               scoreFolderToWrite(file.empty() ? joined.source : file));
            datasets = datasets.subspan(source.datasets.size());
        }
    } catch (const std::exception& error) {
        return showFailure(toQString(error.what()), window);
    }
    document.edit(Document::tr("add dataset"), std::move(joined));
}

void serveEditRequests(Selection& selection, Document& document, QWidget* window) {
    QObject::connect(&document, &Document::editFailed, window,
                     [window](const QString& why) { showFailure(why, window); });
    QObject::connect(&selection, &Selection::editRequested, window, [&document, window](const EditRequest& request) {
        if (!request.corpus || request.corpus->project().source != document.project().source) return;
        if (request.rows.size() > kMostRowsAtOnce)
            recordInBackground(request, document, window);
        else
            record(request, document, window);
    });
}

} // namespace tilewright
