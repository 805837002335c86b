#include "engine/train/fit/stage_fit.h"

#include "engine/base/error.h"
#include "engine/ops/gpu_probe.h"
#include "engine/ops/host_memory.h"
#include "engine/ops/tensor_memory.h"
#include "engine/project/memory_settings.h"
#include "engine/project/preference_settings.h"
#include "engine/project/setting_list.h"
#include "engine/train/fit/remedies.h"
#include "engine/train/ranks/rank_place.h"
#include "engine/train/recipe.h"

#include <ATen/Parallel.h>
#include <fmt/format.h>

namespace tilewright {
namespace {

std::int64_t freeBytesOf(const Device& device, const Settings& settings) {
    if (device.place.is_cpu())
        return std::min(device.freeBytes(), availableHostBytes() / placeAmongRanks(settings).localSize);
    const bool isAbsent = !device.place.has_index();
    return isAbsent ? setting::memoryLimitOf(settings).value_or(0) - kGpuContextBytes : device.freeBytes();
}

[[noreturn]] void refuse(const StageDemand& demand, StateBytes state, std::int64_t activations,
                         const std::vector<std::string>& remedies) {
    const std::optional<std::int64_t> limit = setting::memoryLimitOf(demand.corpus->settings());
    fail("stage {} needs at least {} of memory, {} for weights and optimiser state and {} for its largest row, but {} "
         "has {} free{}. {}",
         demand.plan.name, bytesText(state.total() + activations), bytesText(state.total()), bytesText(activations),
         demand.device->name, bytesText(std::max<std::int64_t>(demand.freeBytes, 0)),
         limit ? " under --memory-limit" : "",
         remedies.empty() ? "No setting makes it fit; it takes more memory or a smaller model"
                          : fmt::format("It fits with any one of:\n  {}", fmt::join(remedies, "\n  ")));
}

void addPack(StageMemory& memory, const StageDemand& demand, const MemoryPlan& plan, std::vector<std::int64_t> rows) {
    std::ranges::stable_partition(rows, [&](std::int64_t row) { return demand.workloadOf(row).tiles > 0; });
    std::vector<Workload> samples;
    samples.reserve(rows.size());
    for (const std::int64_t row : rows) samples.push_back(demand.workloadOf(row));
    const std::vector<Piece> pieces = plan.split(samples);
    memory.piecesPerPack = std::max(memory.piecesPerPack, static_cast<int>(pieces.size()));
    for (const Piece& piece : pieces) {
        memory.recomputation = {std::max(memory.recomputation.encoderBlocks, piece.recomputation.encoderBlocks),
                                std::max(memory.recomputation.decoderBlocks, piece.recomputation.decoderBlocks)};
        const ActivationBytes bytes = activationBytesOf(plan, piece.work, piece.recomputation);
        if (bytes.total() <= memory.activations.total()) continue;
        memory.activations = bytes;
        const auto members = std::span(rows).subspan(piece.first, piece.count);
        memory.worstRows.assign(members.begin(), members.end());
    }
}

} // namespace

StageMemory fitStage(const Preparation& prepared, int stage, const StagePlan& plan, const PartPlans& before,
                     const EpochPlan& epoch, const Job& job) {
    const Corpus& corpus = *prepared.corpus;
    const StageDemand demand{.device = &prepared.device,
                             .config = &prepared.base.config,
                             .corpus = prepared.corpus,
                             .rows = epoch.samples,
                             .plan = plan,
                             .pairs = setting::trainsOnPairs(plan.settings),
                             .ranks = placeAmongRanks(corpus.settings()).size,
                             .freeBytes = freeBytesOf(prepared.device, corpus.settings())};
    const std::int64_t least = demand.leastActivations();
    StageMemory memory{.share = demand.shareFor(least), .freeBytes = demand.freeBytes};
    memory.state = demand.state(memory.share);
    if (memory.state.total() + least > demand.freeBytes) {
        const StageOrigin origin{corpus.project().stages[stage], before,
                                 newTokensOf(corpus.model().tokenizer, prepared.base.untrainedTokens)};
        refuse(demand, memory.state, least, remediesFor(demand, origin, job));
    }

    MemoryPlan pieces = planMemory(demand.shape(), demand.freeBytes - memory.state.total(), at::get_num_threads());
    pieces.forcedBlocks = corpus.settings()[setting::kRecompute];
    const std::int64_t packs = std::min(epoch.packs.packCount(), plan.length.steps * plan.length.packsPerStep);
    for (std::int64_t pack = 0; pack < packs; ++pack) {
        std::vector<std::int64_t> rows;
        for (const std::uint32_t member : epoch.packs.pack(pack)) rows.push_back(epoch.samples[member].row);
        addPack(memory, demand, pieces, std::move(rows));
    }
    return memory;
}

std::optional<Device> absentGpuOf(const Settings& settings) {
    const std::int64_t limit = setting::memoryLimitOf(settings).value_or(0);
    if (settings[setting::kDevice] != "cuda" || probeCuda(0).memoryBytes >= limit) return std::nullopt;
    const bool bf16 = settings[setting::kDtype] != "float32";
    return Device{.place = at::kCUDA,
                  .dtype = bf16 ? at::kBFloat16 : at::kFloat,
                  .name = fmt::format("a GPU of {} that this machine lacks", bytesText(limit)),
                  .hasFlashAttention = bf16};
}

} // namespace tilewright
