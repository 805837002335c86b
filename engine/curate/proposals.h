#pragma once

#include "engine/data/corpus.h"

// Changed projects whose settings are fitted to the rows, as a start for the user.
namespace tilewright {

/// With these presets as its stages. Unless it has validation data, a share is held out. A single stage gets enough
/// epochs, and if need be small enough packs, to take a few hundred steps; no row is cut for that.
[[nodiscard]] Project withRecipe(const Corpus& corpus, std::span<const std::string> presets);

/// With repeat factors that make each of the stage's datasets bring rows in proportion to its size to the power of
/// `exponent`, in an epoch of about the same length. They are at most kMostAdvisedRepeat and, above 1, whole.
[[nodiscard]] Project withBalance(const Corpus& corpus, int stage, double exponent);

} // namespace tilewright
