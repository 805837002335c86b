#pragma once

#include "app/window/jobs/engine_protocol.h"
#include "widgets/background_job.h"

#include <QJsonObject>

namespace tilewright {

class CommandStatus;

/// One `tilewright` command at a time, as a child that ends with this object. Its progress and its failure appear in
/// `status`, whose Stop cancels it.
class EngineCommand : public QObject {
    Q_OBJECT
public:
    explicit EngineCommand(CommandStatus& status, QObject* parent = nullptr);
    ~EngineCommand() override;
    Q_DISABLE_COPY_MOVE(EngineCommand)

    /// `task` is shown until the command reports its own.
    void start(const QString& task, const QStringList& arguments);
    /// The same for a command that needs files: `prepare` makes them off the UI thread and returns the arguments.
    void start(const QString& task, const CommandMaker& prepare);
    /// A line for the command's standard input.
    void send(const QJsonObject& line);
    /// For the rest of this command. Reports travel apart from results, and may arrive after them.
    void ignoreProgress() { m_showsProgress = false; }
    /// Nothing more is heard of the command.
    void cancel();

    [[nodiscard]] bool isRunning() const { return m_running; }
    /// Those of the last command that was prepared.
    [[nodiscard]] std::shared_ptr<const CommandFiles> files() const { return m_files; }

Q_SIGNALS:
    void runningChanged(bool running);
    /// The lines of standard output that have arrived since the last time.
    void printed(const QList<QJsonObject>& lines);
    void succeeded();

private:
    void begin(const QString& task);
    void launch(const QStringList& arguments);
    void readOutput();
    void readLog();
    void end(const QString& error);

    CommandStatus& m_status;
    BackgroundJob m_preparing;
    std::shared_ptr<const CommandFiles> m_files;
    QProcess* m_process = nullptr;
    EngineLog m_log;
    bool m_running = false;
    bool m_showsProgress = true;
};

} // namespace tilewright
