#pragma once

#include "engine/data/loss_weighting.h"
#include "engine/data/packing/packing.h"
#include "engine/data/sample.h"
#include "engine/ops/attention.h"

#include <functional>
#include <span>

namespace tilewright {

/// A sample with its pixels.
struct LoadedSample {
    Sample sample;
    SampleKey key;
    at::Tensor tiles; ///< 8-bit [tiles, side, side, RGB] in staging memory; undefined without images
    /// Further sequences that begin as the sample's does, with all its pictures. What they share is computed once.
    std::vector<TokenSequence> branches;
    /// It has the pictures of the sample before it. In one batch those, and the tokens that both begin with, are
    /// computed once.
    bool follows = false;
    at::Tensor features;     ///< from a FeatureCache, in staging memory, in place of `tiles`
    std::string description; ///< under which a FeatureCache would keep its features

    /// The rows that it takes in a batch, and its tiles, if it follows no other.
    [[nodiscard]] Load load() const;
    /// With a `use`, the sample is being trained on and its dataset's augmentation applies.
    [[nodiscard]] static LoadedSample of(Sample sample, const std::optional<SampleKey>& use, const Device& device);
};

[[nodiscard]] inline bool follows(std::span<const LoadedSample> samples, std::size_t index) {
    return index > 0 && samples[index].follows;
}

/// What one of a batch's samples adds to it.
[[nodiscard]] Load addedLoad(std::span<const LoadedSample> samples, std::size_t index);

/// How many of a batch's losses are those of this sequence.
[[nodiscard]] std::size_t supervisedCount(const TokenSequence& tokens);

struct BatchOptions {
    LossWeighting weighting = LossWeighting::Token;
    double dropPath = 0; ///< the rate of the encoder's last block
    int encoderLayers = 0;
    double adapterDropout = 0;
};

/// Samples end to end on the device, each followed by its branches' own tokens. Its losses are those of every
/// sequence's supervised tokens in turn, as if none shared any.
/// Row indices are int64; tensors about images are undefined without any.
struct Batch {
    ops::Segments segments;
    at::Tensor ids;
    at::Tensor positions;    ///< float32, from 0 in each sample
    at::Tensor textRows;     ///< the rows that take a token's embedding
    at::Tensor imageRows;    ///< the rows that take an image feature
    at::Tensor imageSources; ///< which feature each takes; defined only if some are taken more than once
    at::Tensor tiles;
    at::Tensor features;   ///< in place of `tiles` for samples of a FeatureCache; for the caller to set
    at::Tensor dropPath;   ///< [encoder layers, 2, tiles], or undefined for none
    at::Tensor targetRows; ///< the rows whose next token is supervised
    at::Tensor targets;
    at::Tensor weights;      ///< of each loss
    at::Tensor targetOfLoss; ///< defined only with branches, where a shared target is a loss of several sequences
    /// If set, gives the weights from the losses, on the device.
    std::function<at::Tensor(const at::Tensor& losses)> reweigh;
};

[[nodiscard]] Batch makeBatch(std::span<const LoadedSample> samples, const BatchOptions& options, const Device& device);

} // namespace tilewright
