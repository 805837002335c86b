#include "app/window/main_window.h"

#include "app/window/appearance.h"
#include "app/window/edit_requests.h"
#include "app/window/import_dialog.h"
#include "app/window/jobs/job_panels.h"
#include "app/window/remedies.h"
#include "app/window/start_page.h"
#include "app/window/workspace.h"
#include "widgets/job_progress.h"
#include "widgets/mixture/bundle_dialog.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"

#include <QApplication>
#include <QCloseEvent>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

int ask(QWidget* parent, const QString& text, QMessageBox::StandardButtons buttons) {
    QMessageBox box(QMessageBox::Warning, QApplication::applicationName(), text, buttons, parent);
    box.setTextFormat(Qt::PlainText);
    return box.exec();
}

std::vector<fs::path> droppedPaths(const QDropEvent& event) {
    std::vector<fs::path> paths;
    for (const QUrl& url : event.mimeData()->urls())
        if (url.isLocalFile()) paths.push_back(toPath(url.toLocalFile()));
    return paths;
}

} // namespace

MainWindow::MainWindow()
    : m_jobs(new JobPanels(m_document, m_selection, this)),
      m_workspace(new Workspace(m_document, m_selection, *m_jobs)), m_pages(new QStackedWidget) {
    setWindowIcon(applicationIcon(256));
    setAcceptDrops(true);
    setCentralWidget(m_pages);
    addFileMenuAndStartPage();
    addEditMenu();
    m_jobs->fillRunMenu(*menuBar()->addMenu(tr("&Run")));
    addViewMenu();
    addStatusBar();
    m_pages->addWidget(m_workspace);

    connect(m_jobs, &JobPanels::openRequested, this, &MainWindow::open);
    connect(&m_document, &Document::runOpened, m_jobs, &JobPanels::openRun);
    connect(m_workspace, &Workspace::openRequested, this, &MainWindow::chooseAndOpen);
    connect(m_workspace, &Workspace::wanted, this, [this] { m_pages->setCurrentWidget(m_workspace); });
    connect(&m_document, &Document::shownCorpusChanged, this, &MainWindow::keepSelection);
    connect(&m_document, &Document::projectChanged, this, [this] {
        if (m_document.isOpen() && !m_toAdd.empty()) m_workspace->addDatasets(std::exchange(m_toAdd, {}));
    });
    connect(&m_document, &Document::projectChanged, this, &MainWindow::showTitle);
    connect(&m_document, &Document::saved, this, &MainWindow::showTitle);
    serveEditRequests(m_selection, m_document, this);
    showTitle();

    const QSettings settings;
    if (!restoreGeometry(settings.value("window/geometry").toByteArray()))
        resize(screen()->availableSize().boundedTo({1600, 950}));
    m_workspace->restoreLayout(settings);
}

MainWindow::~MainWindow() {
    // Children refer to the document and the selection, which as members would go before them.
    m_document.undoStack().disconnect();
    m_document.disconnect();
    delete m_jobs;
    delete m_pages;
}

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
    menu->addAction(tr("Open a R&emote Run…"), m_jobs, &JobPanels::chooseRemoteRun)
        ->setStatusTip(tr("Follow and steer a run on another machine, through your own ssh."));
    menu->addAction(tr("Open a &Tokenizer…"), tr("Ctrl+T"), m_workspace, &Workspace::chooseTokenizer)
        ->setStatusTip(tr("Try the tokenizer of any folder, and add tokens to it. It needs no project."));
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
    m_pages->addWidget(new StartPage(demo, {{openFile, openFolder, importPictures}, {openRun, assemble}}));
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
    const auto enable = [=, this] {
        for (QAction* action : {goToRow, mapFields}) action->setEnabled(m_selection.row() && m_document.corpus());
    };
    connect(&m_document, &Document::corpusChanged, this, enable);
    enable();
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    menu->addActions(m_workspace->panelActions());
    menu->addSeparator();
    QAction* dark = menu->addAction(tr("&Dark Colours"), this, [](bool checked) {
        useDarkColours(checked);
        QSettings().setValue("window/dark", checked);
    });
    dark->setCheckable(true);
    dark->setChecked(QSettings().value("window/dark").toBool());
    useDarkColours(dark->isChecked());
    menu->addAction(tr("&Reset Layout"), m_workspace, &Workspace::resetLayout);

    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Tilewright"), this, [this] {
        QMessageBox::about(this, tr("About Tilewright"),
                           tr("Tilewright %1\nA workbench for training vision-language models the InternVL 2.5 way.")
                               .arg(QApplication::applicationVersion()));
    });
}

void MainWindow::addStatusBar() {
    auto* loading = new JobProgress(m_document.loading(), tr("Reading"));
    auto* verifying = new JobProgress(m_document.verifying(), tr("Checking the images"));
    connect(loading, &JobProgress::stopRequested, &m_document, &Document::cancel);
    connect(verifying, &JobProgress::stopRequested, &m_document.verifying(), &BackgroundJob::cancel);
    statusBar()->addPermanentWidget(loading);
    statusBar()->addPermanentWidget(verifying);
    statusBar()->setFixedHeight(loading->sizeHint().height() + 4); // the panels stay put when a bar appears
}

void MainWindow::chooseAndOpen() {
    const QString file = QFileDialog::getOpenFileName(
        this, tr("Open Data"), pathText(m_document.project().source.parent_path()),
        tr("Projects, meta files and datasets (*.json *.jsonl *.ndjson *.csv *.tsv *.parquet *.txt);;All files (*)"));
    if (!file.isEmpty()) open(toPath(file));
}

void MainWindow::open(const fs::path& path) {
    openAll({path});
}

void MainWindow::openRemote(const RunAddress& run) {
    m_jobs->openRemoteRun(run);
}

void MainWindow::openAll(const std::vector<fs::path>& paths) {
    if (!mayDropChanges()) return;
    m_toAdd.assign(paths.begin() + 1, paths.end());
    m_workspace->showPage(Workspace::Page::Data);
    m_document.open(paths.front());
}

void MainWindow::openOrAdd(const std::vector<fs::path>& paths) {
    if (m_document.isOpen()) {
        const QString what = paths.size() == 1 ? pathText(paths.front()) : tr("these %1 sources").arg(paths.size());
        QMessageBox box(QMessageBox::Question, QApplication::applicationName(),
                        tr("Add %1 to the open project?").arg(what), QMessageBox::Cancel, this);
        box.setTextFormat(Qt::PlainText);
        const QPushButton* add = box.addButton(tr("Add to the Project"), QMessageBox::AcceptRole);
        const QPushButton* instead = box.addButton(tr("Open Instead"), QMessageBox::AcceptRole);
        box.exec();
        if (box.clickedButton() == add) m_workspace->addDatasets(paths);
        if (box.clickedButton() != instead) return;
    }
    openAll(paths);
}

void MainWindow::importPictures() {
    auto* dialog = new ImportDialog(m_document.project(), this);
    connect(dialog, &ImportDialog::imported, this, [this](const ImportReport& report, bool joinsProject) {
        if (joinsProject) {
            m_workspace->addDatasets({report.project});
        } else {
            open(report.project);
        }
        QString outcome = tr("Imported %1 into %2")
                              .arg(countText(report.rows, tr("%1 row"), tr("%1 rows")), pathText(report.project));
        if (!report.leftovers.empty())
            outcome += tr("; %1 lists %2 unmatched")
                           .arg(pathText(report.leftoverList.filename()), countText(std::ssize(report.leftovers)));
        statusBar()->showMessage(outcome);
    });
    dialog->open();
}

bool MainWindow::save() {
    return m_document.projectFile().empty() ? saveAs() : saveTo(m_document.projectFile());
}

bool MainWindow::saveAs() {
    const fs::path& current = m_document.projectFile();
    QFileDialog dialog(this, tr("Save Project As"), {}, tr("Projects (*.json)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QStringLiteral("json"));
    dialog.selectFile(pathText(current.empty() ? m_document.project().source.parent_path() / "project.json" : current));
    return dialog.exec() == QDialog::Accepted && saveTo(toPath(dialog.selectedFiles().first()));
}

bool MainWindow::saveTo(const fs::path& file) {
    finishTyping();
    try {
        m_document.save(file);
    } catch (const std::exception& error) {
        ask(this, tr("The project was not saved.\n\n%1").arg(toQString(error.what())), QMessageBox::Ok);
        return false;
    }
    statusBar()->showMessage(tr("Saved %1").arg(pathText(file)));
    return true;
}

bool MainWindow::mayDropChanges() {
    finishTyping();
    if (!m_document.isModified()) return true;
    const int answer = ask(this, tr("The project has changes that are not saved."),
                           QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void MainWindow::keepSelection() {
    const auto before = std::exchange(m_shown, m_document.shownCorpus());
    const std::int64_t rows = m_shown ? m_shown->rowCount() : 0;
    std::optional<std::int64_t> row = m_selection.row();
    if (rows > 0 && row && before && before->isHead() && *row < before->rowCount() &&
        before->project() == m_shown->project()) {
        const int dataset = before->summary(*row).dataset;
        *row += m_shown->rowsOf(dataset).begin - before->rowsOf(dataset).begin;
    }
    if (row.value_or(rows) >= rows) row = 0;
    m_selection.setRow(rows == 0 ? std::nullopt : row);
}

void MainWindow::showTitle() {
    const fs::path& file = m_document.projectFile().empty() ? m_document.project().source : m_document.projectFile();
    const QString name = pathText(file.parent_path().filename() / file.filename());
    setWindowTitle(name.isEmpty() ? QStringLiteral("Tilewright[*]") : name + QStringLiteral("[*] – Tilewright"));
    setWindowModified(m_document.isModified());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(mayDropChanges());
    if (!event->isAccepted()) return;
    m_document.cancel();
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    m_workspace->saveLayout(settings);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setDropAction(Qt::CopyAction); // never a move, after which the source would delete the file
    event->setAccepted(!droppedPaths(*event).empty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    // Opening may ask a question, and the program that was dragged from waits until this returns.
    QTimer::singleShot(0, this, [this, paths = droppedPaths(*event)] { openOrAdd(paths); });
}

} // namespace tilewright
