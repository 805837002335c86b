#pragma once

#include "engine/model/layers.h"

namespace tilewright {

/// The two-layer perceptron from the encoder's features to the decoder's embeddings.
class Projector {
public:
    struct Tape {
        at::Tensor input;
        ops::Normed normed;
        at::Tensor hidden;
        at::Tensor activated;
    };

    Projector(ParameterStore& store, std::int64_t featureWidth, std::int64_t decoderWidth);

    [[nodiscard]] at::Tensor forward(const at::Tensor& features, Tape& tape) const;
    /// Overwrites what the tape holds.
    [[nodiscard]] at::Tensor backward(const at::Tensor& gradient, const Tape& tape) const;

private:
    Projector(const Scope& scope, std::int64_t featureWidth, std::int64_t decoderWidth);

    Norm m_norm;
    Linear m_first;
    Linear m_second;
};

} // namespace tilewright
