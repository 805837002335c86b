#include "app/window/edit_requests.h"

#include "app/window/document.h"
#include "engine/data/edits/operations.h"
#include "engine/project/edit_journal.h"
#include "widgets/edits/edit_request.h"
#include "widgets/job_progress.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/selection.h"
#include "widgets/warning_box.h"

#include <QBoxLayout>
#include <QDialog>
#include <QLabel>

#include <algorithm>

namespace tilewright {
namespace {

constexpr std::size_t kMostRowsAtOnce{2000};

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
        showEditFailure(toQString(error.what()), window);
    }
}

void recordInBackground(const EditRequest& request, Document& document, QWidget* window) {
    std::filesystem::path journal;
    try {
        journal = document.journalToWrite();
    } catch (const std::exception& error) {
        return showEditFailure(toQString(error.what()), window);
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
        showEditFailure(why, window);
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

} // namespace

void showEditFailure(const QString& why, QWidget* window) {
    warn(window, Document::tr("Edit"), Document::tr("The edit was not made.\n\n%1").arg(why));
}

void serveEditRequests(Selection& selection, Document& document, QWidget* window) {
    QObject::connect(&document, &Document::editFailed, window,
                     [window](const QString& why) { showEditFailure(why, window); });
    QObject::connect(&selection, &Selection::editRequested, window, [&document, window](const EditRequest& request) {
        if (!request.corpus || request.corpus->project().source != document.project().source) return;
        if (request.rows.size() > kMostRowsAtOnce)
            recordInBackground(request, document, window);
        else
            record(request, document, window);
    });
}

} // namespace tilewright
