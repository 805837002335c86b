#pragma once

#include "engine/train/fit/activation_bytes.h"

#include <string>

namespace tilewright {

/// How the state is divided among ranks. With more than one, masters, gradients and moments always are.
struct StateShare {
    int ranks = 1;
    bool weights = false; ///< the blocks' weights too
};

/// What one rank holds from a stage's first step to its last. In float32 a single rank's masters are its weights.
struct StateBytes {
    std::int64_t weights = 0;
    std::int64_t masters = 0;
    std::int64_t gradients = 0;
    std::int64_t moments = 0;

    [[nodiscard]] std::int64_t total() const { return weights + masters + gradients + moments; }
};

/// A stage's memory on each device, as planned from the packs of its first epoch.
struct StageMemory {
    StateShare share;
    StateBytes state;
    ActivationBytes activations;         ///< of the piece that takes most
    std::vector<std::int64_t> worstRows; ///< that piece's
    Recomputation recomputation;         ///< the most that any piece needs
    int piecesPerPack = 1;               ///< at most
    std::int64_t freeBytes = 0;

    [[nodiscard]] std::int64_t total() const { return state.total() + activations.total(); }
};

/// The bytes of a run's folder.
struct DiskNeed {
    std::int64_t base = 0;
    std::int64_t stageEnds = 0;
    std::int64_t checkpoints = 0;     ///< those from within stages, at most, with one that is being written
    std::int64_t sureCheckpoints = 0; ///< of those, what the settings ask for however fast the run goes
    std::int64_t records = 0;

    [[nodiscard]] std::int64_t total() const { return base + stageEnds + checkpoints + records; }
};

/// Such as "16.9 GB" or "412 MB".
[[nodiscard]] std::string bytesText(std::int64_t bytes);

} // namespace tilewright
