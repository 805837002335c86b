#pragma once

#include "app/window/jobs/run_monitor.h"

class QPushButton;

namespace tilewright {

class ChatTab;
class Document;
class FactTable;
class MessageStack;
class RunCommands;
class Selection;
class TrainView;

/// The Train page's tabs for validation, samples, checkpoints, changes and chat, kept true to the followed run.
class RunTabs : public QObject {
    Q_OBJECT
public:
    RunTabs(const Document& document, Selection& selection, TrainView& view, RunMonitor& monitor,
            RunCommands& commands);

Q_SIGNALS:
    void branchRequested(tilewright::RunPoint checkpoint);

private:
    void addCheckpoints();
    void addChanges(RunCommands& commands);
    void present();
    void presentButtons();
    void presentChat();

    TrainView& m_view;
    RunMonitor& m_monitor;
    FactTable* m_validation;
    FactTable* m_checkpoints;
    QPushButton* m_branch;
    FactTable* m_changes;
    QPushButton* m_takeBack;
    ChatTab* m_chat;
    MessageStack* m_chatPages;
    std::size_t m_eventsListed = 0;
};

} // namespace tilewright
