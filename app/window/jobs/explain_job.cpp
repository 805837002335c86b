#include "app/window/jobs/explain_job.h"

#include "app/window/document.h"
#include "app/window/jobs/run_commands.h"
#include "app/window/jobs/run_places.h"
#include "app/window/jobs/steering_dialogs.h"
#include "engine/project/steering.h"
#include "widgets/curves/curves_view.h"
#include "widgets/explain/step_panel.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/run/train_view.h"

#include <QAction>

#include <algorithm>

namespace tilewright {
namespace {

constexpr std::size_t kMostSpikes = 100;

StepPanel* makePanel(const RunActions& actions) {
    return new StepPanel({.allSpikes = actions.allSpikes,
                          .drop = actions.dropRows,
                          .restore = actions.restoreRows,
                          .fix = actions.fixRow,
                          .branch = actions.branch});
}

bool holds(std::span<const RowInterval> intervals, std::int64_t row) {
    const auto found = std::ranges::lower_bound(intervals, row, {}, &RowInterval::last);
    return found != intervals.end() && found->first <= row;
}

} // namespace

ExplainJob::ExplainJob(Document& document, RunProject& project, TrainView& view, RunMonitor& monitor,
                       RunCommands& commands)
    : m_project(project), m_view(view), m_monitor(monitor), m_commands(commands),
      m_panel(makePanel(view.runActions())) {
    view.addRunTab(m_panel, tr("Step"));
    const RunActions& actions = view.runActions();
    connect(&view.curves(), &CurvesView::stepChosen, this, &ExplainJob::explain);
    connect(&view.curves(), &CurvesView::advanced, this, &ExplainJob::presentActions);
    connect(actions.allSpikes, &QAction::triggered, this, &ExplainJob::explainSpikes);
    connect(actions.dropRows, &QAction::triggered, this, [this] { review(Verdict::Dropped); });
    connect(actions.restoreRows, &QAction::triggered, this, [this] { review(Verdict::None); });
    connect(actions.fixRow, &QAction::triggered, this,
            [this] { m_project.select(m_panel->selectedRows().front(), m_panel->model().step().datasets); });
    connect(actions.branch, &QAction::triggered, this,
            [this] { branch(m_panel->run() ? m_panel->run() : m_monitor.run(), std::nullopt); });
    connect(m_panel, &StepPanel::selectionChanged, this, &ExplainJob::presentActions);
    connect(m_panel, &StepPanel::rowsChanged, this, [this] {
        m_droppedInProject.clear();
        presentDropped();
        findDropped();
    });
    connect(&document, &Document::corpusChanged, this, &ExplainJob::findDropped);
    connect(&monitor, &RunMonitor::read, this, &ExplainJob::presentDropped);
    connect(&monitor, &RunMonitor::read, this, &ExplainJob::seekRemoteParent);
    connect(&m_parent, &RunMonitor::read, this, &ExplainJob::showRemoteParent);
    connect(&monitor, &RunMonitor::runChanged, this, [this] {
        m_step.reset();
        m_parentState = ParentState::Unknown;
        m_parent.follow(nullptr);
        m_branching.cancel();
        m_panel->clear();
    });
    connect(&m_branching, &BackgroundJob::failed, this, &ExplainJob::failed);
    presentActions();
}

void ExplainJob::explain(const ChosenStep& step) {
    std::shared_ptr<RunAccess> run;
    for (const auto& open : {m_parent.run(), m_panel->run(), m_monitor.run()})
        if (open && open->folder().path == step.run) run = open;
    if (!run) run = RunAccess::open({.path = step.run.string()});
    m_step = RunPoint{step.stageIndex, step.step};
    QString title = stepText(step.stage, step.step);
    if (run != m_monitor.run()) title = tr("%1 of %2").arg(title, pathText(step.run.filename()));
    m_panel->explain(std::move(run), {*m_step}, title);
    m_view.showTab(m_panel);
}

void ExplainJob::explainSpikes() {
    const RunCurves& curves = m_view.curves().curves();
    const std::vector<Position> spikes = curves.faults();
    std::vector<RunPoint> steps;
    for (const Position position : std::span(spikes).last(std::min(spikes.size(), kMostSpikes)))
        if (const StageSpan* stage = curves.stageAt(position))
            steps.push_back({stage->index, position - stage->offset});
    if (steps.empty()) return;
    m_step = steps.front();
    const QString title = steps.size() < spikes.size() ? tr("The last %1 spikes").arg(steps.size())
                                                       : countText(std::ssize(steps), tr("%1 spike"), tr("%1 spikes"));
    m_panel->explain(m_monitor.run(), std::move(steps), title);
    m_view.curves().select({});
    m_view.showTab(m_panel);
    m_panel->setFocus();
}

void ExplainJob::seekRemoteParent() {
    if (m_parentState != ParentState::Unknown || !m_monitor.reading() || !m_monitor.run()->address().isRemote()) return;
    const std::vector<RunEvent>& events = m_monitor.reading()->events;
    const auto fork = std::ranges::find(events.rbegin(), events.rend(), EventKind::Branched, &RunEvent::kind);
    if (fork == events.rend() || !fork->origin.starts_with('/')) return;
    m_parentState = ParentState::Sought;
    m_parent.follow(RunAccess::open({m_monitor.run()->address().host, fork->origin})); // the host that the user named
}

void ExplainJob::showRemoteParent() {
    if (m_parentState != ParentState::Sought) return;
    if (m_parent.reading()) {
        m_parentState = ParentState::Shown;
        m_view.curves().compareWithParent(m_parent.run()->folder());
    } else if (!m_parent.error().isEmpty()) {
        m_parent.follow(nullptr); // it is gone, and the branch stands alone
    }
}

bool ExplainJob::followsSameRows() const {
    const auto& reading = m_monitor.reading();
    if (!m_panel->run() || !reading) return false;
    if (m_panel->run() == m_monitor.run() || m_panel->run() == m_parent.run()) return true;
    return std::ranges::any_of(reading->events, [this](const RunEvent& event) {
        std::error_code absent;
        return event.kind == EventKind::Branched &&
               std::filesystem::equivalent(event.origin, m_panel->run()->folder().path, absent);
    });
}

Steering ExplainJob::steeringOfRows() const {
    return followsSameRows() ? steeringAt(m_monitor.reading()->events, kEndOfAnyRun) : Steering();
}

void ExplainJob::review(Verdict verdict) {
    const bool drops = verdict == Verdict::Dropped;
    const std::vector<StepRow> rows = m_panel->selectedRows();
    auto& dropped = m_dropped[m_panel->run()->address().text()];
    std::set<std::int64_t> numbers;
    for (const StepRow& row : rows) {
        numbers.insert(row.row());
        RunPoint& earliest = dropped.try_emplace(row.row(), row.step).first->second;
        earliest = std::min(earliest, row.step);
        if (!drops) dropped.erase(row.row());
    }
    QStringList places;
    const Steering inRun = steeringOfRows();
    std::vector<std::int64_t> toSteer;
    std::ranges::copy_if(numbers, std::back_inserter(toSteer),
                         [&](std::int64_t row) { return holds(inRun.droppedRows, row) != drops; });
    if (!toSteer.empty() && followsSameRows() && m_monitor.reading()->status.state != RunState::Finished) {
        m_commands.start(drops ? tr("Dropping") : tr("Restoring"),
                         QStringList{"steer", toQString(m_monitor.run()->address().text())} +
                             dataOptions(drops ? "drop" : "restore", {.rows = intervalsOf(toSteer)}));
        places << tr("the rest of this run");
    }
    places << tr("the next branch");
    try {
        const QString name = pathText(std::filesystem::path(m_panel->run()->address().path).filename());
        const QString reason = drops ? tr("high loss in %1").arg(name) : QString();
        if (m_project.review(rows, m_panel->model().step().datasets, {verdict, reason.toStdString()}) > 0)
            places << pathText(m_project.file());
    } catch (const std::exception& error) {
        Q_EMIT failed(tr("The project was not changed: %1").arg(toQString(error.what())));
    }
    showStatusTip(&m_view, (drops ? tr("Dropped %1 from %2.") : tr("Restored %1 in %2."))
                               .arg(countText(std::ssize(numbers), tr("%1 row"), tr("%1 rows")),
                                    QLocale().createSeparatedList(places)));
    presentDropped();
    findDropped();
}

void ExplainJob::findDropped() {
    std::vector<StepRow> rows;
    for (const StepRow& row : m_panel->model().step().rows)
        rows.push_back({.record = {.key = row.record.key}, .label = row.label});
    m_project.findDropped(std::move(rows), [this](std::set<std::int64_t> dropped) {
        // Undone in the project.
        for (const std::int64_t row : m_droppedInProject)
            if (!dropped.contains(row)) m_dropped[m_panel->run()->address().text()].erase(row);
        m_droppedInProject = std::move(dropped);
        presentDropped();
    });
}

void ExplainJob::presentDropped() {
    std::set<std::int64_t> dropped = m_droppedInProject;
    if (m_panel->run()) {
        const Steering inRun = steeringOfRows();
        const auto& here = m_dropped[m_panel->run()->address().text()];
        for (const StepRow& row : m_panel->model().step().rows)
            if (here.contains(row.row()) || holds(inRun.droppedRows, row.row()) ||
                std::ranges::count(inRun.droppedDatasets, row.record.dataset) > 0)
                dropped.insert(row.row());
    }
    m_panel->model().setDropped(std::move(dropped));
    presentActions();
}

void ExplainJob::presentActions() {
    const std::vector<StepRow> rows = m_panel->selectedRows();
    const auto dropped = std::ranges::count_if(rows, [this](auto& row) { return m_panel->model().isDropped(row); });
    const RunActions& actions = m_view.runActions();
    // Until the rows have their keys, the project could not be told.
    actions.dropRows->setEnabled(dropped < std::ssize(rows) && !m_panel->isReading());
    actions.restoreRows->setEnabled(dropped > 0 && !m_panel->isReading());
    actions.fixRow->setEnabled(rows.size() == 1 && rows.front().label && !m_project.file().empty());
    const RunCurves& curves = m_view.curves().curves();
    actions.allSpikes->setEnabled(curves.spikes().size() + curves.notFinite().size() > 0);
}

void ExplainJob::branchFrom(RunPoint checkpoint) {
    branch(m_monitor.run(), checkpoint);
}

void ExplainJob::branch(const std::shared_ptr<RunAccess>& run, std::optional<RunPoint> checkpoint) {
    const RunAddress address = run->address();
    BranchProposal proposal{.folder = proposeBranchFolder(address)};
    RunPoint avoided = m_step.value_or(kEndOfAnyRun);
    for (const auto& [row, step] : m_dropped[address.text()]) {
        proposal.rows.push_back(row);
        avoided = std::min(avoided, step);
    }
    proposal.latestStart = checkpoint.value_or(RunPoint{avoided.stage, avoided.step - 1});
    if (!address.isRemote() && m_project.hasEdits()) proposal.project = m_project.file();
    const auto start = [this, run](const RunAddress& made, bool stopsParent) {
        const auto follow = [this, run, made] {
            Q_EMIT branched(made);
            if (!made.isRemote()) return;
            m_parentState = ParentState::Sought;
            m_parent.follow(run); // its mirror is there already
        };
        if (!stopsParent) return follow();
        m_commands.start(tr("Saving and stopping"), {"stop", toQString(run->address().text())}, follow);
    };
    m_branching.start(
        [run, proposal](const Job& job) {
            std::pair asked(readRun(*run, job), proposal);
            std::error_code absent;
            asked.second.isOwnProject = !proposal.project.empty() &&
                                        std::filesystem::equivalent(originOf(run->folder()), proposal.project, absent);
            return asked;
        },
        [this, run, start](const auto& asked) {
            showBranchDialog(*run, asked.first, asked.second, m_view.window(), start);
        });
}

} // namespace tilewright
