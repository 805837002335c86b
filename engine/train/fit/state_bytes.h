#pragma once

#include "engine/train/fit/needs.h"
#include "engine/train/part_plan.h"

namespace tilewright {

/// For a model that computes in values of `valueBytes`.
[[nodiscard]] StateBytes stateBytesOf(const PartPlans& parts, const ModelConfig& config, int valueBytes,
                                      StateShare share = {});

} // namespace tilewright
