#pragma once

#include "engine/project/run_folder.h"

#include <span>

namespace tilewright {

class Settings;

inline constexpr std::string_view kProgressFile = "progress.json";

struct CheckpointInfo {
    std::filesystem::path path;
    RunPoint id;
    bool endsStage = false;
    bool isPinned = false;
    std::optional<double> validationLoss; ///< if it was taken at this very step
    bool isBest = false;
    std::uint64_t bytes = 0;
};

/// Oldest first. Needs only each checkpoint's progress.json, and is safe while an engine saves and prunes.
[[nodiscard]] std::vector<CheckpointInfo> listCheckpoints(const RunFolder& run);

/// By rising validation loss, those of the last stage that has any: the losses of two stages do not compare.
[[nodiscard]] std::vector<CheckpointInfo> bestFirst(std::span<const CheckpointInfo> checkpoints);

/// The first of bestFirst() that `settings` keep. One stays even where none is asked for, as the target of RUN/best.
[[nodiscard]] std::vector<CheckpointInfo> bestToKeep(std::span<const CheckpointInfo> checkpoints,
                                                     const Settings& settings);

/// Points RUN/best at the best checkpoint. Then removes all but the stage ends, the pinned, and the newest and best
/// that `settings` keep, and whatever a save that was cut short has left.
void pruneCheckpoints(const RunFolder& run, const Settings& settings);

} // namespace tilewright
