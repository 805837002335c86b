#include "engine/train/memory_plan.h"

#include <algorithm>

namespace tilewright {
namespace {

std::int64_t shareOf(std::int64_t bytes, double share) {
    return static_cast<std::int64_t>(share * static_cast<double>(bytes));
}

} // namespace

std::int64_t MemoryPlan::activationBytes(Workload work, Recomputation recomputation) const {
    return activationBytesOf(*this, work, recomputation).total();
}

Recomputation MemoryPlan::mostRecomputation(Workload work) const {
    const bool seesImages = model.encoder && work.tiles > 0;
    const bool goesBack = trained.learnFromText() || (seesImages && trained.learnFromImages());
    return {seesImages && trained.learnInEncoder() ? model.encoder->layers : 0, goesBack ? model.decoder.layers : 0};
}

Recomputation MemoryPlan::recomputationFor(Workload work) const {
    const Recomputation most = mostRecomputation(work);
    if (forcedBlocks >= 0)
        return {std::min(forcedBlocks, most.encoderBlocks), std::min(forcedBlocks, most.decoderBlocks)};
    const auto fits = [&](Recomputation tried) { return activationBytes(work, tried) <= freeBytes; };
    if (fits({})) return {};

    // Lowers one stack's count as far as it can. Memory never grows with it.
    Recomputation chosen = most;
    const auto lower = [&](int& blocks) {
        int enough = blocks;
        for (int tooFew = -1; enough - tooFew > 1;) {
            blocks = (tooFew + enough) / 2;
            (fits(chosen) ? enough : tooFew) = blocks;
        }
        blocks = enough;
    };
    // A block's arithmetic per byte kept grows with its width, so the wider stack is the one to spare first.
    const bool decoderIsWider = !model.encoder || model.encoder->block.width <= model.decoder.block.width;
    lower(decoderIsWider ? chosen.decoderBlocks : chosen.encoderBlocks);
    lower(decoderIsWider ? chosen.encoderBlocks : chosen.decoderBlocks);
    return chosen;
}

std::vector<Piece> MemoryPlan::split(std::span<const Workload> samples,
                                     std::span<const std::optional<Workload>> added) const {
    std::vector<Piece> pieces;
    const auto joins = [&](Piece& piece, std::size_t index) {
        // Only memory parts a sample from the one that it follows, since all that they share would be computed again.
        const bool follows = !added.empty() && added[index];
        const Workload joined = piece.work + (follows ? added[index].value_or(Workload{}) : samples[index]);
        // With the decoder frozen, text alone needs no backward pass.
        const bool staysApart = !trained.learnFromText() && (samples[index].tiles == 0) != (piece.work.tiles == 0);
        if (staysApart || (!follows && joined.tokens > mostTokens)) return false;
        const Recomputation needed = recomputationFor(joined);
        if (activationBytes(joined, needed) > freeBytes ||
            (!follows && needed != piece.recomputation && piece.work.tokens >= busyTokens))
            return false;
        piece = {piece.first, piece.count + 1, needed, joined};
        return true;
    };
    for (std::size_t index = 0; index < samples.size(); ++index)
        if (pieces.empty() || !joins(pieces.back(), index))
            pieces.push_back({index, 1, recomputationFor(samples[index]), samples[index]});
    return pieces;
}

bool MemoryPlan::shrinkBelow(const Piece& failed) {
    constexpr double kShareAfterFailure = 0.75;
    if (failed.count == 1 && failed.recomputation == mostRecomputation(failed.work)) return false;
    freeBytes = std::min(freeBytes, shareOf(activationBytes(failed.work, failed.recomputation), kShareAfterFailure));
    forcedBlocks = -1;
    return true;
}

MemoryPlan planMemory(PassShape shape, std::int64_t freeBytes, int cpuThreads) {
    constexpr double kUsableShare = 0.9; // the rest is lost to fragments
    // A CPU is fastest while a piece's activations stay near its caches; a GPU gains from size throughout.
    const bool isCpu = shape.backend == Backend::Cpu;
    return {std::move(shape), shareOf(freeBytes, kUsableShare), isCpu ? 0 : 2048,
            isCpu ? std::clamp(256 * cpuThreads, 2048, 16384) : 32768};
}

} // namespace tilewright
