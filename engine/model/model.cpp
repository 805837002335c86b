#include "engine/model/model.h"

#include "engine/base/error.h"
#include "engine/model/feature_cache.h"
#include "engine/model/tensor_names.h"

namespace tilewright {

Model::Model(const ModelConfig& config)
    : m_config(config), m_decoder(m_parameters, config.encoder ? kDecoderPrefix : "", config.decoder) {
    if (config.encoder)
        m_vision = std::make_unique<Vision>(
            Encoder(m_parameters, *config.encoder),
            Projector(m_parameters, 4 * config.encoder->block.width, config.decoder.block.width));
}

void Model::load(const NamedTensors& weights, const Device& device, TrainedParts trained,
                 std::span<const TokenId> tokens, std::shared_ptr<Sharding> sharding) {
    m_device = device;
    m_trained = trained;
    m_parameters.load(weights, device, trained, tokens, std::move(sharding));
}

Batch Model::batchOf(std::span<const LoadedSample> samples, const BatchOptions& options) const {
    Batch batch = makeBatch(samples, options, m_device);
    if (batch.imageRows.defined() && !batch.tiles.defined())
        batch.features = m_featureCache->featuresOf(samples, [this](const at::Tensor& tiles) {
            return m_vision->encoder.forward(tiles, {}, m_device, nullptr);
        });
    return batch;
}

at::Tensor Model::embedImages(const Batch& batch, VisionTape* tape) const {
    if (!batch.imageRows.defined()) return {};
    if (!m_vision) fail("this model is a decoder alone and cannot read images");
    Projector::Tape discarded;
    const at::Tensor features =
        batch.features.defined()
            ? batch.features
            : m_vision->encoder.forward(batch.tiles, batch.dropPath, m_device,
                                        tape != nullptr && m_trained.learnInEncoder() ? &tape->encoder : nullptr);
    const at::Tensor embeddings = m_vision->projector.forward(features, tape != nullptr ? tape->projector : discarded);
    return batch.imageSources.defined() ? embeddings.index_select(0, batch.imageSources) : embeddings;
}

at::Tensor Model::states(const Batch& batch, std::span<KeyValueCache> caches) const {
    return m_decoder.forward(batch, embedImages(batch, nullptr), m_device, nullptr, caches);
}

at::Tensor Model::losses(const Batch& batch) const {
    return m_decoder.losses(states(batch), batch, false).perTarget;
}

at::Tensor Model::logits(const Batch& batch, std::span<KeyValueCache> caches) const {
    return m_decoder.logits(states(batch, caches));
}

at::Tensor Model::addGradients(const Batch& batch, Recomputation recomputation, const AdapterDropout& dropout) const {
    const bool reachesVision = batch.imageRows.defined() && m_trained.learnFromImages();
    if (!reachesVision && !m_trained.learnFromText()) return losses(batch);

    VisionTape vision{
        .encoder = {.stack = {.recomputedBlocks = recomputation.encoderBlocks, .dropout = dropout.encoder}}};
    Decoder::Tape decoder{.stack = {.recomputedBlocks = recomputation.decoderBlocks, .dropout = dropout.decoder}};
    const at::Tensor states =
        m_decoder.forward(batch, embedImages(batch, reachesVision ? &vision : nullptr), m_device, &decoder);
    const Decoder::Losses losses = m_decoder.losses(states, batch, true);
    at::Tensor ofEmbeddings = m_decoder.backward(losses.stateGradient, batch, std::move(decoder));
    if (reachesVision) {
        if (batch.imageSources.defined())
            ofEmbeddings = ofEmbeddings.new_zeros({vision.projector.input.size(0), ofEmbeddings.size(1)}, at::kFloat)
                               .index_add_(0, batch.imageSources, ofEmbeddings.to(at::kFloat))
                               .to(m_device.dtype);
        const at::Tensor ofFeatures = m_vision->projector.backward(ofEmbeddings, vision.projector);
        if (m_trained.learnInEncoder()) m_vision->encoder.backward(ofFeatures, std::move(vision.encoder));
    }
    return losses.perTarget;
}

} // namespace tilewright
