#pragma once

#include "engine/base/files.h"
#include "engine/project/run_events.h"

namespace tilewright {

/// What a run's changes come to at one point.
struct Steering {
    std::optional<double> learningRate;   ///< in place of the stage's own peak
    std::vector<RowInterval> droppedRows; ///< ascending, and apart from each other
    std::vector<std::string> droppedDatasets;
    std::string journal; ///< in the run's edits folder; empty while the edits are those that it began with

    [[nodiscard]] bool hasRowsOf(const Steering& other) const {
        return droppedRows == other.droppedRows && droppedDatasets == other.droppedDatasets && journal == other.journal;
    }
};

/// The changes up to `point`, applied in the order in which they were asked for.
[[nodiscard]] Steering steeringAt(std::span<const RunEvent> events, RunPoint point);

/// The end of a stage is the start of the next.
[[nodiscard]] RunPoint normalised(RunPoint point, std::span<const PlannedStage> stages);

/// Where a resume would go on.
[[nodiscard]] RunPoint resumePoint(const RunFolder& run, std::span<const PlannedStage> stages);

/// With its point, stage and time filled in.
[[nodiscard]] RunEvent happeningAt(RunPoint point, std::span<const PlannedStage> stages, RunEvent event);

/// Held until the file is closed, also by a crash. Empty if another process holds it. The holder must not ask for the
/// run's engineProcess() or status, since closing any descriptor of the file gives the lock up.
[[nodiscard]] std::optional<File> tryToLock(const RunFolder& run);

/// How many rows each dataset has. Empty for a run of format 1 or 2 that has not been resumed since.
[[nodiscard]] std::vector<std::int64_t> rowCountsOf(const RunFolder& run);

/// The edits that a validation file had when the run began, if it had any.
[[nodiscard]] inline std::filesystem::path validationEditsOf(const RunFolder& run) {
    return run.laterEdits() / "validation.edits";
}

/// The project or data that the run was started from. Empty if that is not recorded.
[[nodiscard]] std::filesystem::path originOf(const RunFolder& run);

/// Checks `changes`, as steerRun() takes them, and records them to hold from `point` on. For whoever holds the lock.
std::vector<RunEvent> recordChanges(const RunFolder& run, std::span<const PlannedStage> stages, RunPoint point,
                                    std::vector<RunEvent> changes);

} // namespace tilewright
