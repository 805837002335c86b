#pragma once

#include "engine/model/parameters.h"
#include "engine/ops/fused.h"

namespace tilewright {

class Shards;

/// AdamW, with betas 0.9 and 0.999 and epsilon 1e-8, on the flat buffers of all that trains.
/// Of several ranks each has one for its shard, and rank 0's drives the others.
class Optimiser {
public:
    struct Step {
        double learningRate = 0;
        double weightDecay = 0;
        double clipNorm = 0;   ///< 0 for none
        double lossWeight = 1; ///< the step's sum of token weights, by which the summed gradient is divided
    };

    /// A part's rate is the step's times its factor.
    explicit Optimiser(const ParameterStore& parameters, const PerPart<double>& rateFactors = {{1, 1, 1}});

    /// Updates the parameters and clears the gradients. Returns the gradient's norm before clipping; if that is not
    /// finite, nothing but the gradients has changed.
    double update(const Step& step);

    [[nodiscard]] std::int64_t updates() const { return m_updates; }
    /// The last update's norm part by part; empty for a part in which nothing trains.
    [[nodiscard]] const PerPart<std::optional<double>>& partNorms() const { return m_partNorms; }
    /// Views of both moments, by name.
    [[nodiscard]] NamedTensors moments() const;
    /// `saved` is what the file `origin` holds. Throws Error if a moment is missing or misshapen.
    void restore(const NamedTensors& saved, std::int64_t updates, const std::filesystem::path& origin);

private:
    double updateOwn(const Step& step);
    [[nodiscard]] double measureGradient(double lossWeight);
    [[nodiscard]] std::array<std::pair<const char*, at::Tensor>, 2> momentsBySuffix() const;

    const ParameterStore* m_parameters;
    Shards* m_shards;
    PerPart<double> m_rateFactors;
    ops::AdamWBuffers m_buffers;
    std::int64_t m_updates = 0;
    PerPart<std::optional<double>> m_partNorms;
};

} // namespace tilewright
