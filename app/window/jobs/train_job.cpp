#include "app/window/jobs/train_job.h"

#include "app/window/document.h"
#include "app/window/jobs/run_places.h"
#include "app/window/jobs/steering_dialogs.h"
#include "app/window/recent_paths.h"
#include "engine/project/setting_list.h"
#include "widgets/curves/curves_view.h"
#include "widgets/plain_text.h"
#include "widgets/run/path_field.h"

#include <QAction>
#include <QFileDialog>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

QString obstacleOf(Document::State state) {
    switch (state) {
    case Document::State::Empty: return TrainJob::tr("Open a project or the demo first.");
    case Document::State::Loading: return TrainJob::tr("The project is loading.");
    case Document::State::NeedsModel:
    case Document::State::NeedsDownload: return TrainJob::tr("The project needs a model first.");
    case Document::State::NeedsTemplate: return TrainJob::tr("The project needs a chat template first.");
    case Document::State::Failed: return TrainJob::tr("The project has not loaded.");
    case Document::State::Ready: break;
    }
    return {};
}

QString describeExclusions(const Corpus& corpus) {
    if (corpus.settings()[setting::kAcceptExcluded]) return {};
    QStringList shares;
    for (int dataset = 0; dataset < std::ssize(corpus.project().datasets); ++dataset) {
        const CorpusTotals totals = corpus.totals(corpus.rowsOf(dataset));
        if (totals.needsConsent())
            shares << TrainJob::tr("%1 of %2 in %3")
                          .arg(countText(totals.excluded - totals.dropped), countText(totals.rows),
                               toQString(corpus.project().datasets[dataset].name));
    }
    if (shares.isEmpty()) return {};
    return TrainJob::tr("Over 1% of a dataset's rows are excluded: %1. The Problems panel gives each cause.")
        .arg(shares.join(u"; "));
}

} // namespace

TrainJob::TrainJob(Document& document, Selection& selection, TrainView& view, QObject* parent)
    : QObject(parent), m_document(document), m_view(view), m_project(document, selection),
      m_explain(document, m_project, view, m_monitor, m_commands),
      m_tabs(document, selection, view, m_monitor, m_commands), m_parts(document, view) {
    connect(&document, &Document::projectChanged, this, &TrainJob::noticeProject);
    connect(&document, &Document::corpusChanged, this, &TrainJob::countExclusions);
    connect(&document, &Document::stateChanged, this, &TrainJob::present);
    connect(&document, &Document::saved, this, [this] {
        if (m_state.status && !m_state.isRemote) rememberRun(projectFile(), m_monitor.run()->folder());
    });
    connect(&m_monitor, &RunMonitor::read, this, &TrainJob::take);
    connect(&view, &TrainView::trainRequested, this, [this](bool acceptExcluded) {
        const RunFolder run{m_view.newRunFolder().path()};
        if (!QFile::exists(pathText(run.statusFile()))) rememberRun(projectFile(), run);
        launch(run, projectToTrain(), acceptExcluded);
    });
    connect(&view, &TrainView::commandLineRequested, this, [this](bool acceptExcluded) {
        copyCommandLine(trainingCommand({m_view.newRunFolder().path()}, projectToTrain(), acceptExcluded),
                        m_view.window());
    });
    connect(&m_project, &RunProject::selected, this, &TrainJob::editorRequested);
    connect(&m_project, &RunProject::failed, this, &TrainJob::showError);
    connect(&m_project, &RunProject::openRequested, this, [this](const fs::path& project) {
        if (!m_state.isRemote) rememberRun(project, m_monitor.run()->folder());
        Q_EMIT openRequested(project);
    });
    connect(&m_explain, &ExplainJob::failed, this, &TrainJob::showError);
    connect(&m_explain, &ExplainJob::branched, this, [this](const RunAddress& branch) {
        if (!branch.isRemote() && !m_project.file().empty()) rememberRun(m_project.file(), {branch.path});
        follow(branch);
        resume();
    });
    connect(&m_tabs, &RunTabs::branchRequested, &m_explain, &ExplainJob::branchFrom);
    connectSteering();
    present();
}

void TrainJob::connectSteering() {
    const RunActions& actions = m_view.runActions();
    const auto on = [this](const QAction* action, auto act) { connect(action, &QAction::triggered, this, act); };
    on(actions.followOther, &TrainJob::chooseRun);
    on(actions.pause, [this] { order(tr("Pausing"), "pause"); });
    on(actions.proceed, [this] { order(tr("Continuing"), "continue"); });
    on(actions.save, [this] { order(tr("Saving"), "save"); });
    on(actions.resume, &TrainJob::resume);
    on(actions.stop, [this] {
        if (m_launch != nullptr && m_state.starting) return m_launch->stop();
        order(tr("Saving and stopping"), "stop");
    });
    on(actions.changeRate, [this] {
        const auto stages = m_view.curves().curves().stages();
        showRateDialog(*m_monitor.run(), m_monitor.reading().value(), stages.empty() ? 0 : stages.back().index,
                       m_view.window());
    });
    on(actions.dropData, [this] { showDropDialog(*m_monitor.run(), m_view.window()); });
    on(actions.takeEdits, [this] {
        if (m_project.file().empty()) return showError(tr("Open the project whose edits the run should take."));
        order(tr("Taking the edits"), "steer", {option("edits-from", pathArgument(m_project.file()))});
    });
    connect(&m_commands, &RunCommands::changed, this, [this] {
        m_monitor.refresh();
        present();
    });
}

void TrainJob::chooseRun() {
    const QString folder = QFileDialog::getExistingDirectory(&m_view, tr("Follow a Run"),
                                                             pathText(m_view.newRunFolder().path().parent_path()));
    if (folder.isEmpty()) return;
    follow({.path = toPath(folder).string()});
    Q_EMIT m_view.wanted();
}

void TrainJob::follow(const RunAddress& run) {
    if (m_launch != nullptr && m_launch->run().path != run.path) { // its engine trains on, and can be found again
        delete std::exchange(m_launch, nullptr);
        m_state.starting = false;
    }
    if (!run.isRemote() && !run.path.empty()) addRecentPath(Recent::Runs, run.path);
    m_commands.forget();
    m_error.clear();
    m_state.isRemote = run.isRemote();
    m_state.runName = run.isRemote() ? toQString(run.text()) : pathText(fs::path(run.path).filename());
    m_monitor.follow(run.path.empty() ? nullptr : RunAccess::open(run));
    m_view.curves().follow(m_monitor.run() ? m_monitor.run()->folder() : RunFolder{}, run.isRemote());
    if (m_document.isOpen()) m_view.newRunFolder().setPath(proposeRunFolder(projectFile()));
    present();
}

void TrainJob::noticeProject() {
    if (std::exchange(m_source, m_document.project().source) == m_document.project().source) return;
    m_view.newRunFolder().setPath({});
    follow({.path = m_document.isOpen() ? lastRunOf(projectFile()).path.string() : std::string()});
}

void TrainJob::countExclusions() {
    m_counting.start(
        [corpus = m_document.corpus()](const Job&) { return corpus ? describeExclusions(*corpus) : QString(); },
        [this](const QString& exclusions) {
            m_state.exclusions = exclusions;
            present();
        });
}

void TrainJob::launch(const RunFolder& run, const std::optional<Project>& project, bool acceptExcluded) {
    delete m_launch;
    m_launch = new TrainingLaunch(run, project, acceptExcluded);
    m_launch->setParent(this);
    m_commands.forget();
    m_error.clear();
    m_state.starting = true;
    connect(m_launch, &TrainingLaunch::progressed, this, &TrainJob::present);
    connect(m_launch, &TrainingLaunch::tookRun, this, [this, isNew = project.has_value()] {
        isNew ? follow({.path = m_launch->run().path.string()}) : m_monitor.refresh();
    });
    connect(m_launch, &TrainingLaunch::ended, this, [this](const QString& error) {
        m_error = error;
        if (!m_launch->hasRun()) m_state.starting = false;
        std::exchange(m_launch, nullptr)->deleteLater();
        m_monitor.refresh();
        present();
    });
    present();
}

void TrainJob::resume() {
    if (m_state.isRemote) return order(tr("Starting"), "train", {"--resume", "--detach"});
    launch(m_monitor.run()->folder(), std::nullopt, false);
}

void TrainJob::order(const QString& task, const QString& command, const QStringList& options) {
    m_error.clear();
    m_commands.start(task, QStringList{command, toQString(m_monitor.run()->address().text())} + options);
}

void TrainJob::take() {
    const std::optional<RunReading>& reading = m_monitor.reading();
    const std::optional<RunStatus> before =
        std::exchange(m_state.status, reading ? std::optional(reading->status) : std::nullopt);
    // Once the host has answered, so that a mistyped address is not listed.
    if (reading && !before && m_state.isRemote) addRecentRemoteRun(toQString(m_monitor.run()->address().text()));
    if (reading && before && before->state != reading->status.state) {
        m_view.curves().refresh();
        if (!before->hasEngine() && reading->status.hasEngine()) m_error.clear();
    }
    // Until a launched engine has its run, readings are of the past.
    if ((reading || !m_monitor.error().isEmpty()) && (m_launch == nullptr || m_launch->hasRun()))
        m_state.starting = false;
    const bool isUsable = reading && !reading->checkpoints.empty() && !m_state.isRemote;
    const fs::path checkpoint = isUsable ? reading->checkpoints.back().path : fs::path();
    if (std::exchange(m_checkpoint, checkpoint) != checkpoint)
        Q_EMIT checkpointChanged(isUsable ? m_monitor.run()->folder().path : fs::path(), checkpoint);
    present();
}

void TrainJob::showError(const QString& error) {
    m_error = error;
    present();
}

void TrainJob::present() {
    const EngineProgress progress = m_launch != nullptr ? m_launch->progress() : EngineProgress{};
    m_state.task = progress.task;
    m_state.taskDone = progress.done;
    m_state.taskTotal = progress.total;
    m_state.obstacle = obstacleOf(m_document.state());
    m_state.hasCheckpoint = !m_checkpoint.empty();
    m_state.pending = m_commands.pending();
    QStringList errors{m_error, m_commands.error(), m_monitor.error()};
    errors.removeAll(QString());
    m_state.error = errors.value(0);
    m_view.present(m_state);
}

Project TrainJob::projectToTrain() const {
    Project project = m_document.project();
    if (!m_project.file().empty()) project.source = m_project.file(); // where its edits go from now on
    return project;
}

fs::path TrainJob::projectFile() const {
    return toPath(pathArgument(m_document.projectFile().empty() ? m_source : m_document.projectFile()));
}

} // namespace tilewright
