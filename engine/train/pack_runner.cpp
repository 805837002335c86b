#include "engine/train/pack_runner.h"

#include "engine/model/adapter_dropout.h"
#include "engine/ops/host_memory.h"
#include "engine/ops/tensor_memory.h"
#include "engine/train/ranks/shards.h"

#include <ATen/Parallel.h>
#include <ATen/ops/cat.h>

namespace tilewright {
namespace {

Workload workloadOf(const LoadedSample& loaded) {
    const Load load = loaded.load();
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
    for (const Parameter& parameter : model.parameters().declared())
        if (parameter.packed.codes.defined()) shape.fourBit[parameter.part] = true;
    std::int64_t free = model.device().freeBytes();
    if (const Shards* shards = Shards::of(model.parameters()); shards != nullptr && model.device().place.is_cpu())
        free = std::min(free, availableHostBytes() / shards->ranks().localSize());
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
    std::ranges::stable_partition(order, [&](std::size_t index) { return pack[index].tiles.defined(); });
    std::vector<LoadedSample> samples;
    for (const std::size_t index : order) {
        m_runOrder.push_back(first + index);
        samples.push_back(std::move(pack[index]));
    }
    return samples;
}

void PackRunner::runPieces(std::span<const LoadedSample>& samples, const PieceRunner& lossesOf) {
    std::vector<Workload> workloads(samples.size());
    std::ranges::transform(samples, workloads.begin(), workloadOf);
    for (const Piece& piece : m_plan.split(workloads)) {
        const auto members = samples.first(piece.count);
        m_running = piece;
        m_runningRow = members.front().sample.row;
        try {
            Batch batch = makeBatch(members, m_options, m_model->device());
            m_losses.push_back(lossesOf(batch, members, piece.recomputation));
        } catch (const std::exception& error) {
            if (!isOutOfMemory(error)) m_running.reset(); // another rank's shortage is not this piece's fault
            throw;
        }
        m_running.reset();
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
