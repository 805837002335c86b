#pragma once

#include "engine/project/record_extent.h"
#include "engine/project/spikes.h"
#include "engine/project/step_record.h"
#include "engine/project/tensorboard.h"
#include "engine/project/token_losses.h"

namespace tilewright {

/// Writes all that a run records of each step.
class RunLog {
public:
    /// Drops what lies beyond `kept`: those steps are about to be done again.
    RunLog(const RunFolder& run, const RecordExtent& kept);

    void append(const StepMetrics& metrics, const StepRecord& record, std::span<const SampleGeneration> generations,
                std::uint64_t tokenLossCapBytes);
    /// That of the last step, if it validated.
    [[nodiscard]] std::optional<double> validationLoss() const { return m_extent.validationLoss; }
    /// For a stage that ends without its last steps. The loss is in no step's line, and only `end`'s checkpoint has it.
    void skipTo(RunPoint end, double validationLoss) { m_extent = {.last = end, .validationLoss = validationLoss}; }
    /// Puts the records on disk, for a checkpoint to refer to. Throws if a step could not be written whole.
    [[nodiscard]] RecordExtent sync();

private:
    RunFolder m_run;
    RecordExtent m_extent;
    File m_metrics;
    File m_samples;
    File m_generations;
    TokenLossWriter m_tokenLosses;
    std::optional<TensorBoardWriter> m_tensorBoard;
    SpikeDetector m_spikes;
    bool m_isTorn = false;
};

} // namespace tilewright
