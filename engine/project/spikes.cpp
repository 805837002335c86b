#include "engine/project/spikes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace tilewright {

template <std::size_t N>
void RunningMedian<N>::add(double value) {
    double& oldest = m_recent.at(m_added % N);
    const bool isFull = m_added++ >= N;
    const std::span sorted = std::span(m_sorted).first(size());
    auto gap = isFull ? std::ranges::lower_bound(sorted, oldest) : sorted.end() - 1;
    for (; gap != sorted.begin() && gap[-1] > value; --gap) *gap = gap[-1];
    for (; gap + 1 != sorted.end() && gap[1] < value; ++gap) *gap = gap[1];
    *gap = value;
    oldest = value;
}

bool SpikeDetector::add(const StepMetrics& metrics) {
    constexpr std::size_t kFewestMoves = 7;
    constexpr double kMoves = 6;        // the median move of Gaussian noise is about its deviation
    constexpr double kLeastShare = 0.1; // these two keep a very smooth or very low curve quiet
    constexpr double kLeastRise = 0.05;
    if (metrics.stage != m_stage || metrics.step == 1) { // two stages may have one name
        *this = {};
        m_stage = metrics.stage;
    }
    m_usual = m_level.size() > 0 ? m_level.median() : std::numeric_limits<double>::quiet_NaN();
    if (!std::isfinite(metrics.loss) || !std::isfinite(metrics.gradientNorm)) return true;
    const bool isSpike =
        m_moves.size() >= kFewestMoves &&
        metrics.loss - m_usual > std::max({kMoves * m_moves.median(), kLeastShare * m_usual, kLeastRise});
    if (m_level.size() > 0) m_moves.add(std::abs(metrics.loss - m_previous));
    m_level.add(metrics.loss);
    m_previous = metrics.loss;
    return isSpike;
}

} // namespace tilewright
