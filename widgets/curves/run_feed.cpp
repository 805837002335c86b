#include "widgets/curves/run_feed.h"

#include "widgets/plain_text.h"

#include <algorithm>

namespace tilewright {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kPieceBytes = 16 << 20;
constexpr auto kWhileRunning = 250ms;
constexpr auto kAtRest = 1000ms; ///< the command line may resume a run

struct Reading {
    RunHistories runs;
    QString error;
    bool hasMore = false;
};

/// A run that has not changed keeps its pointer.
Reading readOn(const RunHistories& known) {
    Reading reading{.runs = known};
    for (auto& run : reading.runs) {
        const auto copy = std::make_shared<RunHistory>(*run);
        try {
            if (!copy->folder.exists()) continue; // its engine is starting
            const RunHistory::Progress progress = copy->read(kPieceBytes);
            reading.hasMore = reading.hasMore || progress == RunHistory::Progress::HasMore;
            if (progress != RunHistory::Progress::Unchanged) run = copy;
        } catch (const std::exception& error) {
            reading.error = toQString(error.what());
            if (copy->curves.positions().last != run->curves.positions().last) run = copy;
        }
    }
    return reading;
}

} // namespace

RunFeed::RunFeed() {
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &RunFeed::read);
}

void RunFeed::setRuns(const std::vector<RunFolder>& folders) {
    RunHistories runs;
    for (const RunFolder& folder : folders) {
        const auto isIt = [&folder](const auto& run) { return isSameRun(run->folder, folder); };
        if (std::ranges::any_of(runs, isIt)) continue;
        const auto known = std::ranges::find_if(m_runs, isIt);
        runs.push_back(known != m_runs.end() ? *known : std::make_shared<RunHistory>(folder));
    }
    m_runs = std::move(runs);
    m_error.clear();
    m_isLoading = !m_runs.empty();
    read();
    Q_EMIT changed();
}

void RunFeed::addParent(const RunFolder& parent) {
    const auto branch = std::make_shared<RunHistory>(*m_runs.at(0));
    branch->placeParent(parent);
    m_runs.front() = branch;
    std::vector<RunFolder> all = folders();
    all.push_back(parent);
    setRuns(all);
}

void RunFeed::refresh() {
    m_isOutdated = m_reading.isRunning();
    if (!m_isOutdated) read();
}

std::vector<RunFolder> RunFeed::folders() const {
    std::vector<RunFolder> folders;
    for (const auto& run : m_runs) folders.push_back(run->folder);
    return folders;
}

void RunFeed::read() {
    m_timer.stop();
    m_reading.cancel();
    if (m_runs.empty()) return;
    m_reading.start([known = m_runs](const Job&) { return readOn(known); },
                    [this](Reading reading) {
                        const bool hasChanged =
                            reading.runs != m_runs || reading.error != m_error || reading.hasMore != m_isLoading;
                        m_runs = std::move(reading.runs);
                        m_error = reading.error;
                        m_isLoading = reading.hasMore;
                        const auto pause =
                            std::ranges::any_of(m_runs, &RunHistory::hasEngine) ? kWhileRunning : kAtRest;
                        m_timer.start(std::exchange(m_isOutdated, false) || m_isLoading ? 0ms : pause);
                        if (hasChanged) Q_EMIT changed();
                    });
}

} // namespace tilewright
