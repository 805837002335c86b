#pragma once

#include "engine/model/parameters.h"
#include "engine/ops/fused.h"

// Layers have no state of their own and use no autograd: the caller keeps what backward needs. Activations are
// contiguous [rows, width]. Backward adds to the gradients of the parameters that train.
namespace tilewright {

/// Where a layer declares its parameters.
struct Scope {
    ParameterStore* store;
    Part part;
    std::string prefix;

    [[nodiscard]] Scope operator/(std::string_view name) const { return {store, part, path(name) + '.'}; }
    [[nodiscard]] std::string path(std::string_view name) const { return prefix + std::string(name); }
    [[nodiscard]] const Parameter* declare(std::string_view name, const std::vector<std::int64_t>& shape) const {
        return store->declare(part, path(name), shape);
    }
};

// Undefined for a parameter that is absent.
[[nodiscard]] at::Tensor valueOf(const Parameter* parameter);
[[nodiscard]] at::Tensor sumsOf(const Parameter* parameter);

/// A product with a matrix that may be fused, frozen in 4 bits, cast to FP8, and have adapters. Only those feel
/// `dropout`.
class Linear {
public:
    /// A stored projection and its number of outputs. Several are fused into one matrix.
    struct Output {
        std::string_view name;
        std::int64_t width;
    };

    Linear(const Scope& scope, const std::vector<Output>& outputs, std::int64_t inputWidth, bool hasBias);
    Linear(const Parameter* weight, const Parameter* bias) : m_weight(weight), m_bias(bias) {}

    /// Whether its weight or its adapters do.
    [[nodiscard]] bool trains() const;
    [[nodiscard]] at::Tensor forward(const at::Tensor& input, const ops::Dropout& dropout = {}) const;
    /// residual + forward(input), in the product's own pass.
    [[nodiscard]] at::Tensor forwardOnto(const at::Tensor& residual, const at::Tensor& input,
                                         const ops::Dropout& dropout = {}) const;
    /// The bias's gradient, if it has one that trains. Backward leaves it to the kernel that writes `outputGradient`.
    [[nodiscard]] at::Tensor biasSums() const { return sumsOf(m_bias); }
    /// `input` may be undefined while all of the layer is frozen.
    void addWeightGradient(const at::Tensor& outputGradient, const at::Tensor& input) const;
    /// addWeightGradient(), the adapters' gradients, and the input's.
    [[nodiscard]] at::Tensor backward(const at::Tensor& outputGradient, const at::Tensor& input,
                                      const ops::Dropout& dropout = {}) const;

private:
    [[nodiscard]] at::Tensor matrix(at::ScalarType dtype) const;
    [[nodiscard]] ops::Fp8 matrixInFp8(ops::Fp8Layout wanted) const;
    [[nodiscard]] at::Tensor backwardWithoutAdapters(const at::Tensor& outputGradient, const at::Tensor& input) const;

    const Parameter* m_weight;
    const Parameter* m_bias = nullptr;
};

/// Until the next load, the blocks' matrices do their products in FP8, but for those in 4 bits or of odd shapes.
void multiplyInFp8(const ParameterStore& loaded);

class Norm {
public:
    Norm(const Scope& scope, std::int64_t width, bool isLayerNorm, double epsilon);

    [[nodiscard]] ops::Normed forward(const at::Tensor& input) const;
    /// base + branch, and forward() of it.
    [[nodiscard]] std::pair<at::Tensor, ops::Normed> forwardOfSum(const at::Tensor& base,
                                                                  const ops::ScaledBranch& branch) const;
    /// The input's gradient, added in place to `residualGradient` if that is defined.
    [[nodiscard]] at::Tensor backward(const at::Tensor& outputGradient, const at::Tensor& input,
                                      const ops::Normed& normed, const at::Tensor& residualGradient = {}) const;

private:
    const Parameter* m_weight;
    const Parameter* m_bias;
    double m_epsilon;
};

} // namespace tilewright
