#pragma once

#include "engine/curves/run_history.h"
#include "widgets/background_job.h"

#include <QDialog>

class QTableWidget;

namespace tilewright {

class MessageStack;
struct RunDifference;

/// The settings and changes in which runs differ, a column for each run. It stays open beside the plots.
class DifferenceDialog : public QDialog {
    Q_OBJECT
public:
    explicit DifferenceDialog(QWidget* parent);

    /// Compares again only if the runs or their events are others.
    void setRuns(const RunHistories& runs);

Q_SIGNALS:
    void anotherRunRequested();

private:
    void present(const std::vector<RunDifference>& differences, const QStringList& names);

    QTableWidget* m_table;
    MessageStack* m_stack;
    std::optional<std::vector<std::pair<std::filesystem::path, std::size_t>>> m_compared;
    BackgroundJob m_comparing;
};

} // namespace tilewright
