#include "engine/train/optimiser.h"

#include "engine/base/error.h"

#include <ATen/ops/zeros_like.h>

namespace tilewright {

Optimiser::Optimiser(const ParameterStore& parameters, const PerPart<double>& rateFactors)
    : m_parameters(&parameters), m_rateFactors(rateFactors) {
    const FlatParameters& flat = parameters.flat();
    m_buffers = {flat.values, flat.masters, flat.gradients, at::zeros_like(flat.masters), at::zeros_like(flat.masters)};
}

double Optimiser::update(const Step& step) {
    constexpr double kBeta1 = 0.9;
    constexpr double kBeta2 = 0.999;
    for (std::int64_t first = 0; const Part part : kParts) {
        const std::int64_t size = m_parameters->flat().partSizes[part];
        if (size > 0)
            m_partNorms[part] = ops::euclideanNorm(m_buffers.gradients.narrow(0, first, size)) / step.lossWeight;
        first += size;
    }
    double norm = 0;
    for (const std::optional<double>& ofPart : m_partNorms.values) norm = std::hypot(norm, ofPart.value_or(0));
    if (!std::isfinite(norm)) {
        m_buffers.gradients.zero_();
        return norm;
    }
    const double clipping = step.clipNorm > 0 ? std::min(1.0, step.clipNorm / (norm + 1e-6)) : 1;
    ++m_updates;
    for (std::int64_t first = 0; const Part part : kParts) {
        const std::int64_t size = m_parameters->flat().partSizes[part];
        if (size == 0) continue;
        const auto own = [&](const at::Tensor& flat) { return flat.narrow(0, first, size); };
        const double rate = step.learningRate * m_rateFactors[part];
        ops::adamW({own(m_buffers.values), own(m_buffers.masters), own(m_buffers.gradients),
                    own(m_buffers.firstMoments), own(m_buffers.secondMoments)},
                   {.gradientScale = static_cast<float>(clipping / step.lossWeight),
                    .decayFactor = static_cast<float>(1 - (rate * step.weightDecay)),
                    .stepSize = static_cast<float>(rate / (1 - std::pow(kBeta1, m_updates))),
                    .secondCorrection = static_cast<float>(1 / std::sqrt(1 - std::pow(kBeta2, m_updates))),
                    .firstShare = static_cast<float>(1 - kBeta1),
                    .secondShare = static_cast<float>(1 - kBeta2),
                    .epsilon = 1e-8F});
        first += size;
    }
    m_parameters->refreshCopies();
    return norm;
}

NamedTensors Optimiser::moments() const {
    NamedTensors views;
    for (const auto& [name, view] : m_parameters->namedViews(m_buffers.firstMoments)) views[name + ".first"] = view;
    for (const auto& [name, view] : m_parameters->namedViews(m_buffers.secondMoments)) views[name + ".second"] = view;
    return views;
}

void Optimiser::restore(const NamedTensors& saved, std::int64_t updates, const std::filesystem::path& origin) {
    for (const auto& [name, view] : moments()) {
        const auto found = saved.find(name);
        if (found == saved.end() || found->second.sizes() != view.sizes())
            fail("{}: tensor {} is missing or misshapen", origin.string(), name);
        view.copy_(found->second);
    }
    m_updates = updates;
}

} // namespace tilewright
