#pragma once

#include "app/window/jobs/run_monitor.h"
#include "app/window/jobs/run_project.h"

#include <map>

namespace tilewright {

class RunCommands;
class StepPanel;
class TrainView;
struct ChosenStep;
struct Steering;

/// Leads from a step of the curves to its rows, and from those to dropping, fixing and branching.
class ExplainJob : public QObject {
    Q_OBJECT
public:
    /// Adds its tab to `view`.
    ExplainJob(Document& document, RunProject& project, TrainView& view, RunMonitor& monitor, RunCommands& commands);

    /// Asks how to branch the followed run, proposing that checkpoint.
    void branchFrom(RunPoint checkpoint);

Q_SIGNALS:
    /// The new run has yet to be resumed.
    void branched(const tilewright::RunAddress& branch);
    void failed(const QString& why);

private:
    void explain(const ChosenStep& step);
    void explainSpikes();
    void seekRemoteParent();
    void showRemoteParent();
    /// Whether the followed run numbers its rows as the explained one does.
    [[nodiscard]] bool followsSameRows() const;
    /// The followed run's in the end, if it does.
    [[nodiscard]] Steering steeringOfRows() const;
    void review(Verdict verdict);
    void findDropped();
    void presentDropped();
    void presentActions();
    void branch(const std::shared_ptr<RunAccess>& run, std::optional<RunPoint> checkpoint);

    RunProject& m_project;
    TrainView& m_view;
    RunMonitor& m_monitor;
    RunCommands& m_commands;
    StepPanel* m_panel;
    RunMonitor m_parent; ///< keeps the mirror of a remote branch's parent current
    enum class ParentState : std::uint8_t { Unknown, Sought, Shown } m_parentState = ParentState::Unknown;
    std::optional<RunPoint> m_step; ///< the earliest of those explained
    /// By run and row: what was dropped here, each with the earliest step in which it was seen.
    std::map<std::string, std::map<std::int64_t, RunPoint>> m_dropped;
    std::set<std::int64_t> m_droppedInProject; ///< of the rows on show
    BackgroundJob m_branching;
};

} // namespace tilewright
