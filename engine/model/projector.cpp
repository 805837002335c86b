#include "engine/model/projector.h"

#include "engine/model/tensor_names.h"

namespace tilewright {

Projector::Projector(ParameterStore& store, std::int64_t featureWidth, std::int64_t decoderWidth)
    : Projector(Scope{&store, Part::Projector, std::string(kProjectorPrefix)}, featureWidth, decoderWidth) {}

Projector::Projector(const Scope& scope, std::int64_t featureWidth, std::int64_t decoderWidth)
    : m_norm(scope / "layer_norm", featureWidth, true, 1e-5),
      m_first(scope, {{"linear_1", decoderWidth}}, featureWidth, true),
      m_second(scope, {{"linear_2", decoderWidth}}, decoderWidth, true) {}

at::Tensor Projector::forward(const at::Tensor& features, Tape& tape) const {
    tape.input = features;
    tape.normed = m_norm.forward(features);
    tape.hidden = m_first.forward(tape.normed.output);
    tape.activated = ops::gelu(tape.hidden);
    return m_second.forward(tape.activated);
}

at::Tensor Projector::backward(const at::Tensor& gradient, const Tape& tape) const {
    ops::addColumnSums(m_second.biasSums(), gradient);
    ops::geluBackward(tape.hidden, m_second.backward(gradient, tape.activated), m_first.biasSums());
    return m_norm.backward(m_first.backward(tape.hidden, tape.normed.output), tape.input, tape.normed);
}

} // namespace tilewright
