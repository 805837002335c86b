#include "app/window/jobs/run_monitor.h"

namespace tilewright {
namespace {

constexpr std::chrono::milliseconds kWhileRunning{200};
constexpr std::chrono::milliseconds kAtRest{1000}; ///< the command line may resume it

struct News {
    RunReading reading;
    std::uintmax_t generationBytes = 0;
    std::optional<std::vector<SampleGeneration>> generations; ///< if they have changed
};

} // namespace

RunReading readRun(RunAccess& run, const Job& job) {
    run.refresh(job);
    // The status first: a run that reads as finished has written all the rest.
    return {.status = readRunStatus(run.folder()),
            .checkpoints = listCheckpoints(run.folder()),
            .events = readEvents(run.folder())};
}

RunMonitor::RunMonitor() {
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &RunMonitor::refresh);
    connect(&m_reading, &BackgroundJob::failed, this, [this](const QString& message) {
        m_timer.start(kAtRest);
        m_error = message;
        if (!m_run->address().isRemote()) m_last.reset();
        Q_EMIT read();
    });
}

void RunMonitor::follow(std::shared_ptr<RunAccess> run) {
    m_timer.stop();
    m_reading.cancel();
    m_run = std::move(run);
    m_last.reset();
    m_error.clear();
    m_generationBytes = 0;
    Q_EMIT runChanged();
    Q_EMIT generationsChanged({});
    Q_EMIT read();
    refresh();
}

void RunMonitor::refresh() {
    if (!m_run) return;
    m_reading.start(
        [run = m_run, known = m_generationBytes](const Job& job) {
            News news{.reading = readRun(*run, job)};
            std::error_code absent;
            const std::uintmax_t bytes = std::filesystem::file_size(generationsFile(run->folder()), absent);
            news.generationBytes = absent ? 0 : bytes;
            if (news.generationBytes != known) news.generations = readGenerations(run->folder());
            return news;
        },
        [this](News news) {
            m_last = std::move(news.reading);
            m_error.clear();
            m_generationBytes = news.generationBytes;
            m_timer.start(m_last->status.hasEngine() ? kWhileRunning : kAtRest);
            if (news.generations) Q_EMIT generationsChanged(*news.generations);
            Q_EMIT read();
        });
}

} // namespace tilewright
