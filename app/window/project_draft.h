#pragma once

#include "widgets/draft.h"

#include <QWidget>

class QLabel;

namespace tilewright {

class Document;

/// Mirrors the document's unsaved changes. If a crash left some behind, it brings them back when their project is
/// opened again, as one undoable step, and shows itself to say so.
class ProjectDraft : public QWidget {
    Q_OBJECT
public:
    explicit ProjectDraft(Document& document);
    /// A window that ends in order has asked about its changes.
    ~ProjectDraft() override;
    Q_DISABLE_COPY_MOVE(ProjectDraft)

    [[nodiscard]] static bool awaits(const std::filesystem::path& project);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void follow();
    void recover();

    Document& m_document;
    Draft m_draft;
    QString m_subject;
    bool m_showsFailure = false;
    QLabel* m_message;
};

} // namespace tilewright
