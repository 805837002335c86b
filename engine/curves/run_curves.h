#pragma once

#include "engine/curves/series.h"
#include "engine/project/metrics.h"
#include "engine/project/run_folder.h"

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
    /// `plan` places the first step, if the metrics begin in mid-run.
    void append(StepMetrics metrics, std::span<const PlannedStage> plan = {});

    /// In the order in which they first appeared.
    [[nodiscard]] std::span<const Curve> curves() const { return m_curves; }
    [[nodiscard]] std::span<const StageSpan> stages() const { return m_stages; }
    /// `positions().last` is the number of steps done.
    [[nodiscard]] PositionRange positions() const;
    /// The last 20 steps of the last stage, oldest first.
    [[nodiscard]] std::span<const StepMetrics> recent() const { return m_recent; }
    /// Null outside the run.
    [[nodiscard]] const StageSpan* stageAt(Position position) const;
    /// Empty if the run has not reached that stage.
    [[nodiscard]] std::optional<Position> positionOf(int stageIndex, std::int64_t step) const;

private:
    void enterStage(const StepMetrics& metrics, std::span<const PlannedStage> plan);
    void add(Quantity quantity, std::string_view part, bool isValidation, double value);

    std::vector<Curve> m_curves;
    std::vector<StageSpan> m_stages;
    std::vector<StepMetrics> m_recent;
};

} // namespace tilewright
