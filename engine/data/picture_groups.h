#pragma once

#include "engine/data/epoch_plan.h"

namespace tilewright {

/// A picture with hundreds of questions must not become a whole step.
inline constexpr std::size_t kMostRowsInGroup = 8;

/// Cuts a pack wherever the pictures change.
[[nodiscard]] std::vector<std::size_t> groupSizesIn(std::span<const SampleKey> pack, const Corpus& corpus);

/// Packs the plan's samples so that rows on the same pictures are adjacent, in groups that `groups` draws. In `loads`,
/// only a group's first row keeps its tiles. If no rows share a picture, the packs are just those of packSamples().
void packInGroups(EpochPlan& plan, const Corpus& corpus, Random groups, Random order, const Job& job);

} // namespace tilewright
