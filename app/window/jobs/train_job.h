#pragma once

#include "app/window/jobs/explain_job.h"
#include "app/window/jobs/parts_job.h"
#include "app/window/jobs/run_commands.h"
#include "app/window/jobs/run_tabs.h"
#include "app/window/jobs/training_launch.h"
#include "widgets/run/train_view.h"

namespace tilewright {

/// Joins the Train page to the open project, the engine that it launches and the run that it follows and steers.
class TrainJob : public QObject {
    Q_OBJECT
public:
    TrainJob(Document& document, Selection& selection, TrainView& view, QObject* parent);

    /// An empty path follows none. A remote address must come from the user.
    void follow(const RunAddress& run);

Q_SIGNALS:
    /// The followed run's newest checkpoint; empty if it has none on this machine.
    void checkpointChanged(const std::filesystem::path& run, const std::filesystem::path& checkpoint);
    void openRequested(const std::filesystem::path& project);
    /// The selected row is to be edited.
    void editorRequested();

private:
    void connectSteering();
    void chooseRun();
    void noticeProject();
    void countExclusions();
    void launch(const RunFolder& run, const std::optional<Project>& project, bool acceptExcluded);
    void resume();
    void order(const QString& task, const QString& command, const QStringList& options = {});
    void take();
    void showError(const QString& error);
    void present();
    [[nodiscard]] Project projectToTrain() const;
    [[nodiscard]] std::filesystem::path projectFile() const;

    Document& m_document;
    TrainView& m_view;
    std::filesystem::path m_source;
    std::filesystem::path m_checkpoint;
    TrainState m_state;
    QString m_error;
    TrainingLaunch* m_launch = nullptr;
    RunMonitor m_monitor;
    RunCommands m_commands;
    RunProject m_project;
    ExplainJob m_explain;
    RunTabs m_tabs;
    BackgroundJob m_counting;
    PartsJob m_parts;
};

} // namespace tilewright
