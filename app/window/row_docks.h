#pragma once

#include <QMainWindow>

namespace tilewright {

class CorpusPanel;
class Document;
class Selection;

/// The Rows page: the panels that follow the selected row, which can be docked anywhere.
class RowDocks : public QMainWindow {
    Q_OBJECT
public:
    RowDocks(Document& document, Selection& selection);

    /// An action per panel, which brings it forward and gives it the keyboard.
    void addPanelActions(QMenu& menu);
    void resetLayout();

Q_SIGNALS:
    /// The page has to be on show.
    void wanted();

private:
    QDockWidget* addPanel(const char* name, const QString& title, const QKeySequence& keys, CorpusPanel* panel);
    void bringForward(QDockWidget& dock);

    Document& m_document;
    QList<QAction*> m_panelActions;
    QDockWidget* m_samples = nullptr;
    QDockWidget* m_problems = nullptr;
    QDockWidget* m_images = nullptr;
    QDockWidget* m_tokens = nullptr;
    QDockWidget* m_editor = nullptr;
};

} // namespace tilewright
