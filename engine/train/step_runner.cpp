#include "engine/train/step_runner.h"

#include "engine/base/error.h"
#include "engine/project/preference_settings.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"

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

StepRunner::StepRunner(const StageContext& stage, const Objective& objective, MemoryPlan memory,
                       PackLoader::Source packs)
    : m_stage(stage), m_objective(&objective), m_loader(*stage.prepared.corpus, stage.prepared.device,
                                                        objective.augmentation(), std::move(packs), objective.sides()),
      m_runner(stage.model, std::move(memory), batchOptionsOf(stage.plan(), stage.model.config())) {}

StepWork StepRunner::next() {
    StepWork work;
    Weighing weighing;
    for (bool endsStep = false; !endsStep;) {
        if (m_stage.job.stop.stop_requested()) throw Cancelled();
        const Clock::time_point asked = Clock::now();
        LoadedPack pack = m_loader.next().value();
        work.waitSeconds += std::chrono::duration<double>(Clock::now() - asked).count();
        if (work.packSizes.empty()) weighing = m_objective->weighing(pack.order.rowsOfStep);
        work.packSizes.push_back(pack.samples.size());
        m_runner.run(std::move(pack.samples), weighing);
        work.after = pack.order.after;
        endsStep = pack.order.endsStep;
    }
    work.samples = m_runner.takeLosses();
    return work;
}

} // namespace tilewright
