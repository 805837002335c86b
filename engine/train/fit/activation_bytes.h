#pragma once

#include "engine/model/config.h"
#include "engine/model/parts.h"

namespace tilewright {

/// What samples ask of a pass through the model.
struct Workload {
    int tokens = 0;
    int tiles = 0;
    int targets = 0;      ///< the tokens that have a loss
    int sharedTokens = 0; ///< that branches see again

    Workload operator+(Workload other) const {
        return {tokens + other.tokens, tiles + other.tiles, targets + other.targets, sharedTokens + other.sharedTokens};
    }
};

/// The ways of computing that allocate differently.
enum class Backend : std::uint8_t { Cpu, FlashGpu, PlainGpu };

/// All that decides a pass's memory, but for its samples.
struct PassShape {
    ModelConfig model;
    TrainedParts trained;
    int valueBytes = 4;
    Backend backend = Backend::Cpu;
    PerPart<bool> fourBit;
    bool adaptersDrop = false;
    bool fp8 = false;
};

/// What one pass allocates, at its peak.
struct ActivationBytes {
    std::int64_t encoder = 0;   ///< kept for the backward pass, with the pixels and the projector's
    std::int64_t decoder = 0;   ///< kept for the backward pass
    std::int64_t head = 0;      ///< a chunk of logits, and the final states
    std::int64_t workspace = 0; ///< what a block at work needs beyond the room that the head leaves

    [[nodiscard]] std::int64_t total() const { return encoder + decoder + head + workspace; }
};

/// Follows Model::addGradients() tensor by tensor, so a change there is a change here.
[[nodiscard]] ActivationBytes activationBytesOf(const PassShape& shape, Workload work, Recomputation recomputation);

} // namespace tilewright
