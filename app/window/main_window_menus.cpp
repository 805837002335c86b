// The members of MainWindow that make its menus.

#include "app/window/main_window.h"

#include "app/window/jobs/job_panels.h"
#include "app/window/remedies.h"
#include "app/window/start_page.h"
#include "app/window/theme.h"
#include "app/window/workspace.h"
#include "widgets/mixture/bundle_dialog.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMenuBar>
#include <QStackedWidget>

namespace tilewright {

void MainWindow::addFileMenuAndStartPage() {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    QAction* openFile = menu->addAction(tr("&Open Data…"), QKeySequence::Open, this, &MainWindow::chooseAndOpen);
    openFile->setStatusTip(tr("A project, an InternVL meta file, or a dataset in JSON, CSV or Parquet."));
    QAction* openFolder = menu->addAction(tr("Open a &Folder…"), this, [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, tr("Open a Folder"));
        if (!folder.isEmpty()) open(toPath(folder));
    });
    openFolder->setStatusTip(tr("Pictures with a caption each, or a dataset as the hub ships it."));
    QAction* importPictures = menu->addAction(tr("&Import…"), tr("Ctrl+I"), this, &MainWindow::importPictures);
    importPictures->setStatusTip(tr("Join pictures or PDFs to their labels, with one prompt."));
    QAction* openRun = menu->addAction(tr("Open a &Run…"), tr("Ctrl+Shift+O"), this, [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, tr("Open a Run Folder"));
        if (!folder.isEmpty()) open(toPath(folder));
    });
    openRun->setStatusTip(tr("Follow a training run, or use the model that it made."));
    menu->addAction(tr("Ope&n a Remote Run…"), m_jobs, &JobPanels::chooseRemoteRun)
        ->setStatusTip(tr("Follow and steer a run on another machine, through your own ssh."));
    QAction* openTokenizer =
        menu->addAction(tr("Open a &Tokenizer…"), tr("Ctrl+T"), m_workspace, &Workspace::chooseTokenizer);
    openTokenizer->setStatusTip(tr("Try the tokenizer of any folder, and add tokens to it. It needs no project."));
    QMenu* recent = menu->addMenu(tr("Open Re&cent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(*recent); });
    menu->addSeparator();
    const QList<QAction*> ofProject{
        menu->addAction(tr("Re&load the Data"), tr("F5"), &m_document, &Document::reload),
        menu->addSeparator(),
        menu->addAction(tr("&Save Project"), QKeySequence::Save, this, &MainWindow::save),
        menu->addAction(tr("Save Project &As…"), tr("Ctrl+Shift+S"), this, &MainWindow::saveAs),
        menu->addAction(tr("&Export Data…"), tr("Ctrl+Shift+E"), m_workspace, &Workspace::exportData),
        menu->addAction(tr("&Bundle…"), tr("Ctrl+Shift+B"), this,
                        [this] {
                            finishTyping();
                            showBundleDialog([this] { return m_document.project(); }, this);
                        }),
    };
    const auto enable = [this, ofProject] {
        for (QAction* action : ofProject) action->setEnabled(m_document.isOpen());
    };
    connect(&m_document, &Document::projectChanged, this, enable);
    enable();
    menu->addSeparator();
    QAction* demo = menu->addAction(tr("Try the &Demo"), m_jobs, &JobPanels::startDemo);
    demo->setStatusTip(tr("A small model learns to answer questions about generated pictures, in all three stages. It "
                          "takes a few minutes, and needs no download and no GPU."));
    QAction* assemble = menu->addAction(tr("Assemble a &Model…"), m_jobs, &JobPanels::assembleModel);
    assemble->setStatusTip(tr("Join a pretrained vision encoder to a language model."));
    menu->addSeparator();
    menu->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);
    auto* start = new StartPage(demo, {importPictures, openFile, openFolder, openRun, assemble, openTokenizer});
    connect(start, &StartPage::openRequested, this, &MainWindow::openRecent);
    m_pages->addWidget(start);
}

void MainWindow::addEditMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    QAction* undo = m_document.undoStack().createUndoAction(this, tr("&Undo"));
    undo->setShortcuts(QKeySequence::Undo);
    QAction* redo = m_document.undoStack().createRedoAction(this, tr("&Redo"));
    redo->setShortcuts(QKeySequence::Redo);
    menu->addActions({undo, redo});
    menu->addSeparator();
    QAction* goToRow = menu->addAction(tr("&Go to Row…"), tr("Ctrl+G"), this, [this] {
        bool accepted = false;
        const int row = QInputDialog::getInt(this, tr("Go to Row"), tr("Row, counted from 0:"),
                                             static_cast<int>(m_selection.row().value_or(0)), 0,
                                             static_cast<int>(m_document.corpus()->rowCount()) - 1, 1, &accepted);
        if (accepted) m_selection.setRow(row);
    });
    QAction* mapFields = menu->addAction(tr("&Map Fields…"), this, [this] {
        const int dataset = m_document.corpus()->summary(m_selection.row().value_or(0)).dataset;
        offerRemedy(ProblemPanel::Remedy::MapFields, {dataset}, m_document, this);
    });
    mapFields->setStatusTip(tr("Say which fields of the selected row's dataset make the question and the answer."));
    menu->addAction(tr("&Find a Setting"), tr("Ctrl+,"), m_workspace, &Workspace::searchSettings);
    const auto enable = [=, this] {
        for (QAction* action : {goToRow, mapFields}) action->setEnabled(m_selection.row() && m_document.corpus());
    };
    connect(&m_document, &Document::corpusChanged, this, enable);
    enable();
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    menu->addAction(tr("Start Page"), tr("Alt+Home"), this, [this] {
        finishTyping();
        m_pages->setCurrentIndex(0);
    });
    menu->addSeparator();
    m_workspace->fillViewMenu(*menu);
    menu->addSeparator();
    addAppearanceMenus(*menu, [this] { offerRestart(); });
    menu->addAction(tr("&Reset Layout"), m_workspace, &Workspace::resetLayout);
}

void MainWindow::fillRecentMenu(QMenu& menu) {
    menu.clear();
    for (const Recent list : {Recent::Projects, Recent::Runs}) {
        for (const QString& path : recentPaths(list))
            menu.addAction(plainCaption(path), this, [this, path] { openRecent(toPath(path)); });
        menu.addSeparator();
    }
    menu.addAction(tr("Clear the List"), this, &clearRecentPaths);
}

} // namespace tilewright
