#pragma once

#include "engine/curves/run_history.h"
#include "widgets/background_job.h"

namespace tilewright {

/// Follows run folders off the UI thread. A long run arrives in pieces.
class RunFeed : public QObject {
    Q_OBJECT
public:
    RunFeed();

    /// What has been read of a run that stays is kept.
    void setRuns(const std::vector<RunFolder>& folders);
    /// Adds a run as the parent of the first, of which there must be one.
    void addParent(const RunFolder& parent);
    /// Reads again as soon as possible.
    void refresh();

    [[nodiscard]] const RunHistories& runs() const { return m_runs; }
    [[nodiscard]] std::vector<RunFolder> folders() const;
    /// Why a run cannot be read any further; it goes on trying.
    [[nodiscard]] const QString& error() const { return m_error; }
    /// Whether some run has not yet been read to its end.
    [[nodiscard]] bool isLoading() const { return m_isLoading; }

Q_SIGNALS:
    void changed();

private:
    void read();

    RunHistories m_runs;
    QString m_error;
    bool m_isLoading = false;
    bool m_isOutdated = false; ///< refresh() came during a reading
    QTimer m_timer;
    BackgroundJob m_reading;
};

} // namespace tilewright
