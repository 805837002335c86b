#include "app/window/main_window.h"

#include "app/window/appearance.h"
#include "app/window/edit_requests.h"
#include "app/window/help.h"
#include "app/window/import_dialog.h"
#include "app/window/jobs/job_panels.h"
#include "app/window/project_draft.h"
#include "app/window/recent_paths.h"
#include "app/window/theme.h"
#include "app/window/workspace.h"
#include "engine/project/run_folder.h"
#include "engine/remote/run_address.h"
#include "widgets/job_progress.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"

#include <QApplication>
#include <QCloseEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QProcess>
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
    applyTheme();
    setWindowIcon(applicationIcon(256));
    setAcceptDrops(true);
    setCentralWidget(m_pages);
    addFileMenuAndStartPage();
    addEditMenu();
    m_jobs->fillRunMenu(*menuBar()->addMenu(tr("&Run")));
    addViewMenu();
    addHelpMenu(*this);
    addStatusBar();
    m_pages->addWidget(m_workspace);
    m_workspace->addBanner(new ProjectDraft(m_document));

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
    for (const auto signal : {&Document::projectChanged, &Document::saved})
        connect(&m_document, signal, this, &MainWindow::noteAsRecent);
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
    const QStringList files = QFileDialog::getOpenFileNames(
        this, tr("Open Data"), pathText(m_document.project().source.parent_path()),
        tr("Projects, meta files and datasets (*.json *.jsonl *.ndjson *.csv *.tsv *.parquet *.txt);;All files (*)"));
    std::vector<fs::path> paths;
    for (const QString& file : files) paths.push_back(toPath(file));
    if (!paths.empty()) openAll(paths);
}

void MainWindow::open(const fs::path& path) {
    openAll({path});
}

void MainWindow::openRecent(const fs::path& path) {
    if (m_document.isOpen() && path == m_document.file()) return m_pages->setCurrentWidget(m_workspace);
    if (!isRemoteEntry(pathText(path))) return open(path);
    try {
        openRemote(parseRunAddress(path.native()));
    } catch (const std::exception& error) {
        ask(this, toQString(error.what()), QMessageBox::Ok);
    }
}

void MainWindow::noteAsRecent() {
    const fs::path& file = m_document.file();
    if (std::exchange(m_noted, file) == file || file.empty()) return;
    if (!RunFolder{file.parent_path()}.exists()) addRecentPath(Recent::Projects, file); // a run has its own list
}

void MainWindow::offerRestart() {
    const int answer = ask(this, tr("This applies from the next start. Start again now? Runs go on meanwhile."),
                           QMessageBox::Yes | QMessageBox::No);
    if (answer != QMessageBox::Yes || !close()) return;
    QProcess::startDetached(QApplication::applicationFilePath(),
                            m_document.isOpen() ? QStringList{pathText(m_document.file())} : QStringList());
}

void MainWindow::openRemote(const RunAddress& run) {
    m_jobs->openRemoteRun(run);
}

void MainWindow::openAll(const std::vector<fs::path>& paths) {
    if (!mayDropChanges()) return;
    m_toAdd.assign(paths.begin() + 1, paths.end());
    m_workspace->showPage(Workspace::Page::Rows);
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
    const fs::path& file = m_document.file();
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
