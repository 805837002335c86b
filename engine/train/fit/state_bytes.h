#pragma once

#include "engine/train/fit/needs.h"
#include "engine/train/part_plan.h"

namespace tilewright {

/// For a model that computes in values of `valueBytes`, with its blocks' products perhaps in `fp8`.
[[nodiscard]] StateBytes stateBytesOf(const PartPlans& parts, const ModelConfig& config, int valueBytes,
                                      StateShare share = {}, bool fp8 = false);

} // namespace tilewright
