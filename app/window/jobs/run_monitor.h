#pragma once

#include "engine/project/checkpoint_list.h"
#include "engine/project/generations.h"
#include "engine/project/run_events.h"
#include "engine/remote/run_access.h"
#include "widgets/background_job.h"

namespace tilewright {

inline constexpr RunPoint kEndOfAnyRun{.stage = std::numeric_limits<int>::max()};

/// All of a run but its steps.
struct RunReading {
    RunStatus status;
    std::vector<CheckpointInfo> checkpoints;
    std::vector<RunEvent> events;
};

/// Blocks. Throws Error.
[[nodiscard]] RunReading readRun(RunAccess& run, const Job& job);

/// Follows a run, here or on another machine, whoever started its engine. Reads off the UI thread.
class RunMonitor : public QObject {
    Q_OBJECT
public:
    RunMonitor();

    /// Null follows none.
    void follow(std::shared_ptr<RunAccess> run);
    /// Reads again as soon as possible.
    void refresh();

    [[nodiscard]] const std::shared_ptr<RunAccess>& run() const { return m_run; }
    /// Empty until the run has been read. A remote run's stays while its host cannot be reached.
    [[nodiscard]] const std::optional<RunReading>& reading() const { return m_last; }
    /// Why the last reading failed, if it did. It goes on trying.
    [[nodiscard]] const QString& error() const { return m_error; }

Q_SIGNALS:
    void runChanged();
    /// Also after a failure.
    void read();
    void generationsChanged(const std::vector<tilewright::SampleGeneration>& generations);

private:
    std::shared_ptr<RunAccess> m_run;
    std::optional<RunReading> m_last;
    QString m_error;
    std::uintmax_t m_generationBytes = 0;
    QTimer m_timer;
    BackgroundJob m_reading;
};

} // namespace tilewright
