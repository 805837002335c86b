#pragma once

#include "engine/project/metrics.h"

#include <array>

namespace tilewright {

/// The median of the last N values.
template <std::size_t N>
class RunningMedian {
public:
    void add(double value);
    [[nodiscard]] std::size_t size() const { return std::min(m_added, N); }
    [[nodiscard]] double median() const { return m_sorted.at(size() / 2); }

private:
    std::array<double, N> m_recent{};
    std::array<double, N> m_sorted{};
    std::size_t m_added = 0;
};

/// Tells of each step, from the steps before it in its stage alone, whether it is a spike: its loss lies far above
/// their level, measured by how much they moved from one to the next, or its loss or gradient is not finite.
class SpikeDetector {
public:
    /// No verdict depends on more finite steps than these.
    static constexpr int kMemory = 48;

    /// Takes a run's steps in order.
    [[nodiscard]] bool add(const StepMetrics& metrics);
    /// The level that the last step was measured against; NaN for a stage's first.
    [[nodiscard]] double usualLoss() const { return m_usual; }

private:
    std::string m_stage;
    RunningMedian<9> m_level;
    RunningMedian<kMemory - 1> m_moves;
    double m_previous = 0;
    double m_usual = 0;
};

} // namespace tilewright
