// The members of Document that keep its journal and its undo stack in step.

#include "app/window/document.h"

#include "engine/data/problem.h"
#include "engine/project/edit_journal.h"
#include "engine/project/journal_place.h"
#include "widgets/plain_text.h"

#include <ranges>

namespace tilewright {
namespace {

constexpr std::size_t kLongestDescription = 60;

}

/// Its operation is in the journal before it is pushed.
class Document::Journalled : public QUndoCommand {
public:
    Journalled(const Operation& operation, Document& document)
        : QUndoCommand(toQString(excerpt(describe(operation), kLongestDescription)).simplified()),
          m_document(&document), m_id(operation.id) {}
    ~Journalled() override { m_document->m_stacked.erase(m_id); }
    Q_DISABLE_COPY_MOVE(Journalled)

    void redo() override { setUndone(false); }
    void undo() override { setUndone(true); }

private:
    void setUndone(bool isUndone) {
        Document& document = *m_document;
        if (document.m_isRetracing) return;
        try {
            document.setEdits(
                tilewright::setUndone(document.journalToWrite(), document.m_project.edits, m_id, isUndone));
        } catch (const std::exception& error) {
            Q_EMIT document.editFailed(toQString(error.what()));
        }
    }

    Document* m_document;
    std::uint64_t m_id;
};

std::filesystem::path Document::journalToWrite() const {
    return m_projectFile.empty() ? tilewright::journalToWrite(m_project.source) : m_journal;
}

void Document::record(Operation operation) {
    if (operation.rows.empty()) return;
    setEdits(addToJournal(journalToWrite(), m_project.edits, std::move(operation)));
    retraceEdits();
}

void Document::setEdits(std::shared_ptr<const Edits> edits) {
    if (edits == m_project.edits) return;
    m_project.edits = std::move(edits);
    followProject();
}

void Document::retraceEdits() {
    if (!m_project.edits) return;
    const Edits& edits = *m_project.edits;
    m_isRetracing = true;
    const auto push = [this](const Edits::Entry& entry) {
        if (m_stacked.insert(entry.operation->id).second) m_undoStack.push(new Journalled(*entry.operation, *this));
    };
    const bool isOpening = m_undoStack.count() == 0;
    for (const Edits::Entry& entry : edits.entries)
        if (!entry.isUndone) push(entry);
    if (isOpening) {
        const int done = m_undoStack.count();
        for (const std::size_t place : std::views::reverse(edits.redoable)) push(edits.entries[place]);
        m_undoStack.setIndex(done);
    }
    m_isRetracing = false;
}

void Document::takeEdits(const SharedEdits& known, SharedEdits edits) {
    if (known != m_project.edits) return; // followJournal() will find what is missing
    setEdits(std::move(edits));
    retraceEdits();
}

void Document::followJournal() {
    if (m_state != State::Ready || m_following.isRunning()) return;
    m_following.start(
        [journal = m_journal, known = m_project.edits](const Job&) { return readJournal(journal, known); },
        [this, known = m_project.edits](SharedEdits edits) { takeEdits(known, std::move(edits)); });
}

} // namespace tilewright
