#include "engine/model/encoder.h"

#include "engine/model/tensor_names.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>

namespace tilewright {
namespace {

constexpr BlockNames kNames{.attentionNorm = "layernorm_before",
                            .attention = "attention",
                            .attentionOutput = "projection_layer",
                            .mlpNorm = "layernorm_after",
                            .up = "fc1",
                            .down = "fc2"};

Scope scopeIn(ParameterStore& store) {
    return {&store, Part::Encoder, std::string(kEncoderPrefix)};
}

/// A convolution whose stride is its size is a product with the flattened patches.
Linear declarePatchProjection(const Scope& scope, const EncoderConfig& config) {
    const std::int64_t width = config.block.width;
    const std::int64_t side = config.patchSide;
    return {
        scope.store->declare(scope.part, {width, 3 * side * side}, {{scope.path("weight"), {width, 3, side, side}}}),
        config.family == EncoderFamily::Clip ? nullptr : scope.declare("bias", {width})};
}

} // namespace

Encoder::Encoder(ParameterStore& store, const EncoderConfig& config)
    : m_config(config),
      m_patchProjection(declarePatchProjection(scopeIn(store) / "embeddings.patch_embeddings.projection", config)),
      m_classToken(config.classRows() > 0 ? scopeIn(store).declare("embeddings.cls_token", {1, 1, config.block.width})
                                          : nullptr),
      m_positions(scopeIn(store).declare(kPositionsName, {1, config.rowsPerTile(), config.block.width})),
      m_stack(scopeIn(store) / "encoder.layer", config.layers, config.block, kNames) {
    if (config.family == EncoderFamily::Clip)
        m_firstNorm.emplace(scopeIn(store) / "pre_layernorm", config.block.width, true, config.block.epsilon);
    if (config.finalNorm)
        m_finalNorm.emplace(scopeIn(store) / "layernorm", config.block.width, true, config.block.epsilon);
}

at::Tensor Encoder::forward(const at::Tensor& tiles, const at::Tensor& dropPath, const Device& device,
                            Tape* tape) const {
    const std::int64_t count = tiles.size(0);
    const at::Tensor patches = patchesOf(tiles, device);
    at::Tensor rows = m_patchProjection.forward(patches).unflatten(0, {count, -1});
    if (m_classToken != nullptr) rows = at::cat({m_classToken->value.expand({count, 1, -1}), rows}, 1);
    rows = rows.add_(m_positions->value).flatten(0, 1);
    if (m_firstNorm) {
        const ops::Normed normed = m_firstNorm->forward(rows);
        if (tape != nullptr) std::tie(tape->firstRows, tape->firstNormed) = std::pair(rows, normed);
        rows = normed.output;
    }

    auto segments = std::make_unique<ops::Segments>(std::vector<int>(count, m_config.rowsPerTile()), device);
    std::vector<BlockContext> contexts(m_stack.size(), {.segments = segments.get()});
    for (int layer = 0; dropPath.defined() && layer < m_stack.size(); ++layer)
        contexts[layer].dropPath =
            dropPath[layer].unsqueeze(2).expand({2, count, m_config.rowsPerTile()}).contiguous().flatten(1);
    rows = m_stack.forward(std::move(rows), std::move(contexts), tape != nullptr ? &tape->stack : nullptr);

    const ops::Normed normed = m_finalNorm ? m_finalNorm->forward(rows) : ops::Normed{.output = rows};
    if (tape != nullptr) {
        tape->segments = std::move(segments);
        tape->patches = patches;
        tape->lastRows = rows;
        tape->normed = {.mean = normed.mean, .inverseDeviation = normed.inverseDeviation};
    }
    return shuffled(gridOf(normed.output));
}

void Encoder::backward(const at::Tensor& gradient, Tape tape) const {
    at::Tensor ofRows = tape.lastRows.new_zeros(tape.lastRows.sizes());
    gridOf(ofRows).copy_(unshuffled(gradient));
    if (m_finalNorm) ofRows = m_finalNorm->backward(ofRows, tape.lastRows, tape.normed);
    ofRows = m_stack.backward(std::move(ofRows), std::move(tape.stack));
    if (!m_positions->trains()) return;
    if (m_firstNorm) ofRows = m_firstNorm->backward(ofRows, tape.firstRows, tape.firstNormed);

    const at::Tensor ofPositions = byTile(ofRows).sum(0, true, at::kFloat);
    m_positions->gradient.add_(ofPositions);
    if (m_classToken != nullptr) m_classToken->gradient.add_(ofPositions.narrow(1, 0, 1));
    const at::Tensor ofPatches = gridOf(ofRows).contiguous().flatten(0, 2);
    ops::addColumnSums(m_patchProjection.biasSums(), ofPatches);
    m_patchProjection.addWeightGradient(ofPatches, tape.patches);
}

at::Tensor Encoder::patchesOf(const at::Tensor& tiles, const Device& device) const {
    std::vector<float> scalesAndShifts(6);
    for (std::size_t channel = 0; channel < 3; ++channel) {
        const double deviation = m_config.pixels.deviation.at(channel);
        scalesAndShifts[channel] = static_cast<float>(1 / (255 * deviation));
        scalesAndShifts[3 + channel] = static_cast<float>(m_config.pixels.mean.at(channel) / deviation);
    }
    return ops::patchesOf(tiles, m_config.patchSide, device.upload(scalesAndShifts), device.dtype);
}

at::Tensor Encoder::byTile(const at::Tensor& rows) const {
    return rows.view({-1, m_config.rowsPerTile(), m_config.block.width});
}

at::Tensor Encoder::gridOf(const at::Tensor& rows) const {
    return byTile(rows).slice(1, m_config.classRows()).unflatten(1, {m_config.gridSide(), m_config.gridSide()});
}

at::Tensor Encoder::shuffled(at::Tensor grid) const {
    const std::int64_t half = m_config.shuffledSide();
    if (m_config.gridSide() % 2 != 0) grid = at::constant_pad_nd(grid, {0, 0, 0, 1, 0, 1});
    const at::Tensor squares = grid.unflatten(2, {half, 2}).unflatten(1, {half, 2}).transpose(2, 3);
    return (m_config.tokensByColumn ? squares.transpose(1, 2) : squares).contiguous().view({-1, 4 * grid.size(-1)});
}

at::Tensor Encoder::unshuffled(const at::Tensor& tokens) const {
    const std::int64_t half = m_config.shuffledSide();
    at::Tensor squares = tokens.view({-1, half, half, 2, 2, m_config.block.width});
    if (m_config.tokensByColumn) squares = squares.transpose(1, 2);
    const at::Tensor grid = squares.transpose(2, 3).flatten(3, 4).flatten(1, 2);
    return grid.narrow(1, 0, m_config.gridSide()).narrow(2, 0, m_config.gridSide());
}

} // namespace tilewright
