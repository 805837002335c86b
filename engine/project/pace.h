#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

namespace tilewright {

/// How fast the last steps of a stage went.
class Pace {
public:
    static constexpr std::size_t kStepsKept = 50;

    /// A step of another stage, or an earlier one, starts afresh.
    void add(const std::string& stage, std::int64_t step, std::int64_t tokens, double seconds);

    /// Both are empty before the first step.
    [[nodiscard]] std::optional<double> tokensPerSecond() const;
    [[nodiscard]] std::optional<double> secondsFor(std::int64_t steps) const;

private:
    struct Step {
        std::int64_t span = 1; ///< the planned steps that it stood for
        std::int64_t tokens = 0;
        double seconds = 0;
    };

    [[nodiscard]] Step sum() const;

    std::string m_stage;
    std::int64_t m_step = 0;
    std::deque<Step> m_steps;
};

} // namespace tilewright
