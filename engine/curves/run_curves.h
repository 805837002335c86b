#pragma once

#include "engine/curves/series.h"
#include "engine/project/metrics.h"
#include "engine/project/run_folder.h"
#include "engine/project/spikes.h"

#include <span>

namespace tilewright {

enum class Quantity : std::uint8_t {
    Loss,
    DatasetLoss,
    Margin,
    Accuracy,
    GradientNorm,
    LearningRate,
    TokensPerSecond,
    PeakShare,
    Memory,
    Waiting,
};
inline constexpr int kQuantityCount = static_cast<int>(Quantity::Waiting) + 1;

struct CurveKey {
    Quantity quantity = Quantity::Loss;
    std::string part; ///< a dataset or a part of the model; empty for the whole
    bool isValidation = false;

    bool operator==(const CurveKey&) const = default;
};

struct Curve {
    CurveKey key;
    Series series;
};

struct StageSpan {
    int index = 0; ///< in the run's plan, from 0
    std::string name;
    Position offset = 0; ///< step n lies at offset + n
    PositionRange positions;
};

/// A run's steps, as a curve for each figure. Cheap to copy.
class RunCurves {
public:
    /// `plan` places the stages, so that runs line up even if one skips steps or begins in the middle.
    void append(const StepMetrics& metrics, std::span<const PlannedStage> plan = {});

    /// In the order in which they first appeared, which puts the loss first.
    [[nodiscard]] std::span<const Curve> curves() const { return m_curves; }
    [[nodiscard]] std::span<const StageSpan> stages() const { return m_stages; }
    /// `positions().last` is the number of steps done.
    [[nodiscard]] PositionRange positions() const;
    /// The last 20 steps of the last stage, oldest first.
    [[nodiscard]] std::span<const StepMetrics> recent() const { return m_recent; }
    /// The loss at each spike. Steps that are not finite are none.
    [[nodiscard]] const Series& spikes() const { return m_spikes; }
    /// A point at each step whose loss, gradient or validation loss is not finite.
    [[nodiscard]] const Series& notFinite() const { return m_notFinite; }
    /// Both kinds, in order.
    [[nodiscard]] std::vector<Position> faults() const;
    /// The step that holds this position's rows: a step that was left nearly empty has joined the next.
    [[nodiscard]] Position stepHolding(Position position) const;
    /// Null outside the run.
    [[nodiscard]] const StageSpan* stageAt(Position position) const;
    /// Empty if the run has not reached that stage.
    [[nodiscard]] std::optional<Position> positionOf(RunPoint point) const;

private:
    void enterStage(const StepMetrics& metrics, std::span<const PlannedStage> plan);
    void add(Quantity quantity, double value, std::string_view part = {}, bool isValidation = false);

    std::vector<Curve> m_curves;
    std::vector<StageSpan> m_stages;
    std::vector<StepMetrics> m_recent;
    SpikeDetector m_detector;
    Series m_spikes;
    Series m_notFinite;
};

} // namespace tilewright
