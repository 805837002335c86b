#pragma once

#include "engine/train/record/fixed_rows.h"

namespace tilewright {

/// The steps between a stage's validations and between its sample generations. What the settings leave open follows
/// from the arithmetic that each needs and not from a clock, so that a run that is resumed or repeated has the same.
struct Cadence {
    std::int64_t validation = 0; ///< 0 for none
    std::int64_t samples = 0;    ///< 0 for none
};

[[nodiscard]] Cadence planCadence(const StageContext& stage, const FixedRows& samples);

} // namespace tilewright
