#include "engine/train/pack_runner.h"

#include "engine/model/adapter_dropout.h"
#include "engine/ops/host_memory.h"
#include "engine/ops/tensor_memory.h"
#include "engine/train/ranks/shards.h"

#include <ATen/Parallel.h>
#include <ATen/ops/cat.h>

namespace tilewright {
namespace {

Workload workloadOf(const LoadedSample& loaded, Load load) {
    std::size_t targets = supervisedCount(loaded.sample.tokens);
    std::size_t tokens = loaded.sample.tokens.ids.size();
    for (const TokenSequence& branch : loaded.branches) {
        targets += supervisedCount(branch);
        tokens += branch.ids.size();
    }
    return {load.tokens, load.tiles, std::min(load.tokens, static_cast<int>(targets)),
            static_cast<int>(tokens) - load.tokens};
}

} // namespace

PassShape passShapeOf(const ModelConfig& config, TrainedParts trained, const Device& device) {
    const Backend ofGpu = device.hasFlashAttention ? Backend::FlashGpu : Backend::PlainGpu;
    return {config, trained, static_cast<int>(c10::elementSize(device.dtype)),
            device.place.is_cpu() ? Backend::Cpu : ofGpu};
}

MemoryPlan planMemory(const Model& model, int forcedBlocks) {
    PassShape shape = passShapeOf(model.config(), model.trainedParts(), model.device());
    std::int64_t free = model.device().freeBytes();
    if (const Shards* shards = Shards::of(model.parameters()); shards != nullptr && model.device().place.is_cpu())
        free = std::min(free, availableHostBytes() / shards->ranks().localSize());
    for (const Parameter& parameter : model.parameters().declared()) {
        if (parameter.packed.codes.defined()) shape.fourBit[parameter.part] = true;
        if (!parameter.fp8) continue;
        shape.fp8 = true;
        if (parameter.fp8->isKept && !parameter.fp8->cast.scale.defined())
            free -= 2 * parameter.value.numel(); // to come
    }
    MemoryPlan plan = planMemory(std::move(shape), free, at::get_num_threads());
    plan.forcedBlocks = forcedBlocks;
    return plan;
}

PackRunner::PackRunner(const Model& model, MemoryPlan plan, BatchOptions options)
    : m_model(&model), m_plan(std::move(plan)), m_options(options) {
    m_plan.adaptersDrop = options.adapterDropout > 0;
}

void PackRunner::run(std::vector<LoadedSample> pack, const Weighing& weighing) {
    if (!m_plan.trained.learnFromImages() && !m_plan.trained.learnFromText()) return score(std::move(pack));
    pack = enrol(std::move(pack));
    std::span<const LoadedSample> left = pack;
    runPieces(left, [&](Batch& batch, std::span<const LoadedSample> samples, Recomputation recomputation) {
        if (weighing) weighing(batch, samples);
        return m_model->addGradients(batch, recomputation,
                                     drawAdapterDropout(samples, m_options.adapterDropout, *m_model));
    });
}

void PackRunner::score(std::vector<LoadedSample> pack) {
    pack = enrol(std::move(pack));
    for (std::span<const LoadedSample> left = pack; !left.empty();) {
        try {
            runPieces(left, [this](const Batch& batch, auto&&...) { return m_model->losses(batch); });
        } catch (const std::exception& error) {
            if (!isOutOfMemory(error) || !m_running || !m_plan.shrinkBelow(*m_running)) throw;
        }
    }
}

void PackRunner::recover() {
    m_samples.clear();
    m_runOrder.clear();
    m_losses.clear();
    const std::optional<Piece> failed = std::exchange(m_running, std::nullopt);
    if (failed && !m_plan.shrinkBelow(*failed))
        fail<RowTooLarge>("out of memory on {}: row {}, of {} tokens and {} tiles, does not fit even alone with every "
                          "block recomputed. Free some memory or raise --memory-limit, and go on with --resume",
                          m_model->device().name, m_runningRow, failed->work.tokens, failed->work.tiles);
}

std::vector<LoadedSample> PackRunner::enrol(std::vector<LoadedSample> pack) {
    // Beyond its context, dynamic rope scaling turns a token by the length of its whole sample.
    const DecoderConfig& decoder = m_plan.model.decoder;
    const auto isBeyond = [&](const LoadedSample& loaded) { return loaded.load().tokens > decoder.contextLength; };
    if (decoder.ropeChangesBeyondContext && std::ranges::any_of(pack, isBeyond))
        for (LoadedSample& loaded : pack) loaded.follows = false;

    const std::size_t first = m_samples.size();
    for (const LoadedSample& loaded : pack) {
        SampleLoss& loss = m_samples.emplace_back(SampleLoss{loaded.sample.row, loaded.load().tokens});
        loss.epoch = loaded.key.epoch;
        loss.copy = loaded.key.copy;
        loss.tokenLosses.resize(supervisedCount(loaded.sample.tokens));
        for (const TokenSequence& branch : loaded.branches)
            loss.rejectedLosses.resize(loss.rejectedLosses.size() + supervisedCount(branch));
    }
    // Text goes last, so that the plan can give it pieces of its own.
    std::vector<std::size_t> order(pack.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_partition(order, [&](std::size_t index) { return !pack[index].sample.images.empty(); });
    std::vector<LoadedSample> samples;
    for (const std::size_t index : order) {
        m_runOrder.push_back(first + index);
        samples.push_back(std::move(pack[index]));
    }
    return samples;
}

void PackRunner::runPieces(std::span<const LoadedSample>& samples, const PieceRunner& lossesOf) {
    std::vector<Workload> workloads;
    std::vector<std::optional<Workload>> added(samples.size());
    for (std::size_t index = 0; index < samples.size(); ++index) {
        workloads.push_back(workloadOf(samples[index], samples[index].load()));
        if (follows(samples, index)) added[index] = workloadOf(samples[index], addedLoad(samples, index));
    }
    for (const Piece& piece : m_plan.split(workloads, added)) {
        const auto members = samples.first(piece.count);
        m_running = piece;
        m_runningRow = members.front().sample.row;
        try {
            Batch batch = m_model->batchOf(members, m_options);
            m_losses.push_back(lossesOf(batch, members, piece.recomputation));
        } catch (const std::exception& error) {
            if (!isOutOfMemory(error)) m_running.reset(); // another rank's shortage is not this piece's fault
            throw;
        }
        m_running.reset();
        for (std::size_t index = 0; index < members.size(); ++index) {
            SampleLoss& loss = m_samples[m_runOrder[m_runOrder.size() - samples.size() + index]];
            const Load shared = members[index].load() - addedLoad(members, index);
            loss.sharedTokens = shared.tokens;
            loss.sharedTiles = shared.tiles;
            loss.cachedTiles = members[index].features.defined() ? addedLoad(members, index).tiles : 0;
        }
        samples = samples.subspan(piece.count);
    }
}

std::vector<SampleLoss> PackRunner::takeLosses() {
    if (m_losses.empty()) return {};
    const at::Tensor all = at::cat(std::exchange(m_losses, {})).cpu();
    const float* next = all.const_data_ptr<float>();
    for (const std::size_t index : std::exchange(m_runOrder, {})) {
        for (std::vector<float>* losses : {&m_samples[index].tokenLosses, &m_samples[index].rejectedLosses}) {
            std::copy_n(next, losses->size(), losses->begin());
            next += losses->size();
        }
    }
    return std::exchange(m_samples, {});
}

} // namespace tilewright
