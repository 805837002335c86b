#pragma once

#include "engine/base/job.h"
#include "engine/curves/run_history.h"

namespace tilewright {

/// How a file of writeCurvesCsv() begins.
[[nodiscard]] std::string curvesCsvStart();

/// A record for each step of each run and a column for each curve, not smoothed.
void writeCurvesCsv(const std::filesystem::path& path, const RunHistories& runs, const Job& job = {});

} // namespace tilewright
