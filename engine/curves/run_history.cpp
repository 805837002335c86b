#include "engine/curves/run_history.h"

#include "engine/project/checkpoint_list.h"

#include <algorithm>
#include <utility>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

fs::path normalPath(const RunFolder& run) {
    return (fs::absolute(run.path) / "").lexically_normal().parent_path();
}

} // namespace

RunHistory::RunHistory(const RunFolder& run) : folder(run), m_metrics(run.metricsFile()), m_events(run) {}

RunHistory::Progress RunHistory::read(std::size_t byteLimit) {
    // The status first: a run that reads as ended has written all its steps.
    const RunStatus status = readRunStatus(folder);
    bool hasChanged = std::exchange(hasEngine, status.hasEngine()) != status.hasEngine();
    const bool hasMore = m_metrics.visit(
        [&] {
            curves = {};
            hasChanged = true;
        },
        [&](const StepMetrics& step) {
            curves.append(step, status.stages);
            hasChanged = true;
        },
        byteLimit);

    for (RunEvent& event : m_events.read()) {
        events.push_back(std::move(event));
        hasChanged = true;
    }
    for (const RunEvent& event : events)
        if (event.kind == EventKind::Branched)
            fork = {.parent = m_parent.value_or(RunFolder{event.origin}),
                    .position = curves.positionOf(event.point).value_or(curves.positions().last)};
    std::vector<RunMark> placed = placeMarks();
    hasChanged = hasChanged || placed != marks;
    marks = std::move(placed);
    if (hasMore) return Progress::HasMore;
    return hasChanged ? Progress::Changed : Progress::Unchanged;
}

void RunHistory::placeParent(const RunFolder& parent) {
    m_parent = parent;
    if (fork) fork->parent = parent;
}

std::vector<RunMark> RunHistory::placeMarks() {
    if (std::vector<fs::path> saved = folder.savedCheckpoints(); saved != m_checkpoints) {
        const std::vector<CheckpointInfo> ranked = bestFirst(listCheckpoints(folder));
        m_bestCheckpoint = ranked.empty() ? fs::path() : ranked.front().path;
        m_checkpoints = std::move(saved);
    }
    std::vector<RunMark> placed;
    const auto place = [&](RunPoint point, MarkKind kind, std::string text) {
        if (const auto position = curves.positionOf(point)) placed.push_back({*position, kind, std::move(text)});
    };
    for (const fs::path& checkpoint : m_checkpoints)
        place(RunFolder::pointOf(checkpoint),
              checkpoint == m_bestCheckpoint ? MarkKind::BestCheckpoint : MarkKind::Checkpoint, {});
    for (const RunEvent& event : events)
        if (event.isChange() || event.kind == EventKind::Branched)
            place(event.point, MarkKind::Change, describe(event));
    std::ranges::stable_sort(placed, {}, &RunMark::position);
    return placed;
}

std::string runName(const RunHistories& runs, std::size_t run) {
    const fs::path path = normalPath(runs.at(run)->folder);
    std::string name = path.filename();
    const auto isShared = [&] {
        return std::ranges::count_if(runs, [&](const auto& other) {
                   return normalPath(other->folder).string().ends_with('/' + name);
               }) > 1;
    };
    for (fs::path above = path.parent_path(); above.has_filename() && isShared(); above = above.parent_path())
        name = above.filename() / name;
    return name;
}

bool isSameRun(const RunFolder& one, const RunFolder& other) {
    return normalPath(one) == normalPath(other);
}

} // namespace tilewright
