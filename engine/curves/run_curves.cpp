#include "engine/curves/run_curves.h"

#include <algorithm>
#include <cmath>

namespace tilewright {

void RunCurves::append(const StepMetrics& metrics, std::span<const PlannedStage> plan) {
    constexpr std::size_t kRecentSteps = 20;
    if (m_recent.empty() || metrics.stage != m_recent.back().stage || metrics.step <= m_recent.back().step)
        enterStage(metrics, plan);
    if (m_recent.size() < kRecentSteps) {
        m_recent.emplace_back();
    } else {
        std::ranges::rotate(m_recent, m_recent.begin() + 1);
    }
    m_recent.back() = metrics;
    const Position position = m_stages.back().positions.last = m_stages.back().offset + metrics.step;

    add(Quantity::Loss, metrics.loss);
    add(Quantity::GradientNorm, metrics.gradientNorm);
    add(Quantity::LearningRate, metrics.learningRate);
    if (metrics.seconds > 0) add(Quantity::TokensPerSecond, static_cast<double>(metrics.tokens) / metrics.seconds);
    if (metrics.peakShare) add(Quantity::PeakShare, *metrics.peakShare);
    if (metrics.memoryBytes) add(Quantity::Memory, static_cast<double>(*metrics.memoryBytes));
    if (metrics.waitSeconds) add(Quantity::Waiting, *metrics.waitSeconds);
    if (metrics.validationLoss) add(Quantity::Loss, *metrics.validationLoss, {}, true);
    for (const auto& [name, value] : metrics.datasetLosses) add(Quantity::DatasetLoss, value, name);
    for (const auto& [name, value] : metrics.datasetValidationLosses) add(Quantity::DatasetLoss, value, name, true);
    for (const auto& [name, value] : metrics.partGradientNorms) add(Quantity::GradientNorm, value, name);
    for (const bool isValidation : {false, true})
        if (const auto& pairs = isValidation ? metrics.validationPreference : metrics.preference) {
            add(Quantity::Margin, pairs->margin, {}, isValidation);
            add(Quantity::Accuracy, pairs->accuracy, {}, isValidation);
        }

    const bool isSpike = m_detector.add(metrics);
    if (!std::isfinite(metrics.loss + metrics.gradientNorm + metrics.validationLoss.value_or(0))) {
        m_notFinite.append(position, 0);
    } else if (isSpike) {
        m_spikes.append(position, metrics.loss);
    }
}

void RunCurves::enterStage(const StepMetrics& metrics, std::span<const PlannedStage> plan) {
    const int next = m_stages.empty() ? 0 : m_stages.back().index + 1;
    StageSpan stage{.index = next, .name = metrics.stage, .offset = positions().last};
    Position planned = 0;
    for (int index = 0; index < std::ssize(plan); planned += plan[index++].steps) {
        if (index < next || plan[index].name != metrics.stage) continue;
        stage.index = index;
        stage.offset = std::max(stage.offset, planned);
        break;
    }
    stage.positions.first = stage.offset + metrics.step;
    m_stages.push_back(std::move(stage));
    m_recent.clear();
}

void RunCurves::add(Quantity quantity, double value, std::string_view part, bool isValidation) {
    auto curve = std::ranges::find_if(m_curves, [&](const Curve& known) {
        return known.key.quantity == quantity && known.key.isValidation == isValidation && known.key.part == part;
    });
    if (curve == m_curves.end()) curve = m_curves.insert(curve, {.key = {quantity, std::string(part), isValidation}});
    curve->series.append(positions().last, value);
}

PositionRange RunCurves::positions() const {
    return m_stages.empty() ? PositionRange{}
                            : PositionRange{m_stages.front().positions.first, m_stages.back().positions.last};
}

std::vector<Position> RunCurves::faults() const {
    std::vector<Position> found;
    for (const Series* series : {&m_spikes, &m_notFinite})
        for (std::size_t index = 0; index < series->size(); ++index) found.push_back((*series)[index].position);
    std::ranges::inplace_merge(found, found.begin() + static_cast<std::ptrdiff_t>(m_spikes.size()));
    return found;
}

Position RunCurves::stepHolding(Position position) const {
    if (!positions().contains(position)) return position;
    const Series& loss = m_curves.front().series;
    return loss[loss.lowerBound(position)].position;
}

const StageSpan* RunCurves::stageAt(Position position) const {
    for (const StageSpan& stage : m_stages)
        if (stage.positions.contains(position)) return &stage;
    return nullptr;
}

std::optional<Position> RunCurves::positionOf(RunPoint point) const {
    const auto stage = std::ranges::find(m_stages, point.stage, &StageSpan::index);
    return stage == m_stages.end() ? std::nullopt : std::optional(stage->offset + point.step);
}

} // namespace tilewright
