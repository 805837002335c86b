#include "engine/project/run_branch.h"

#include "engine/base/error.h"
#include "engine/base/file_sharing.h"
#include "engine/project/checkpoint_list.h"
#include "engine/project/journal_place.h"
#include "engine/project/project.h"
#include "engine/project/record_extent.h"
#include "engine/project/steering.h"

#include <algorithm>
#include <fstream>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// Empty for the start of the run.
fs::path lastCheckpointUpTo(const RunFolder& run, std::span<const PlannedStage> stages, RunPoint wanted) {
    fs::path last;
    for (const fs::path& checkpoint : run.savedCheckpoints()) {
        const RunPoint point = normalised(RunFolder::pointOf(checkpoint), stages);
        if (point <= normalised(wanted, stages) && point.stage < std::ssize(stages) &&
            (point.step == 0 || fs::exists(checkpoint / "optimiser.safetensors")))
            last = checkpoint;
    }
    return last;
}

RunPoint pointAfter(const fs::path& checkpoint, std::span<const PlannedStage> stages) {
    return checkpoint.empty() ? RunPoint() : normalised(RunFolder::pointOf(checkpoint), stages);
}

/// No run ever writes into these files again, so both can have them for the room of one.
void linkFolder(const fs::path& source, const fs::path& folder) {
    if (!fs::exists(source)) return;
    fs::create_directory(folder);
    for (const fs::directory_entry& entry : fs::directory_iterator(source)) {
        const fs::path name = entry.path().filename();
        if (name.native().starts_with('.') || entry.path() == RunFolder::pinOf(source)) continue;
        entry.is_directory() ? linkFolder(entry.path(), folder / name) : linkFile(entry.path(), folder / name);
    }
}

void copyWhatIsFrozen(const RunFolder& parent, const RunFolder& branch) {
    for (const fs::path& file :
         {parent.projectFile(), journalOfProject(parent.projectFile()), parent.findingsFile(), parent.dataFile()})
        if (fs::exists(file)) cloneFile(file, branch.path / file.filename());
    linkFolder(parent.laterEdits(), branch.laterEdits());
}

/// A preference stage that has yet to begin scores its pairs with the branch's own weights.
void copyReferenceScores(const RunFolder& parent, const RunFolder& branch, RunPoint point) {
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(parent.path / "reference", absent)) {
        if (RunPoint{.stage = RunFolder::stageOf(file)} >= point) continue;
        fs::create_directory(branch.path / "reference");
        cloneFile(file, branch.path / "reference" / file.filename());
    }
}

/// Failing to is no harm: a parent that cannot be written to prunes nothing.
void pin(const fs::path& checkpoint) {
    const std::ofstream mark(RunFolder::pinOf(checkpoint));
}

/// `start`, and of those before it the ends of stages and the best.
std::vector<fs::path> checkpointsToInherit(const RunFolder& parent, const fs::path& start, const Settings& settings) {
    std::vector<CheckpointInfo> history = listCheckpoints(parent);
    std::erase_if(history, [&](const CheckpointInfo& checkpoint) { return checkpoint.path > start; });
    const std::vector<CheckpointInfo> best = bestToKeep(history, settings);
    std::vector<fs::path> inherited{start};
    for (const CheckpointInfo& earlier : history)
        if (earlier.path != start &&
            (earlier.endsStage || std::ranges::count(best, earlier.id, &CheckpointInfo::id) > 0))
            inherited.push_back(earlier.path);
    return inherited;
}

} // namespace

RunPoint branchRun(const RunFolder& parent, const RunFolder& branch, const BranchRequest& request) {
    const RunStatus status = readRunStatus(parent);
    const fs::path start = lastCheckpointUpTo(parent, status.stages, request.from);
    const RunPoint point = pointAfter(start, status.stages);
    StagedFolder staged(branch.path);
    const RunFolder run{staged.path()};
    copyWhatIsFrozen(parent, run);
    writeRunStatus(run, {.state = RunState::Stopped, .device = status.device, .stages = status.stages});

    std::vector<RunEvent> events = readEvents(parent);
    std::erase_if(events, [&](const RunEvent& event) {
        return event.point >= point && !(event.isChange() && request.keepsLaterChanges);
    });
    events.push_back(
        happeningAt(point, status.stages, {.kind = EventKind::Branched, .origin = fs::canonical(parent.path)}));
    appendEvents(run, events);
    recordChanges(run, status.stages, point, request.changes);

    linkFolder(parent.baseModel(), run.baseModel());
    for (int stage = 0; stage < std::ssize(status.stages); ++stage)
        linkFolder(parent.scaledModel(stage), run.scaledModel(stage));
    fs::create_directory(run.checkpoints());
    if (!start.empty()) {
        pin(start);
        const Settings settings = openProject(run.projectFile()).settings;
        for (const fs::path& checkpoint : checkpointsToInherit(parent, start, settings)) {
            linkFolder(checkpoint, run.checkpoints() / checkpoint.filename());
            if (!fs::exists(checkpoint)) fail("{}: was pruned just now; try again", checkpoint.string());
        }
        copyReferenceScores(parent, run, point);
        copyRecords(parent, run, start);
        pin(run.checkpoints() / start.filename());
        pruneCheckpoints(run, settings); // for the link to the best
    }
    staged.commit();
    return point;
}

} // namespace tilewright
