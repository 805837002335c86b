#include "engine/train/step_runner.h"

#include "engine/base/error.h"
#include "engine/ops/tensor_memory.h"
#include "engine/project/preference_settings.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"
#include "engine/train/ranks/shards.h"
#include "engine/train/ranks/shared_steps.h"

#include <chrono>

namespace tilewright {
namespace {

using Clock = std::chrono::steady_clock;

BatchOptions batchOptionsOf(const StagePlan& plan, const ModelConfig& model) {
    BatchOptions options{.weighting = lossWeightingOf(plan.settings)};
    if (model.encoder && plan.trained.learnInEncoder()) { // frozen parts run without randomness
        options.dropPath = plan.settings[setting::kDropPath];
        options.encoderLayers = model.encoder->layers;
    }
    // A pair's reward is a difference from the reference, which dropout would drown.
    if (!setting::trainsOnPairs(plan.settings)) options.adapterDropout = plan.settings[setting::kLoraDropout];
    return options;
}

} // namespace

StepRunner::StepRunner(const StageContext& stage, const Objective& objective, MemoryPlan& memory,
                       PackLoader::Source packs)
    : m_stage(stage), m_objective(&objective), m_memory(&memory),
      m_loader(*stage.prepared.corpus, stage.prepared.device, objective.augmentation(), std::move(packs),
               objective.sides(), stage.model.featureCache()),
      m_runner(stage.model, memory, batchOptionsOf(stage.plan(), stage.model.config())) {}

StepWork StepRunner::next() {
    constexpr int kMostShortages = 30; // by then the plan has a five-thousandth of its memory
    Shards* shards = Shards::of(m_stage.model.parameters());
    std::vector<PackOrder> taken;
    for (int shortages = 0;; ++shortages) {
        StepWork work;
        const auto once = [&] {
            if (shortages > 0) recover(std::exchange(taken, {}));
            work = attempt(taken);
            work.shortages = shortages;
        };
        try {
            shards != nullptr ? shards->sumGradients(once) : once();
            return work;
        } catch (const std::exception& error) { // which all ranks throw alike
            if (!isOutOfMemory(error) || shortages == kMostShortages) throw;
        }
    }
}

void StepRunner::recover(std::vector<PackOrder> taken) {
    // The piece that failed has added some of its gradient to that of the pieces before it.
    m_stage.model.parameters().flat().gradients.zero_();
    m_runner.recover();
    *m_memory = m_runner.plan();
    m_loader.putBack(std::move(taken));
}

StepWork StepRunner::attempt(std::vector<PackOrder>& taken) {
    StepWork work;
    Weighing weighing;
    for (bool endsStep = false; !endsStep;) {
        if (m_stage.job.stop.stop_requested()) throw Cancelled();
        const Clock::time_point asked = Clock::now();
        LoadedPack pack = m_loader.next().value();
        work.waitSeconds += std::chrono::duration<double>(Clock::now() - asked).count();
        taken.push_back(pack.order);
        if (work.packSizes.empty()) weighing = m_objective->weighing(pack.order.rowsOfStep);
        work.packSizes.push_back(pack.samples.size());
        m_runner.run(std::move(pack.samples), weighing);
        work.after = pack.order.after;
        endsStep = pack.order.endsStep;
    }
    work.samples = m_runner.takeLosses();
    return work;
}

int tryWorstPack(const StageContext& stage, const Objective& objective, MemoryPlan& memory, const RowSieve& sieve) {
    PackOrder order{.rowsOfStep = stage.plan().memory.worstRows};
    std::erase_if(order.rowsOfStep, [&](std::int64_t row) { return sieve && sieve(row, {}) != Load{}; });
    if (order.rowsOfStep.empty()) return 0;
    for (const std::int64_t row : order.rowsOfStep) order.samples.push_back({.row = row});
    int copies = stage.prepared.ranks ? stage.prepared.ranks->size() : 1; // so that each rank is dealt one
    const auto next = [&] {
        order.endsStep = --copies == 0;
        return copies >= 0 ? std::optional(order) : std::nullopt;
    };
    int shortages = 0;
    try {
        shortages = SharedSteps(stage, objective, memory, next).next().shortages;
    } catch (const RowTooLarge&) {
        throw;
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a row that cannot be read is for its own step to report
    }
    stage.model.parameters().flat().gradients.zero_();
    resetPeakTensorBytes(stage.model.device());
    return shortages;
}

} // namespace tilewright
