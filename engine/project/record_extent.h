#pragma once

#include "engine/base/json_fwd.h"
#include "engine/project/run_folder.h"

namespace tilewright {

/// How far a run's records reached when a checkpoint was taken.
struct RecordExtent {
    RunPoint last;
    std::uint64_t metricsBytes = 0;
    std::uint64_t samplesBytes = 0;
    std::uint64_t generationsBytes = 0;
    std::optional<double> validationLoss; ///< if `last` has one
};

[[nodiscard]] RecordExtent readRecordExtent(const std::filesystem::path& checkpoint);
/// Its part of a checkpoint's progress.json.
[[nodiscard]] Json toJson(const RecordExtent& extent);

/// Drops all that lies beyond `kept`: those steps are about to be done again.
void cutRecords(const RunFolder& run, const RecordExtent& kept);

/// Gives a new `branch` the metrics, rows, token losses, generations and TensorBoard events of `parent` up to one of
/// its checkpoints, whose progress.json then holds for the branch too. `parent` may be training meanwhile.
void copyRecords(const RunFolder& parent, const RunFolder& branch, const std::filesystem::path& checkpoint);

} // namespace tilewright
