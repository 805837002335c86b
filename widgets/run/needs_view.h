#pragma once

#include <QWidget>

class QLabel;
class QTableWidget;

namespace tilewright {

class CommandStatus;

/// What a new run would need: each stage's steps and its memory by part, and the disk.
class NeedsView : public QWidget {
    Q_OBJECT
public:
    explicit NeedsView(QWidget* parent = nullptr);

    /// What `train --dry-run` prints. An empty one hides the figures.
    void present(const QJsonObject& plan);
    /// For the dry run's progress, and its refusal.
    [[nodiscard]] CommandStatus& status() const { return *m_status; }

private:
    void presentStage(const QJsonObject& stage);

    QLabel* m_heading;
    QTableWidget* m_table;
    QLabel* m_disk;
    CommandStatus* m_status;
};

} // namespace tilewright
