#include "engine/project/pace.h"

namespace tilewright {

void Pace::add(const std::string& stage, std::int64_t step, std::int64_t tokens, double seconds) {
    if (stage != m_stage || step <= m_step) m_steps.clear();
    m_steps.push_back({m_steps.empty() ? 1 : step - m_step, tokens, seconds});
    if (m_steps.size() > kStepsKept) m_steps.pop_front();
    m_stage = stage;
    m_step = step;
}

Pace::Step Pace::sum() const {
    Step sum{.span = 0};
    for (const Step& step : m_steps) sum = {sum.span + step.span, sum.tokens + step.tokens, sum.seconds + step.seconds};
    return sum;
}

std::optional<double> Pace::tokensPerSecond() const {
    const Step all = sum();
    return all.seconds > 0 ? std::optional(static_cast<double>(all.tokens) / all.seconds) : std::nullopt;
}

std::optional<double> Pace::secondsFor(std::int64_t steps) const {
    const Step all = sum();
    if (all.span == 0) return std::nullopt;
    return all.seconds * static_cast<double>(steps) / static_cast<double>(all.span);
}

} // namespace tilewright
