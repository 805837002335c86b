#pragma once

#include "engine/remote/run_access.h"

#include <QString>

namespace tilewright {

/// One use of a row, in one step.
struct StepRow {
    RunPoint step;
    std::string stage;
    RowRecord record;
    std::optional<SampleKey> use;  ///< what its augmentation was drawn from, if it had any
    std::optional<RowLabel> label; ///< while the run's data can be read

    [[nodiscard]] std::int64_t row() const { return record.key.row; }
};

/// The rows of one step, or the leading rows of several.
struct StepRows {
    std::vector<StepRow> rows;         ///< those that are not finite, then by falling share of their step's loss
    std::vector<DatasetMark> datasets; ///< that the labels refer to
    int stepCount = 0;                 ///< of those that the run has a record of
    int packCount = 0;                 ///< of a single step
    bool hasShares = false;            ///< old runs recorded none, and a loss that is not finite has none
};

/// Without labels, and so without a look at the data.
[[nodiscard]] StepRows readStepRows(RunAccess& run, std::span<const RunPoint> steps, const Job& job);
/// Throws Error if the data is gone or has changed.
[[nodiscard]] StepRows withLabels(StepRows step, RunAccess& run, const Job& job);

[[nodiscard]] QString lossText(double loss);
[[nodiscard]] QString shareText(double share);
/// Such as "Stage 2, step 1,200".
[[nodiscard]] QString stepText(std::string_view stage, std::int64_t step);

} // namespace tilewright
