#include "app/window/row_docks.h"

#include "app/window/document.h"
#include "app/window/remedies.h"
#include "widgets/edits/edit_panel.h"
#include "widgets/samples/sample_panel.h"
#include "widgets/tiles/image_panel.h"
#include "widgets/tokens/token_panel.h"
#include "widgets/tokens/token_view.h"

#include <QDockWidget>
#include <QMenu>

namespace tilewright {

RowDocks::RowDocks(Document& document, Selection& selection) : m_document(document) {
    setWindowFlags(Qt::Widget);
    setDockNestingEnabled(true);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::South);

    auto* problems = new ProblemPanel(selection);
    auto* images = new ImagePanel(selection);
    auto* tokens = new TokenPanel(selection);
    m_samples = addPanel("samples", tr("Samples"), tr("Ctrl+1"), new SamplePanel(selection));
    m_problems = addPanel("problems", tr("Problems"), tr("Ctrl+2"), problems);
    m_images = addPanel("images", tr("Image and Tiles"), tr("Ctrl+3"), images);
    m_tokens = addPanel("tokens", tr("Tokens"), tr("Ctrl+4"), tokens);
    m_editor = addPanel("editor", tr("Edit"), tr("Ctrl+E"), new EditPanel(selection));
    m_samples->setFeatures(QDockWidget::DockWidgetMovable); // so that the page is never empty

    connect(&images->tileView(), &TileView::tilePointedAt, &tokens->tokenView(), &TokenView::lightTile);
    connect(&tokens->tokenView(), &TokenView::tilePointedAt, &images->tileView(), &TileView::lightTile);
    connect(problems, &ProblemPanel::attentionNeeded, m_problems, &QWidget::raise);
    connect(problems, &ProblemPanel::remedyRequested, this,
            [this](ProblemPanel::Remedy remedy, const QList<int>& datasets) {
                offerRemedy(remedy, datasets, m_document, window());
            });
    connect(&selection, &Selection::turnEditorRequested, this, [this] {
        if (!isVisible()) return;
        m_editor->show();
        m_editor->raise();
    });
}

QDockWidget* RowDocks::addPanel(const char* name, const QString& title, const QKeySequence& keys, CorpusPanel* panel) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(name);
    dock->setWidget(panel);
    connect(panel, &QWidget::windowTitleChanged, dock, &QWidget::setWindowTitle);
    connect(&m_document, &Document::shownCorpusChanged, panel,
            [this, panel] { panel->setCorpus(m_document.shownCorpus()); });
    auto* action = new QAction(title, this);
    action->setShortcut(keys);
    connect(action, &QAction::triggered, this, [this, dock] { bringForward(*dock); });
    m_panelActions << action;
    return dock;
}

void RowDocks::bringForward(QDockWidget& dock) {
    Q_EMIT wanted();
    dock.show();
    dock.raise();
    dock.widget()->setFocus(Qt::ShortcutFocusReason);
}

void RowDocks::addPanelActions(QMenu& menu) {
    menu.addActions(m_panelActions);
    QMenu* views = menu.addMenu(tr("Tile Views"));
    views->addActions(m_images->widget()->actions());
    connect(views, &QMenu::triggered, this, [this] { bringForward(*m_images); });
}

void RowDocks::resetLayout() {
    for (QDockWidget* dock : {m_samples, m_problems, m_images, m_tokens, m_editor}) {
        dock->setFloating(false);
        removeDockWidget(dock);
        dock->show();
    }
    addDockWidget(Qt::LeftDockWidgetArea, m_samples);
    splitDockWidget(m_samples, m_images, Qt::Horizontal);
    splitDockWidget(m_images, m_tokens, Qt::Vertical);
    tabifyDockWidget(m_samples, m_problems);
    tabifyDockWidget(m_tokens, m_editor);
    m_samples->raise();
    m_tokens->raise();
    // Qt scales these to the room that there is.
    resizeDocks({m_samples, m_images}, {1120, 880}, Qt::Horizontal);
    resizeDocks({m_images, m_tokens}, {1000, 1000}, Qt::Vertical);
}

} // namespace tilewright
