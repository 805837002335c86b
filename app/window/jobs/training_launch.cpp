#include "app/window/jobs/training_launch.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "widgets/plain_text.h"

#include <QProcess>

#include <csignal>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr const char* kLogName = "engine.log";

/// kill(process, 0) would also find one that has ended and that nobody has reaped.
bool isAlive(qint64 process) {
    std::error_code gone;
    return !fs::read_symlink(fmt::format("/proc/{}/exe", process), gone).empty();
}

struct Sighting {
    bool alive = false;
    std::optional<RunState> state; ///< once there is a run
    std::string log;
};

} // namespace

CommandMaker trainingCommand(const RunFolder& run, const std::optional<Project>& project, bool acceptExcluded) {
    return [=](const CommandFiles& files) {
        QStringList arguments{"train", pathArgument(project ? files.snapshot(*project) : run.projectFile()),
                              option("out", pathArgument(run.path)),
                              project ? option("origin", pathArgument(project->source)) : QStringLiteral("--resume")};
        if (acceptExcluded) arguments << "--accept-excluded";
        return arguments;
    };
}

TrainingLaunch::TrainingLaunch(RunFolder run, const std::optional<Project>& project, bool acceptExcluded)
    : m_run(std::move(run)), m_isNew(project.has_value()) {
    m_timer.setInterval(std::chrono::milliseconds(150));
    connect(&m_timer, &QTimer::timeout, this, &TrainingLaunch::poll);
    connect(&m_job, &BackgroundJob::failed, this, &TrainingLaunch::end);
    const CommandMaker command = trainingCommand(m_run, project, acceptExcluded);
    m_job.start(
        [run = m_run, isNew = m_isNew, command](const Job&) {
            if (isNew) requireUnusedFolder(run.path);
            const auto files = std::make_shared<CommandFiles>();
            return std::pair(files, command(*files));
        },
        [this, command](const auto& prepared) {
            m_files = prepared.first;
            noteStartedJob(command, prepared.second);
            launch(prepared.second);
        });
}

TrainingLaunch::~TrainingLaunch() {
    // An engine that has the run has read its snapshot, and does not mind losing its log.
    if (m_timer.isActive() && !m_hasRun) m_files->keep();
}

void TrainingLaunch::stop() {
    m_stopAsked = true;
    if (m_timer.isActive()) {
        kill(static_cast<pid_t>(m_process), SIGTERM);
    } else {
        end({});
    }
}

void TrainingLaunch::launch(const QStringList& arguments) {
    QProcess engine;
    prepareEngine(engine, arguments);
    engine.setStandardInputFile(QProcess::nullDevice());
    engine.setStandardOutputFile(QProcess::nullDevice());
    engine.setStandardErrorFile(pathText(*m_files / kLogName));
    if (engine.startDetached(&m_process)) {
        m_timer.start();
    } else {
        end(engine.program() + ": " + engine.errorString());
    }
}

void TrainingLaunch::poll() {
    if (m_job.isRunning()) return;
    m_job.start(
        [process = m_process, run = m_run, log = *m_files / kLogName, offset = m_logOffset](const Job&) {
            // Asked first: by the time an engine has ended, its log is complete.
            Sighting seen{.alive = isAlive(process)};
            if (run.exists()) seen.state = readRunStatus(run).state;
            const File file = File::openToRead(log);
            seen.log = file.read(offset, std::max<std::uint64_t>(file.size(), offset) - offset);
            return seen;
        },
        [this](const Sighting& seen) {
            m_logOffset += seen.log.size();
            m_log.feed(QByteArray::fromStdString(seen.log));
            const bool holdsRun =
                seen.state && (m_isNew || seen.state == RunState::Running || seen.state == RunState::Paused);
            if (holdsRun && !std::exchange(m_hasRun, true)) Q_EMIT tookRun();
            if (seen.alive) {
                Q_EMIT progressed();
            } else if (m_stopAsked || (m_hasRun && seen.state == RunState::Stopped)) {
                end({});
            } else {
                // The exit status of a detached process is lost, but a run's own state tells how it ended.
                end(m_hasRun || seen.state == RunState::Finished ? m_log.statedCause() : m_log.failure());
            }
        });
}

void TrainingLaunch::end(const QString& error) {
    m_timer.stop();
    m_job.cancel();
    Q_EMIT ended(error);
}

} // namespace tilewright
