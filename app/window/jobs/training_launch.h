#pragma once

#include "app/window/jobs/engine_protocol.h"
#include "engine/project/run_folder.h"
#include "widgets/background_job.h"

#include <optional>

namespace tilewright {

/// A new run of `project`, or without one the rest of `run`.
[[nodiscard]] CommandMaker trainingCommand(const RunFolder& run, const std::optional<Project>& project,
                                           bool acceptExcluded);

/// Starts `tilewright train` detached, so that it outlives the window, and watches it until it ends.
class TrainingLaunch : public QObject {
    Q_OBJECT
public:
    TrainingLaunch(RunFolder run, const std::optional<Project>& project, bool acceptExcluded);
    ~TrainingLaunch() override;
    Q_DISABLE_COPY_MOVE(TrainingLaunch)

    void stop();

    [[nodiscard]] const RunFolder& run() const { return m_run; }
    [[nodiscard]] bool hasRun() const { return m_hasRun; }
    [[nodiscard]] const EngineProgress& progress() const { return m_log.progress(); }

Q_SIGNALS:
    void progressed();
    /// The engine has accepted the project and holds the run folder. Comes at most once, and before ended().
    void tookRun();
    /// `error` is empty after a stop, and where the run's own status says all that is known.
    void ended(const QString& error);

private:
    void launch(const QStringList& arguments);
    void poll();
    void end(const QString& error);

    RunFolder m_run;
    bool m_isNew;
    std::shared_ptr<CommandFiles> m_files;
    EngineLog m_log;
    std::uint64_t m_logOffset = 0;
    qint64 m_process = 0;
    bool m_hasRun = false;
    bool m_stopAsked = false;
    QTimer m_timer;
    BackgroundJob m_job;
};

} // namespace tilewright
