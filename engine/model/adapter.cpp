#include "engine/model/adapter.h"

#include "engine/model/adapter_tensors.h"
#include "engine/ops/products.h"

#include <ATen/ops/full.h>

namespace tilewright {

at::Tensor Adapter::Projection::inWide(const at::Tensor& wide) const {
    return wide.narrow(0, row, outputs).narrow(1, column, rank);
}

at::Tensor Adapter::Projection::inFlat(const at::Tensor& flat) const {
    return flat.narrow(0, offset, outputs * rank).view({outputs, rank});
}

Adapter::Adapter(const Parameter& weight, const NamedTensors& weights, std::uint64_t site)
    : m_a{weight.part, {0, weight.shape[1]}}, m_b{weight.part, {0}}, m_outputs(weight.shape[0]), m_site(site) {
    std::int64_t end = 0;
    for (const auto& [name, shape] : weight.stored) {
        end += shape[0];
        const auto a = weights.find(name + kLoraA);
        if (a == weights.end()) continue;
        const std::int64_t rank = a->second.size(0);
        if (m_a.stored.empty() || !weights.at(m_a.stored.back().name).equal(a->second)) {
            m_a.stored.push_back({a->first, a->second.sizes().vec()});
            m_a.shape[0] += rank;
        }
        m_projections.push_back({name, m_a.stored.back().name, end - shape[0], shape[0], m_a.shape[0] - rank, rank,
                                 m_b.shape[0], weights.at(name + kLoraScale).item<double>()});
        m_b.stored.push_back({name + kLoraB, {shape[0], rank}});
        m_b.shape[0] += shape[0] * rank;
    }
}

void Adapter::refresh() {
    if (!m_wide.defined()) m_wide = m_b.value.new_zeros({m_outputs, m_a.shape[0]});
    for (const Projection& each : m_projections) each.inWide(m_wide).copy_(each.inFlat(m_b.value)).mul_(each.scale);
}

void Adapter::complete(NamedTensors& tensors) const {
    for (const Projection& each : m_projections) {
        tensors.try_emplace(each.name + kLoraA, tensors.at(each.nameOfA));
        tensors[each.name + kLoraScale] = at::full({1}, each.scale, at::kFloat);
    }
}

at::Tensor Adapter::kept(const at::Tensor& input, const ops::Dropout& dropout) const {
    return drops(dropout) ? ops::drop(input, dropout, m_site) : input;
}

void Adapter::addTo(const at::Tensor& output, const at::Tensor& input, const ops::Dropout& dropout) const {
    ops::multiply(ops::multiply(kept(input, dropout), m_a.value.t()), m_wide.t(),
                  {.residual = output, .isInPlace = true});
}

void Adapter::backward(const at::Tensor& inputGradient, const at::Tensor& outputGradient, const at::Tensor& input,
                       const ops::Dropout& dropout) const {
    const at::Tensor ofNarrow = ops::multiply(outputGradient, m_wide);
    if (trains()) {
        const at::Tensor seen = kept(input, dropout);
        ops::addWeightGradient(m_a.gradient, ofNarrow, seen);
        const at::Tensor ofWide = m_b.gradient.new_zeros(m_wide.sizes());
        ops::addWeightGradient(ofWide, outputGradient, ops::multiply(seen, m_a.value.t()));
        for (const Projection& each : m_projections) each.inFlat(m_b.gradient).add_(each.inWide(ofWide), each.scale);
    }
    if (drops(dropout))
        ops::addDropped(inputGradient, ops::multiply(ofNarrow, m_a.value), dropout, m_site);
    else
        ops::multiply(ofNarrow, m_a.value, {.residual = inputGradient, .isInPlace = true});
}

} // namespace tilewright
