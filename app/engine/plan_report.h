#pragma once

#include "engine/base/json_fwd.h"
#include "engine/train/training.h"

namespace tilewright {

/// The device, each stage's length, parts and memory, and the disk of a run in `folder`.
[[nodiscard]] std::vector<std::string> describePlan(const TrainingSummary& summary,
                                                    const std::filesystem::path& folder);
/// An indented line for each part.
[[nodiscard]] std::vector<std::string> describeParts(const StagePlan& stage);

/// What does not depend on the rows.
[[nodiscard]] Json outlineJson(const StagePlan& stage);
[[nodiscard]] Json toJson(const TrainingSummary& summary, const std::filesystem::path& folder);

} // namespace tilewright
