#include "app/window/jobs/run_tabs.h"

#include "app/window/jobs/chat_tab.h"
#include "app/window/jobs/run_commands.h"
#include "app/window/jobs/steering_dialogs.h"
#include "widgets/curves/curves_view.h"
#include "widgets/explain/fact_table.h"
#include "widgets/explain/run_lists.h"
#include "widgets/plain_text.h"
#include "widgets/run/train_view.h"

#include <QAction>
#include <QBoxLayout>
#include <QPushButton>

namespace tilewright {
namespace {

QWidget* withButtons(QWidget* body, std::initializer_list<QPushButton*> buttons) {
    auto* panel = new QWidget;
    QHBoxLayout* controls = layOutPanel(panel, body);
    for (QPushButton* button : buttons) controls->addWidget(button);
    controls->addStretch();
    return panel;
}

} // namespace

RunTabs::RunTabs(const Document& document, Selection& selection, TrainView& view, RunMonitor& monitor,
                 RunCommands& commands)
    : m_view(view), m_monitor(monitor),
      m_validation(new FactTable(tr("Validation loss"),
                                 tr("No validation yet. A run validates if the setting “Validation data” names a "
                                    "file, or a share of the rows such as 0.05."))),
      m_checkpoints(new FactTable(tr("Checkpoints"), tr("No checkpoint yet. Save Now writes one."))),
      m_branch(new QPushButton(tr("Branch from It…"))),
      m_changes(new FactTable(tr("Changes"), tr("The run has not been steered. Each change is listed here, and "
                                                "marked on the curves."))),
      m_takeBack(new QPushButton(tr("Take the Drop Back"))), m_chat(new ChatTab(document, selection)),
      m_chatPages(new MessageStack(m_chat)) {
    auto* generations = new GenerationsView;
    view.addRunTab(m_validation, tr("Validation"));
    view.addRunTab(generations, tr("Answers"));
    addCheckpoints();
    addChanges(commands);
    view.addRunTab(m_chatPages, tr("Chat"));

    const RunActions& actions = view.runActions();
    connect(&monitor, &RunMonitor::generationsChanged, generations, &GenerationsView::present);
    connect(&monitor, &RunMonitor::read, this, &RunTabs::present);
    const auto listValidation = [this] {
        if (m_validation->isVisible()) listValidations(*m_validation, m_view.curves().curves());
    };
    connect(&view.curves(), &CurvesView::advanced, this, listValidation);
    connect(&monitor, &RunMonitor::read, this, listValidation);
    connect(&view, &TrainView::tabChanged, this, listValidation);
    connect(m_chatPages, &MessageStack::nextStepRequested, this,
            [&actions] { (actions.pause->isEnabled() ? actions.pause : actions.use)->trigger(); });
    connect(actions.chat, &QAction::triggered, this, [this, &actions] {
        actions.pause->trigger();
        m_view.showTab(m_chatPages);
    });
    present();
}

void RunTabs::addCheckpoints() {
    m_view.addRunTab(withButtons(m_checkpoints, {m_branch}), tr("Checkpoints"));
    const auto branch = [this] {
        Q_EMIT branchRequested(m_monitor.reading().value().checkpoints.at(m_checkpoints->currentRow().value()).id);
    };
    connect(m_branch, &QPushButton::clicked, this, branch);
    connect(m_checkpoints, &FactTable::activated, this, branch);
    connect(m_checkpoints, &FactTable::currentRowChanged, this, &RunTabs::presentButtons);
}

void RunTabs::addChanges(RunCommands& commands) {
    const RunActions& actions = m_view.runActions();
    m_view.addRunTab(withButtons(m_changes, {buttonFor(actions.changeRate), buttonFor(actions.dropData),
                                             buttonFor(actions.takeEdits), m_takeBack}),
                     tr("Changes"));
    connect(m_takeBack, &QPushButton::clicked, this, [this, &commands] {
        const RunEvent& drop = m_monitor.reading().value().events.at(m_changes->currentRow().value());
        commands.start(tr("Restoring"), QStringList{"steer", toQString(m_monitor.run()->address().text())} +
                                            dataOptions("restore", drop));
    });
    connect(m_changes, &FactTable::currentRowChanged, this, &RunTabs::presentButtons);
}

void RunTabs::present() {
    static const RunReading unread;
    const RunReading& reading = m_monitor.reading() ? *m_monitor.reading() : unread;
    listCheckpoints(*m_checkpoints, reading.checkpoints, reading.status.stages);
    if (std::exchange(m_eventsListed, reading.events.size()) != reading.events.size()) // they only grow
        listEvents(*m_changes, reading.events, reading.status.stages);
    presentButtons();
    presentChat();
}

void RunTabs::presentButtons() {
    const auto& reading = m_monitor.reading();
    const std::optional<int> event = m_changes->currentRow();
    m_branch->setEnabled(reading && m_checkpoints->currentRow());
    m_takeBack->setEnabled(reading && reading->status.state != RunState::Finished && event &&
                           *event < std::ssize(reading->events) && reading->events[*event].kind == EventKind::Drop);
}

void RunTabs::presentChat() {
    const RunState state = m_monitor.reading() ? m_monitor.reading()->status.state : RunState::Stopped;
    ModelChoice model;
    if (state == RunState::Paused) {
        model = choiceOfFolder(m_monitor.run()->address().text()); // `chat` then asks the run's own engine
        model.isOnHost = m_monitor.run()->address().isRemote();
        model.name = tr("%1, as paused").arg(model.name);
        m_chatPages->showContent();
    } else if (state == RunState::Running) {
        m_chatPages->showMessage(tr("Pause the run to talk to its weights as they are. That needs no second copy "
                                    "of them."),
                                 tr("Pause the Run"));
    } else {
        m_chatPages->showMessage(tr("A paused run answers here. The Use page talks to a run's checkpoints."),
                                 m_view.runActions().use->isEnabled() ? tr("Go to the Use Page") : QString());
    }
    m_chat->setModels(model, {});
}

} // namespace tilewright
