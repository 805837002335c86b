#pragma once

#include "engine/project/project.h"

namespace tilewright {

/// Replay aside.
[[nodiscard]] bool usesDataset(const StageSpec& stage, const DatasetSpec& dataset);

/// For each dataset, what its repeat factor is multiplied by in the project's stage number `stage`: 1 if the stage
/// names it, the `replay` share if only the stage that it replays does, and else 0. Throws if a name is unknown.
[[nodiscard]] std::vector<double> datasetSharesOf(const Project& project, int stage);

/// With a stage of this name: its own, or else the preset, last. Throws UsageError if there is no such preset.
[[nodiscard]] Project withStageNamed(Project project, const std::string& name);

/// Without the stages of other names. One that is left alone keeps what it replayed.
[[nodiscard]] Project withOnlyStage(Project project, std::string_view name);

} // namespace tilewright
