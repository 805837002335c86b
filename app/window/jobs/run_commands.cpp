#include "app/window/jobs/run_commands.h"

#include "app/window/jobs/engine_command.h"
#include "widgets/run/command_status.h"

namespace tilewright {

void RunCommands::start(const QString& task, const QStringList& arguments, std::function<void()> onSuccess) {
    auto* status = new CommandStatus;
    status->setParent(&m_unseen);
    auto* command = new EngineCommand(*status, status);
    m_pending.emplace_back(command, task);
    m_error.clear();
    connect(command, &EngineCommand::runningChanged, this, [this, command, status](bool running) {
        if (!running) {
            m_pending.removeIf([command](const auto& each) { return each.first == command; });
            if (!status->error().isEmpty()) m_error = status->error();
            status->deleteLater();
        }
        Q_EMIT changed();
    });
    if (onSuccess) connect(command, &EngineCommand::succeeded, this, std::move(onSuccess));
    command->start(task, arguments);
}

void RunCommands::forget() {
    for (const auto& [command, task] : std::exchange(m_pending, {})) {
        command->disconnect(this);
        connect(command, &EngineCommand::runningChanged, command->parent(), &QObject::deleteLater);
    }
    m_error.clear();
}

} // namespace tilewright
