#pragma once

#include "engine/data/policy.h"
#include "engine/project/replay.h"

namespace tilewright {

/// A name that is taken gets a number.
[[nodiscard]] Project withDatasets(Project project, const std::vector<DatasetSpec>& added);

/// Throws Error if a stage would be left without data: its empty list would then mean all datasets.
[[nodiscard]] Project withoutDataset(Project project, int dataset);

/// Gives the first of `datasets` a media folder. The others follow if they had the same one, or one that is gone and
/// exists after the same move.
[[nodiscard]] Project withMovedMedia(const Corpus& corpus, const std::vector<int>& datasets,
                                     const std::filesystem::path& folder);

/// Goes before the first stage whose name sorts after it.
[[nodiscard]] Project withStage(Project project, const std::string& preset);

/// Throws Error for the last one.
[[nodiscard]] Project withoutStage(Project project, int stage);

/// Throws Error if the stage would be left without data.
[[nodiscard]] Project withDatasetUse(Project project, int stage, int dataset, bool used);

/// The weighting goes to every stage. What `corpus` already follows is left as it is, inherited or not.
[[nodiscard]] Project withPolicy(const Corpus& corpus, const LossPolicy& policy);

} // namespace tilewright
