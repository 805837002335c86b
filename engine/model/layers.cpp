#include "engine/model/layers.h"

#include "engine/model/adapter.h"
#include "engine/ops/decoding.h"
#include "engine/ops/products.h"

namespace tilewright {

at::Tensor valueOf(const Parameter* parameter) {
    return parameter != nullptr ? parameter->value : at::Tensor();
}

at::Tensor sumsOf(const Parameter* parameter) {
    return parameter != nullptr ? parameter->gradient : at::Tensor();
}

Linear::Linear(const Scope& scope, const std::vector<Output>& outputs, std::int64_t inputWidth, bool hasBias) {
    std::vector<StoredTensor> weights;
    std::vector<StoredTensor> biases;
    std::int64_t width = 0;
    for (const Output& output : outputs) {
        weights.push_back({(scope / output.name).path("weight"), {output.width, inputWidth}});
        biases.push_back({(scope / output.name).path("bias"), {output.width}});
        width += output.width;
    }
    m_weight = scope.store->declareProjection(scope.part, {width, inputWidth}, std::move(weights));
    if (hasBias) m_bias = scope.store->declare(scope.part, {width}, std::move(biases));
}

bool Linear::trains() const {
    return m_weight->trains() || (m_weight->adapter && m_weight->adapter->trains());
}

at::Tensor Linear::matrix(at::ScalarType dtype) const {
    return m_weight->value.defined() ? m_weight->value : ops::fromNf4(m_weight->packed, dtype).view(m_weight->shape);
}

ops::Fp8 Linear::matrixInFp8(ops::Fp8Layout wanted) const {
    auto& [isKept, cast] = *m_weight->fp8;
    if (!isKept) return ops::toFp8(m_weight->value, wanted);
    if (!cast.scale.defined()) cast = ops::toFp8(m_weight->value, {.straight = true, .transposed = true});
    return cast;
}

at::Tensor Linear::forward(const at::Tensor& input, const ops::Dropout& dropout) const {
    return forwardOnto({}, input, dropout);
}

at::Tensor Linear::forwardOnto(const at::Tensor& residual, const at::Tensor& input, const ops::Dropout& dropout) const {
    const at::ScalarType dtype = input.scalar_type();
    at::Tensor output = m_weight->fp8 ? ops::project(ops::toFp8(input, {.straight = true}),
                                                     matrixInFp8({.straight = true}), valueOf(m_bias), dtype)
                                      : ops::project(input, matrix(dtype), valueOf(m_bias), residual);
    if (m_weight->fp8 && residual.defined()) output.add_(residual);
    if (m_weight->adapter) m_weight->adapter->addTo(output, input, dropout);
    return output;
}

void Linear::addWeightGradient(const at::Tensor& outputGradient, const at::Tensor& input) const {
    if (m_weight->trainedRows.defined())
        ops::addWeightGradient(m_weight->rowGradient, outputGradient.index_select(1, m_weight->trainedRows), input);
    if (m_weight->trains()) ops::addWeightGradient(m_weight->gradient, outputGradient, input);
}

at::Tensor Linear::backwardWithoutAdapters(const at::Tensor& outputGradient, const at::Tensor& input) const {
    const at::ScalarType dtype = outputGradient.scalar_type();
    if (!m_weight->fp8) {
        addWeightGradient(outputGradient, input);
        return ops::multiply(outputGradient, matrix(dtype));
    }
    const ops::Fp8 gradient =
        ops::toFp8(outputGradient, {.straight = true, .transposed = m_weight->trains(), .isGradient = true});
    if (m_weight->trains())
        ops::addWeightGradient(m_weight->gradient, gradient, ops::toFp8(input, {.transposed = true}));
    return ops::projectBack(gradient, matrixInFp8({.transposed = true}), dtype);
}

at::Tensor Linear::backward(const at::Tensor& outputGradient, const at::Tensor& input,
                            const ops::Dropout& dropout) const {
    at::Tensor inputGradient = backwardWithoutAdapters(outputGradient, input);
    if (m_weight->adapter) m_weight->adapter->backward(inputGradient, outputGradient, input, dropout);
    return inputGradient;
}

void multiplyInFp8(const ParameterStore& loaded) {
    const auto suits = [](std::int64_t size) { return size % ops::kFp8Multiple == 0; };
    for (const Parameter& each : loaded.declared())
        if (each.isProjection && !each.packed.codes.defined() && std::ranges::all_of(each.shape, suits))
            each.fp8 = {.isKept = loaded.sharding() == nullptr}; // or every rank would hold all of the matrices
}

Norm::Norm(const Scope& scope, std::int64_t width, bool isLayerNorm, double epsilon)
    : m_weight(scope.declare("weight", {width})), m_bias(isLayerNorm ? scope.declare("bias", {width}) : nullptr),
      m_epsilon(epsilon) {}

ops::Normed Norm::forward(const at::Tensor& input) const {
    return ops::norm(input, m_weight->value, valueOf(m_bias), m_epsilon);
}

std::pair<at::Tensor, ops::Normed> Norm::forwardOfSum(const at::Tensor& base, const ops::ScaledBranch& branch) const {
    return ops::normOfSum(base, branch, m_weight->value, valueOf(m_bias), m_epsilon);
}

at::Tensor Norm::backward(const at::Tensor& outputGradient, const at::Tensor& input, const ops::Normed& normed,
                          const at::Tensor& residualGradient) const {
    return ops::normBackward(outputGradient, input, m_weight->value, normed, m_bias != nullptr, residualGradient,
                             {m_weight->gradient, sumsOf(m_bias)});
}

} // namespace tilewright
