#include "app/window/project_draft.h"

#include "app/window/document.h"
#include "widgets/colours.h"
#include "widgets/plain_text.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QFileInfo>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr const char* kKind = "project";

QString subjectOf(const fs::path& project) {
    return QFileInfo(pathText(project)).canonicalFilePath();
}

} // namespace

ProjectDraft::ProjectDraft(Document& document) : m_document(document), m_draft(kKind), m_message(plainLabel()) {
    m_message->setWordWrap(true);
    auto* dismiss = new QPushButton(tr("Dismiss"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 4, 6, 4);
    row->addWidget(m_message, 1);
    row->addWidget(dismiss);
    hide();
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    // At once, since the next project may be open before a queued call arrives.
    connect(&document, &Document::projectChanged, this, [this] {
        if (!m_document.isOpen()) follow();
    });
    // Queued, since recovering changes the project.
    connect(&document, &Document::projectChanged, this, &ProjectDraft::follow, Qt::QueuedConnection);
    connect(&document, &Document::saved, this, &ProjectDraft::follow);
}

ProjectDraft::~ProjectDraft() {
    m_draft.drop();
}

bool ProjectDraft::awaits(const fs::path& project) {
    return Draft(kKind).isLeftBehind(subjectOf(project));
}

void ProjectDraft::follow() {
    const bool wasOpen = !m_subject.isEmpty();
    m_subject = m_document.isOpen() ? subjectOf(m_document.file()) : QString();
    if (!m_document.isModified()) {
        m_draft.drop();
        if (!m_showsFailure || !m_document.isOpen()) hide();
    }
    if (!wasOpen && m_document.isOpen()) recover();
    if (!m_document.isModified()) return;
    Project project = m_document.project();
    project.edits = nullptr; // they are in their journal
    m_draft.keep(m_subject, [project](const fs::path& file) { saveProject(project, file); });
}

void ProjectDraft::recover() {
    const std::optional<fs::path> file = m_draft.recoverFile(m_subject);
    m_showsFailure = false;
    if (!file) return;
    try {
        Project recovered = openProject(*file);
        recovered.source = m_document.project().source;
        recovered.warnings = m_document.project().warnings;
        m_document.edit(tr("recover the unsaved changes"), std::move(recovered));
        if (!m_document.isModified()) return m_draft.drop();
        const QDateTime kept = QFileInfo(pathText(*file)).lastModified();
        const QString text =
            QFileInfo(m_subject).lastModified() > kept
                ? tr("Unsaved changes from %1 are back, in place of what the file has gained since. Edit > Undo "
                     "returns to the file.")
                : tr("Unsaved changes from %1 are back. Save keeps them, and Edit > Undo drops them.");
        m_message->setText(text.arg(QLocale().toString(kept, QLocale::ShortFormat)));
    } catch (const std::exception& error) {
        m_draft.release();
        m_showsFailure = true;
        m_message->setText(tr("Unsaved changes could not be brought back: %1").arg(toQString(error.what())));
    }
    show();
}

void ProjectDraft::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).fillRect(rect(), tintOf(Hue::Orange, palette()));
}

} // namespace tilewright
