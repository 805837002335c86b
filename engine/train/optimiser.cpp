#include "engine/train/optimiser.h"

#include "engine/base/error.h"
#include "engine/train/ranks/shards.h"

#include <ATen/ops/zeros_like.h>

namespace tilewright {

Optimiser::Optimiser(const ParameterStore& parameters, const PerPart<double>& rateFactors)
    : m_parameters(&parameters), m_shards(Shards::of(parameters)), m_rateFactors(rateFactors) {
    const FlatParameters& flat = parameters.flat();
    m_buffers = {flat.values, flat.masters, flat.gradients, at::zeros_like(flat.masters), at::zeros_like(flat.masters)};
    if (m_shards == nullptr) return;
    m_shards->enlist(m_buffers.firstMoments);
    m_shards->enlist(m_buffers.secondMoments);
}

double Optimiser::update(const Step& step) {
    if (m_shards == nullptr) return updateOwn(step);
    double norm = 0;
    m_shards->ranks().jointly(Message::of(Order::Update, step), [&] { norm = updateOwn(step); });
    return norm;
}

double Optimiser::measureGradient(double lossWeight) {
    PerPart<double> own;
    for (std::int64_t first = 0; const Part part : kParts) {
        const std::int64_t size = m_parameters->flat().partSizes[part];
        if (size > 0) own[part] = ops::euclideanNorm(m_buffers.gradients.narrow(0, first, size));
        first += size;
    }
    const std::vector ofRanks = m_shards != nullptr ? m_shards->ranks().exchange(own) : std::vector{own};
    double norm = 0;
    for (const Part part : kParts) {
        if (m_parameters->flat().partSizes[part] == 0) continue;
        double ofPart = 0;
        for (const PerPart<double>& ofRank : ofRanks) ofPart = std::hypot(ofPart, ofRank[part]);
        m_partNorms[part] = ofPart / lossWeight;
        norm = std::hypot(norm, ofPart / lossWeight);
    }
    return norm;
}

double Optimiser::updateOwn(const Step& step) {
    constexpr double kBeta1 = 0.9;
    constexpr double kBeta2 = 0.999;
    const double norm = measureGradient(step.lossWeight);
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
    if (m_shards != nullptr) m_shards->gatherResidentWeights();
    m_parameters->refreshCopies();
    return norm;
}

std::array<std::pair<const char*, at::Tensor>, 2> Optimiser::momentsBySuffix() const {
    return {{{".first", m_buffers.firstMoments}, {".second", m_buffers.secondMoments}}};
}

NamedTensors Optimiser::moments() const {
    NamedTensors views;
    for (const auto& [suffix, buffer] : momentsBySuffix())
        for (const auto& [name, view] : m_parameters->namedViews(buffer)) views[name + suffix] = view;
    return views;
}

void Optimiser::restore(const NamedTensors& saved, std::int64_t updates, const std::filesystem::path& origin) {
    if (m_shards != nullptr && m_shards->ranks().leads())
        m_shards->ranks().order(Message::of(Order::Restore, absolute(origin).string(), updates));
    for (const auto& [suffix, buffer] : momentsBySuffix()) {
        for (const auto& [name, view] : m_parameters->namedViews(buffer)) {
            const auto found = saved.find(name + suffix);
            if (found == saved.end() || found->second.sizes() != view.sizes())
                fail("{}: tensor {}{} is missing or misshapen", origin.string(), name, suffix);
            if (m_shards != nullptr)
                m_shards->keepShare(buffer, view.storage_offset(), found->second);
            else
                copyStored(view, found->second);
        }
    }
    m_updates = updates;
}

} // namespace tilewright
