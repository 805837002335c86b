#include "engine/train/fit/stage_fit.h"

#include "engine/base/error.h"
#include "engine/data/pair.h"
#include "engine/data/picture_groups.h"
#include "engine/ops/gpu_probe.h"
#include "engine/ops/host_memory.h"
#include "engine/ops/tensor_memory.h"
#include "engine/project/memory_settings.h"
#include "engine/project/preference_settings.h"
#include "engine/project/setting_list.h"
#include "engine/train/fit/remedies.h"
#include "engine/train/ranks/rank_place.h"
#include "engine/train/ranks/shared_packs.h"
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
                          : fmt::format("It fits with {}", fmt::join(remedies, "; or with ")));
}

/// The index knows that rows have the same pictures, but not whether their text comes before those or after. So the
/// first few that follow another in each dataset are read, and the least that they share stands for all.
class SharedBeginnings {
public:
    explicit SharedBeginnings(const StageDemand& demand)
        : m_demand(demand), m_seen(demand.corpus->project().datasets.size()) {}

    [[nodiscard]] Workload addedBy(std::int64_t row, std::int64_t before) {
        constexpr int kRowsRead = 16;
        const Corpus& corpus = *m_demand.corpus;
        const Workload whole = m_demand.workloadOf(row);
        const int ofTiles = whole.tiles * m_demand.config->encoder.value_or(EncoderConfig{}).tokensPerTile();
        Seen& seen = m_seen[corpus.summary(row).dataset];
        if (seen.rows++ < kRowsRead) {
            const int shared = sharedTokens(corpus.sample(before).tokens, corpus.sample(row).tokens);
            seen.sharesTiles = seen.sharesTiles && shared >= ofTiles;
            seen.text = std::min(seen.text, shared >= ofTiles ? shared - ofTiles : shared);
        }
        const int shared = std::min(seen.text + (seen.sharesTiles ? ofTiles : 0), whole.tokens - whole.targets);
        return {whole.tokens - shared, 0, whole.targets, whole.sharedTokens + shared};
    }

private:
    struct Seen {
        std::int64_t rows = 0;
        bool sharesTiles = true;
        int text = std::numeric_limits<int>::max();
    };

    const StageDemand& m_demand;
    std::vector<Seen> m_seen;
};

/// With their groups, and as they are dealt out if there are several ranks.
std::vector<PackOrder> packsOfStep(const StageDemand& demand, const EpochPlan& epoch, const RowSieve& sieve,
                                   std::int64_t firstPack) {
    std::vector<PackOrder> packs(
        std::min<std::int64_t>(demand.plan.length.packsPerStep, epoch.packs.packCount() - firstPack));
    for (std::int64_t index = firstPack; PackOrder& pack : packs) {
        for (const std::uint32_t member : epoch.packs.pack(index++))
            if (sieve(epoch.samples[member].row, {}))
                pack.samples.push_back({.row = epoch.samples[member].row, .copy = epoch.samples[member].copy});
        pack.groupSizes = groupSizesIn(pack.samples, *demand.corpus);
    }
    if (demand.ranks == 1) return packs;
    SharedPacks dealt;
    dealt.add(packs, *demand.config, demand.plan, *demand.corpus, demand.ranks);
    packs.clear();
    for (std::size_t index = 0; index < dealt.packCount(); ++index) packs.push_back(dealt.pack(index));
    return packs;
}

struct PlannedRow {
    std::int64_t row;
    Workload work;
    std::optional<Workload> added;
};

void addPack(StageMemory& memory, const MemoryPlan& plan, std::vector<PlannedRow> rows) {
    std::ranges::stable_partition(rows, [](const PlannedRow& row) { return row.work.tiles > 0; });
    std::vector<Workload> samples(rows.size());
    std::vector<std::optional<Workload>> added(rows.size());
    std::ranges::transform(rows, samples.begin(), &PlannedRow::work);
    std::ranges::transform(rows, added.begin(), &PlannedRow::added);
    const std::vector<Piece> pieces = plan.split(samples, added);
    memory.piecesPerPack = std::max(memory.piecesPerPack, static_cast<int>(pieces.size()));
    for (const Piece& piece : pieces) {
        memory.recomputation = {std::max(memory.recomputation.encoderBlocks, piece.recomputation.encoderBlocks),
                                std::max(memory.recomputation.decoderBlocks, piece.recomputation.decoderBlocks)};
        const ActivationBytes bytes = activationBytesOf(plan, piece.work, piece.recomputation);
        if (bytes.total() <= memory.activations.total()) continue;
        memory.activations = bytes;
        memory.worstRows.resize(piece.count);
        std::ranges::transform(std::span(rows).subspan(piece.first, piece.count), memory.worstRows.begin(),
                               &PlannedRow::row);
    }
}

} // namespace

StageMemory fitStage(const Preparation& prepared, int stage, const StagePlan& plan, const PartPlans& before,
                     const EpochPlan& epoch, const RowSieve& sieve, bool isDone, const Job& job) {
    const Corpus& corpus = *prepared.corpus;
    std::vector<RowCopy> kept;
    for (const RowCopy& use : epoch.samples)
        if (sieve(use.row, {})) kept.push_back(use);
    const StageDemand demand{.device = &prepared.device,
                             .config = &prepared.base.config,
                             .corpus = prepared.corpus,
                             .rows = kept,
                             .plan = plan,
                             .pairs = setting::trainsOnPairs(plan.settings),
                             .ranks = placeAmongRanks(corpus.settings()).size,
                             .freeBytes = freeBytesOf(prepared.device, corpus.settings())};
    const std::int64_t least = demand.leastActivations();
    StageMemory memory{.share = demand.shareFor(least), .freeBytes = demand.freeBytes};
    memory.state = demand.state(memory.share);
    if (memory.state.total() + least > demand.freeBytes) {
        if (isDone) return memory;
        const StageOrigin origin{corpus.project().stages[stage], before,
                                 newTokensOf(corpus.model().tokenizer, prepared.base.untrainedTokens)};
        refuse(demand, memory.state, least, remediesFor(demand, origin, job));
    }

    MemoryPlan pieces = planMemory(demand.shape(), demand.freeBytes - memory.state.total(), at::get_num_threads());
    pieces.forcedBlocks = corpus.settings()[setting::kRecompute];
    const std::int64_t packs = std::min(epoch.packs.packCount(), plan.length.steps * plan.length.packsPerStep);
    SharedBeginnings beginnings(demand);
    for (std::int64_t first = 0; first < packs; first += plan.length.packsPerStep) {
        for (const PackOrder& pack : packsOfStep(demand, epoch, sieve, first)) {
            std::vector<PlannedRow> rows;
            for (auto sample = pack.samples.begin(); const std::size_t size : pack.groupSizes)
                for (std::size_t member = 0; member < size; ++member, ++sample)
                    rows.push_back(
                        {sample->row, demand.workloadOf(sample->row),
                         member > 0 ? std::optional(beginnings.addedBy(sample->row, rows.back().row)) : std::nullopt});
            addPack(memory, pieces, std::move(rows));
        }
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
