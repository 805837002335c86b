#pragma once

#include "engine/train/fit/activation_bytes.h"

#include <span>

namespace tilewright {

/// Consecutive samples of a pack that go through the model together.
struct Piece {
    std::size_t first = 0;
    std::size_t count = 0;
    Recomputation recomputation;
    Workload work;
};

/// Fits packs into memory. A pack is first cut into pieces, which costs no arithmetic; blocks are recomputed only
/// where a piece could not otherwise be large enough to keep the device busy.
struct MemoryPlan : PassShape {
    std::int64_t freeBytes = 0;
    int busyTokens = 0;    ///< a piece of this many keeps the device busy
    int mostTokens = 0;    ///< beyond this a piece gains nothing; a single sample may be longer
    int forcedBlocks = -1; ///< recomputed in each stack until memory runs out; -1 leaves it to the plan

    [[nodiscard]] std::int64_t activationBytes(Workload work, Recomputation recomputation) const;
    /// All that can be recomputed.
    [[nodiscard]] Recomputation mostRecomputation(Workload work) const;
    /// The least that fits, or all there is if nothing does.
    [[nodiscard]] Recomputation recomputationFor(Workload work) const;
    /// `added` is empty, or says what each sample that follows another adds to that one's piece.
    [[nodiscard]] std::vector<Piece> split(std::span<const Workload> samples,
                                           std::span<const std::optional<Workload>> added = {}) const;
    /// After `failed` ran out of memory: plans with clearly less than it needed. False if it cannot do with less.
    [[nodiscard]] bool shrinkBelow(const Piece& failed);
};

/// `freeBytes` is what the loaded model leaves. `cpuThreads` counts on a CPU only.
[[nodiscard]] MemoryPlan planMemory(PassShape shape, std::int64_t freeBytes, int cpuThreads);

} // namespace tilewright
