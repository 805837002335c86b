#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tilewright {

/// Means over the pairs of a step or of a validation. The losses are not weighted yet.
struct PreferenceMetrics {
    double margin = 0;   ///< the chosen side's reward less the rejected side's
    double accuracy = 0; ///< the share of pairs with a margin above 0
    double chosenReward = 0;
    double rejectedReward = 0;
    double preferenceLoss = 0;
    double qualityLoss = 0;
    double generationLoss = 0;
    double rewardShift = 0;
};

using NamedValues = std::vector<std::pair<std::string, double>>;

/// One line of metrics.jsonl. A value that is not finite is null there and NaN here.
struct StepMetrics {
    std::string stage;
    std::int64_t step = 0;
    double loss = 0;
    double learningRate = 0;
    double gradientNorm = 0;
    std::int64_t tokens = 0;
    double seconds = 0;
    std::optional<double> validationLoss; ///< after this step's update
    std::optional<PreferenceMetrics> preference;
    std::optional<PreferenceMetrics> validationPreference;
    NamedValues datasetLosses;               ///< of the datasets that had rows in the step
    NamedValues datasetValidationLosses;     ///< whenever there is a validation loss
    NamedValues partGradientNorms;           ///< of "encoder", "projector" and "decoder", where they train
    std::optional<double> peakShare;         ///< the model's necessary arithmetic over the device's peak, from 0 to 1
    std::optional<std::int64_t> memoryBytes; ///< the device's peak in this step
    std::optional<double> waitSeconds;       ///< of `seconds`, spent waiting for data
    std::optional<double> flops;             ///< the arithmetic that the model needs for the step
};

[[nodiscard]] std::string toJsonLine(const StepMetrics& metrics);
/// Throws Error if it is no such line.
[[nodiscard]] StepMetrics metricsOfLine(const std::string& line);

/// Visits each figure that the step has, by its key in metrics.jsonl and, within a set of them, its name.
void forEachFigure(const StepMetrics& metrics,
                   const std::function<void(std::string_view key, std::string_view name, double value)>& visit);

/// Follows a metrics file while an engine appends to it.
class MetricsTail {
public:
    struct Update {
        bool restarted = false; ///< a resume took steps back: forget the earlier updates
        std::vector<StepMetrics> steps;
        bool hasMore = false; ///< the limit was reached
    };

    explicit MetricsTail(std::filesystem::path file) : m_file(std::move(file)) {}
    /// The whole lines written since the last call, up to about `byteLimit`.
    [[nodiscard]] Update read(std::size_t byteLimit = SIZE_MAX);
    /// The same without keeping the steps, which is faster and needs a megabyte. `onRestart` comes before any step.
    /// Returns whether the limit was reached.
    bool visit(const std::function<void()>& onRestart, const std::function<void(const StepMetrics&)>& onStep,
               std::size_t byteLimit = SIZE_MAX);

private:
    std::filesystem::path m_file;
    std::uint64_t m_offset = 0;
    std::int64_t m_lineCount = 0;
    std::string m_lastLine;
};

} // namespace tilewright
