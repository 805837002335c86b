#pragma once

#include "engine/base/random.h"
#include "engine/project/run_folder.h"

namespace tilewright {

/// One use of a row in a step. Runs of formats 1 and 2 have only the row, pack, loss and margin.
struct RowRecord {
    SampleKey key;                ///< its row always; the rest if the step is detailed
    int pack = 0;                 ///< of the step, from 0
    double loss = 0;              ///< the mean of its supervised tokens; NaN if that is not finite
    std::optional<double> margin; ///< of a pair in a preference stage
    std::string dataset;
    int tokens = 0;
    int tiles = 0;
    int supervisedTokens = 0;
    int rejectedTokens = 0; ///< supervised, of a pair's rejected side if that was run
    double weight = 0;      ///< its part of the step's weights, which sum to 1
    double share = 0;       ///< its part of the step's loss; they sum to 1, or are NaN as the loss is
    /// Of its supervised tokens in order, before the step's update. Empty unless the step has token losses.
    std::vector<float> tokenLosses;
    std::vector<float> rejectedLosses;
};

struct StepRecord {
    RunPoint id; ///< just after the step
    std::string stage;
    std::vector<RowRecord> rows; ///< pack after pack
    bool isDetailed = false;     ///< false in runs of formats 1 and 2
    bool isAugmented = false;    ///< false where the stage turns augmentation off
    bool hasTokenLosses = false; ///< false too once they have given way to the size cap

    [[nodiscard]] int packCount() const { return rows.empty() ? 0 : rows.back().pack + 1; }
    /// What loadTiles() and imagesOf() take to give the row's pictures as they were in this step.
    [[nodiscard]] std::optional<SampleKey> useOf(const RowRecord& row) const {
        return isAugmented ? std::optional(row.key) : std::nullopt;
    }
    /// Indices into `rows`: those that are not finite, then by falling share, or by loss where there are no shares.
    [[nodiscard]] std::vector<std::size_t> ranking() const;
};

/// Empty if the run has not recorded that step. Bisects the files, and is safe while an engine writes them.
/// Not for the run's own engine, whose lock a look at the run's status would release.
[[nodiscard]] std::optional<StepRecord> readStepRecord(const RunFolder& run, RunPoint id);

/// The step's line of samples.jsonl.
[[nodiscard]] std::string toJsonLine(const StepRecord& record);

} // namespace tilewright
