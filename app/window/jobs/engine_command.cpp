#include "app/window/jobs/engine_command.h"

#include "widgets/run/command_status.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QProcess>

namespace tilewright {
namespace {

/// Ends a process without waiting for it, as QProcess's destructor would.
void dismiss(QProcess* process) {
    process->disconnect();
    process->setParent(QCoreApplication::instance());
    QObject::connect(process, &QProcess::stateChanged, process, [process](QProcess::ProcessState state) {
        if (state == QProcess::NotRunning) process->deleteLater();
    });
    if (process->state() == QProcess::NotRunning) process->deleteLater();
    process->terminate();
}

} // namespace

EngineCommand::EngineCommand(CommandStatus& status, QObject* parent) : QObject(parent), m_status(status) {
    connect(&status, &CommandStatus::stopRequested, this, &EngineCommand::cancel);
    connect(&m_preparing, &BackgroundJob::failed, this, &EngineCommand::end);
}

EngineCommand::~EngineCommand() {
    if (m_process != nullptr) dismiss(m_process);
}

void EngineCommand::start(const QString& task, const QStringList& arguments) {
    begin(task);
    if (!task.isEmpty()) noteStartedJob([arguments](const CommandFiles&) { return arguments; }, arguments);
    launch(arguments);
}

void EngineCommand::start(const QString& task, const CommandMaker& prepare) {
    begin(task);
    m_preparing.start(
        [prepare](const Job&) {
            const auto files = std::make_shared<const CommandFiles>();
            return std::pair(files, prepare(*files));
        },
        [this, task, prepare](const auto& prepared) {
            if (!task.isEmpty() && m_showsProgress) noteStartedJob(prepare, prepared.second);
            m_files = prepared.first;
            launch(prepared.second);
        });
}

void EngineCommand::send(const QJsonObject& line) {
    if (m_process != nullptr) m_process->write(QJsonDocument(line).toJson(QJsonDocument::Compact) + '\n');
}

void EngineCommand::cancel() {
    if (m_running) end({});
}

void EngineCommand::begin(const QString& task) {
    cancel();
    m_log = {};
    m_running = m_showsProgress = true;
    m_status.showProgress(task);
    Q_EMIT runningChanged(true);
}

void EngineCommand::launch(const QStringList& arguments) {
    m_process = new QProcess(this);
    prepareEngine(*m_process, arguments);
    connect(m_process, &QProcess::readyReadStandardOutput, this, &EngineCommand::readOutput);
    connect(m_process, &QProcess::readyReadStandardError, this, &EngineCommand::readLog);
    connect(m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) end(m_process->program() + ": " + m_process->errorString());
    });
    connect(m_process, &QProcess::finished, this, [this](int code, QProcess::ExitStatus exit) {
        const bool isGood = code == 0 && exit == QProcess::NormalExit;
        end(isGood ? QString() : m_log.failure());
        if (isGood) Q_EMIT succeeded();
    });
    m_process->start();
}

void EngineCommand::readOutput() {
    QList<QJsonObject> lines;
    while (m_process->canReadLine()) {
        const QJsonDocument line = QJsonDocument::fromJson(m_process->readLine());
        if (line.isObject()) lines << line.object();
    }
    if (!lines.isEmpty()) Q_EMIT printed(lines);
}

void EngineCommand::readLog() {
    m_log.feed(m_process->readAllStandardError());
    const EngineProgress& progress = m_log.progress();
    if (m_showsProgress && !progress.task.isEmpty())
        m_status.showProgress(progress.task, progress.done, progress.total);
}

void EngineCommand::end(const QString& error) {
    m_preparing.cancel();
    if (m_process != nullptr) dismiss(std::exchange(m_process, nullptr));
    m_running = false;
    m_status.showError(error);
    Q_EMIT runningChanged(false);
}

} // namespace tilewright
