#include "engine/train/pack_runner.h"

#include "engine/model/adapter_dropout.h"

#include <ATen/Parallel.h>
#include <ATen/ops/cat.h>

namespace tilewright {

MemoryPlan planMemory(const Model& model, int forcedBlocks) {
    const Device& device = model.device();
    MemoryPlan plan = planMemory(model.config(), model.trainedParts(), static_cast<int>(c10::elementSize(device.dtype)),
                                 device.freeBytes(), device.place.is_cpu() ? at::get_num_threads() : 0);
    plan.forcedBlocks = forcedBlocks;
    return plan;
}

PackRunner::PackRunner(const Model& model, MemoryPlan plan, BatchOptions options)
    : m_model(&model), m_plan(std::move(plan)), m_options(options) {}

void PackRunner::run(std::vector<LoadedSample> pack, const Weighing& weighing) {
    if (!m_plan.trained.learnFromImages() && !m_plan.trained.learnFromText()) return score(std::move(pack));
    runPieces(std::move(pack), [&](Batch& batch, std::span<const LoadedSample> samples, Recomputation recomputation) {
        if (weighing) weighing(batch, samples);
        return m_model->addGradients(batch, recomputation,
                                     drawAdapterDropout(samples, m_options.adapterDropout, *m_model));
    });
}

void PackRunner::score(std::vector<LoadedSample> pack) {
    runPieces(std::move(pack), [this](const Batch& batch, auto&&...) { return m_model->losses(batch); });
}

void PackRunner::runPieces(std::vector<LoadedSample> pack, const PieceRunner& lossesOf) {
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
    std::vector<Load> loads;
    for (const std::size_t index : order) {
        m_runOrder.push_back(first + index);
        loads.push_back(samples.emplace_back(std::move(pack[index])).load());
    }
    for (const Piece& piece : m_plan.split(loads)) {
        const auto members = std::span(samples).subspan(piece.first, piece.count);
        Batch batch = makeBatch(members, m_options, m_model->device());
        m_losses.push_back(lossesOf(batch, members, piece.recomputation));
    }
}

std::vector<SampleLoss> PackRunner::takeLosses() {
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
