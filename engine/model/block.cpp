#include "engine/model/block.h"

#include "engine/ops/decoding.h"

namespace tilewright {
namespace {

at::Tensor needed(const at::Tensor& rows, const BlockContext& context) {
    return context.neededRows.defined() ? rows.index_select(0, context.neededRows) : rows;
}

/// The gradient of needed().
at::Tensor spread(const at::Tensor& gradient, std::int64_t rows, const BlockContext& context) {
    if (!context.neededRows.defined()) return gradient;
    return gradient.new_zeros({rows, gradient.size(1)}).index_copy_(0, context.neededRows, gradient);
}

ops::Dropout neededDropout(const BlockContext& context) {
    if (context.dropout.rate == 0) return {};
    return {needed(context.dropout.rowKeys, context), context.dropout.rate};
}

at::Tensor dropPathOf(const BlockContext& context, int branch) {
    return context.dropPath.defined() ? context.dropPath.select(0, branch) : at::Tensor();
}

std::vector<Linear::Output> expansionOf(const BlockConfig& config, const BlockNames& names) {
    if (config.gated) return {{names.gate, config.hiddenWidth}, {names.up, config.hiddenWidth}};
    return {{names.up, config.hiddenWidth}};
}

kernels::GeluGate gateOf(Activation activation) {
    if (activation == Activation::Gelu) return {};
    return activation == Activation::TanhGelu ? kernels::kTanhGate : kernels::kQuickGate;
}

} // namespace

Block::Block(const Scope& scope, const BlockConfig& config, const BlockNames& names)
    : m_heads{config.queryHeads, config.keyValueHeads, config.headSize, config.causal}, m_gated(config.gated),
      m_activation(config.activation),
      m_attentionNorm(scope / names.attentionNorm, config.width, config.layerNorm, config.epsilon),
      m_queryKeyValue(scope / names.attention,
                      {{"q_proj", config.queryHeads * config.headSize},
                       {"k_proj", config.keyValueHeads * config.headSize},
                       {"v_proj", config.keyValueHeads * config.headSize}},
                      config.width, config.qkvBias),
      m_queryKeyNorm(scope / names.attention, config),
      m_attentionExit{Linear(scope / names.attention, {{names.attentionOutput, config.width}},
                             config.queryHeads * config.headSize, config.outputBias),
                      config.layerScale ? scope.declare("lambda_1", {config.width}) : nullptr},
      m_mlpNorm(scope / names.mlpNorm, config.width, config.layerNorm, config.epsilon),
      m_expand(scope / "mlp", expansionOf(config, names), config.width, config.mlpBias),
      m_mlpExit{Linear(scope / "mlp", {{names.down, config.width}}, config.hiddenWidth, config.mlpBias),
                config.layerScale ? scope.declare("lambda_2", {config.width}) : nullptr} {}

at::Tensor Block::forward(const at::Tensor& input, const BlockContext& context, BlockTape& tape) const {
    const ops::Dropout dropout = neededDropout(context);
    tape.input = input;
    tape.attentionInput = m_attentionNorm.forward(input);
    tape.fused = m_queryKeyValue.forward(tape.attentionInput.output, context.dropout);
    tape.queryKeyNorm = m_queryKeyNorm.forward(tape.fused);
    if (context.rotation.cosines.defined()) ops::rotate(tape.fused, m_heads.query + m_heads.keyValue, context.rotation);
    tape.attended = attend(tape.fused, context);
    std::tie(tape.middle, tape.mlpInput) = m_mlpNorm.forwardOfSum(
        needed(input, context), m_attentionExit.branchOf(needed(tape.attended.output, context), dropPathOf(context, 0),
                                                         dropout, tape.attentionBranch));

    tape.hidden = m_expand.forward(tape.mlpInput.output, dropout);
    tape.activated = m_gated ? ops::swiGlu(tape.hidden) : ops::gelu(tape.hidden, gateOf(m_activation));
    at::Tensor output = m_mlpExit.forward(tape.middle, tape.activated, dropPathOf(context, 1), dropout, tape.mlpBranch);

    // A projection's input serves its weight's gradient and nothing else.
    if (!m_queryKeyValue.trains()) tape.attentionInput.output.reset();
    if (!m_expand.trains()) tape.mlpInput.output.reset();
    if (!m_mlpExit.projection.trains()) tape.activated.reset();
    return output;
}

at::Tensor Block::backward(at::Tensor gradient, const BlockContext& context, const BlockTape& tape) const {
    const ops::Dropout dropout = neededDropout(context);
    const at::Tensor ofActivated =
        m_mlpExit.backward(gradient, tape.activated, dropPathOf(context, 1), dropout, tape.mlpBranch);
    if (m_gated) {
        ops::swiGluBackward(tape.hidden, ofActivated);
        ops::addColumnSums(m_expand.biasSums(), tape.hidden);
    } else {
        ops::geluBackward(tape.hidden, ofActivated, m_expand.biasSums(), gateOf(m_activation));
    }
    gradient = m_mlpNorm.backward(m_expand.backward(tape.hidden, tape.mlpInput.output, dropout), tape.middle,
                                  tape.mlpInput, gradient);

    const std::int64_t rows = tape.input.size(0);
    const at::Tensor ofAttended = m_attentionExit.backward(gradient, needed(tape.attended.output, context),
                                                           dropPathOf(context, 0), dropout, tape.attentionBranch);
    const bool isNormed = !tape.queryKeyNorm.empty();
    const at::Tensor ofFused = ops::joinHeads(
        ops::attendBackward(spread(ofAttended, rows, context), tape.fused, m_heads, *context.segments, tape.attended),
        context.rotation, isNormed ? at::Tensor() : m_queryKeyValue.biasSums());
    if (isNormed) {
        m_queryKeyNorm.backward(ofFused, tape.queryKeyNorm);
        ops::addColumnSums(m_queryKeyValue.biasSums(), ofFused);
    }
    return m_attentionNorm.backward(m_queryKeyValue.backward(ofFused, tape.attentionInput.output, context.dropout),
                                    tape.input, tape.attentionInput, spread(gradient, rows, context));
}

ops::Attended Block::attend(const at::Tensor& fused, const BlockContext& context) const {
    if (context.cache == nullptr) return ops::attend(fused, m_heads, *context.segments);
    return {ops::attendWithCache(fused, m_heads, *context.segments, context.cache->slots, *context.cache->step)};
}

ops::ScaledBranch Block::Exit::branchOf(const at::Tensor& input, const at::Tensor& dropPath,
                                        const ops::Dropout& dropout, at::Tensor& kept) const {
    const at::Tensor values = projection.forward(input, dropout);
    if (scale != nullptr) kept = values;
    return {values, valueOf(scale), dropPath};
}

at::Tensor Block::Exit::forward(const at::Tensor& residual, const at::Tensor& input, const at::Tensor& dropPath,
                                const ops::Dropout& dropout, at::Tensor& kept) const {
    if (scale == nullptr && !dropPath.defined()) return projection.forwardOnto(residual, input, dropout);
    return ops::scaledSum(residual, branchOf(input, dropPath, dropout, kept));
}

at::Tensor Block::Exit::backward(const at::Tensor& gradient, const at::Tensor& input, const at::Tensor& dropPath,
                                 const ops::Dropout& dropout, const at::Tensor& kept) const {
    if (scale == nullptr && !dropPath.defined()) {
        ops::addColumnSums(projection.biasSums(), gradient);
        return projection.backward(gradient, input, dropout);
    }
    return projection.backward(
        ops::scaledSumBackward(gradient, {kept, valueOf(scale), dropPath}, sumsOf(scale), projection.biasSums()), input,
        dropout);
}

} // namespace tilewright
