#pragma once

#include "engine/model/decoder.h"
#include "engine/model/encoder.h"
#include "engine/model/projector.h"

namespace tilewright {

class FeatureCache;

/// The draws of the adapters that train, for the rows of a batch's tiles and of its tokens.
struct AdapterDropout {
    ops::Dropout encoder;
    ops::Dropout decoder;
};

/// Encoder, projector and decoder.
///
///     Model model(stored.config);
///     model.load(stored.weights, device, {.projector = true});
///     const at::Tensor losses = model.addGradients(makeBatch(samples, {}, device), {});
class Model {
public:
    explicit Model(const ModelConfig& config);

    [[nodiscard]] const ModelConfig& config() const { return m_config; }
    [[nodiscard]] const ParameterStore& parameters() const { return m_parameters; }
    [[nodiscard]] const Decoder& decoder() const { return m_decoder; }
    [[nodiscard]] const Device& device() const { return m_device; }
    [[nodiscard]] TrainedParts trainedParts() const { return m_trained; }
    /// With `trained.tokenRows`, `tokens` says which.
    void load(const NamedTensors& weights, const Device& device, TrainedParts trained,
              std::span<const TokenId> tokens = {}, std::shared_ptr<Sharding> sharding = {});

    /// For a model whose encoder is frozen.
    void useFeatureCache(std::shared_ptr<FeatureCache> cache) { m_featureCache = std::move(cache); }
    /// Null without one.
    [[nodiscard]] const FeatureCache* featureCache() const { return m_featureCache.get(); }
    /// makeBatch(), also of samples that its feature cache has loaded.
    [[nodiscard]] Batch batchOf(std::span<const LoadedSample> samples, const BatchOptions& options) const;

    /// The loss of each of the batch's targets, in float32 on the device.
    [[nodiscard]] at::Tensor losses(const Batch& batch) const;
    /// The same, and adds the gradient of their weighted sum to the parameters that train.
    [[nodiscard]] at::Tensor addGradients(const Batch& batch, Recomputation recomputation,
                                          const AdapterDropout& dropout = {}) const;
    /// The decoder's final states at the batch's target rows.
    [[nodiscard]] at::Tensor states(const Batch& batch, std::span<KeyValueCache> caches = {}) const;
    /// The logits at the batch's target rows. With `caches`, the batch continues the one sequence they hold.
    [[nodiscard]] at::Tensor logits(const Batch& batch, std::span<KeyValueCache> caches = {}) const;

private:
    struct Vision {
        Encoder encoder;
        Projector projector;
    };

    struct VisionTape {
        Encoder::Tape encoder;
        Projector::Tape projector;
    };

    [[nodiscard]] at::Tensor embedImages(const Batch& batch, VisionTape* tape) const;

    ModelConfig m_config;
    Device m_device;
    TrainedParts m_trained;
    ParameterStore m_parameters;
    std::unique_ptr<const Vision> m_vision;
    Decoder m_decoder;
    std::shared_ptr<FeatureCache> m_featureCache;
};

} // namespace tilewright
