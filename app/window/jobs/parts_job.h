#pragma once

#include "app/window/jobs/engine_command.h"
#include "widgets/run/command_status.h"

namespace tilewright {

class Document;
class TrainView;

/// Keeps the Train panel's tables of parts and needs true to the project. It asks the engine, and only while the panel
/// shows.
class PartsJob : public QObject {
    Q_OBJECT
public:
    PartsJob(Document& document, TrainView& view);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();
    void forgetNeeds();
    void planNeeds();

    Document& m_document;
    TrainView& m_view;
    std::optional<Project> m_asked;
    QWidget m_unseen; ///< holds the command's status, as the wait is too short for a progress bar
    CommandStatus* m_status;
    EngineCommand m_command;
    EngineCommand m_dryRun; ///< follows `m_command`, as it reads every row and may take long
};

} // namespace tilewright
