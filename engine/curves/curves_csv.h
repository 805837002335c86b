#pragma once

#include "engine/base/job.h"
#include "engine/curves/run_history.h"

namespace tilewright {

/// How the text of curvesCsv() begins.
[[nodiscard]] std::string curvesCsvStart();

/// A record for each step of each run and a column for each curve, not smoothed.
[[nodiscard]] std::string curvesCsv(const RunHistories& runs, const Job& job = {});

} // namespace tilewright
