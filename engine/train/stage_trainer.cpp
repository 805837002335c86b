#include "engine/train/stage_trainer.h"

#include "engine/base/error.h"
#include "engine/project/checkpoint_list.h"
#include "engine/project/preference_settings.h"
#include "engine/project/run_events.h"
#include "engine/project/setting_list.h"
#include "engine/train/stage_model.h"
#include "engine/train/step_report.h"

#include <chrono>

namespace tilewright {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kUsualSaveInterval = std::chrono::minutes(30);

class StageTrainer {
public:
    StageTrainer(const Preparation& prepared, const RunFolder& run, RunLog& log, const Progress& start,
                 const TrainingObserver& observer)
        : m_prepared(prepared), m_run(run), m_log(log), m_observer(observer),
          m_plan(prepared.summary.stages.at(start.stage)), m_progress(start), m_savedStep(start.step),
          m_model(loadStageModel(prepared, run, start.stage)),
          m_optimiser(m_model->parameters(), rateFactorsOf(m_plan)) {
        if (start.step > 0) restoreOptimiser(m_optimiser, run.checkpoint(start.stage, start.step));
        m_progress.usedFloat32 = start.usedFloat32 || prepared.device.dtype == at::kFloat;
    }

    void train() {
        const Corpus& corpus = *m_prepared.corpus;
        MemoryPlan memory = planMemory(*m_model, corpus.settings()[setting::kRecompute]);
        const StageContext stage{m_prepared, m_run, m_progress, *m_model, m_observer.job};
        m_objective =
            setting::trainsOnPairs(m_plan.settings) ? preferenceObjective(stage, memory) : nextTokenObjective(stage);
        if (m_progress.step == 0) recordShortages(tryWorstPack(stage, *m_objective, memory));
        PackSequence packs(corpus, m_prepared.heldOut(), m_progress.stage, m_plan.length.packsPerStep,
                           m_progress.position, m_plan.length.steps - m_progress.step);
        StepRunner runner(stage, *m_objective, memory, [&] { return packs.next(); });
        StepReport report(stage, *m_objective, m_log, m_observer);
        const int saveEvery = corpus.settings()[setting::kSaveEvery];
        while (m_progress.step < m_plan.length.steps) {
            step(runner, report);
            if (report.isWorthSaving() ||
                (saveEvery > 0 ? m_progress.step % saveEvery == 0 : Clock::now() - m_savedAt >= kUsualSaveInterval))
                save();
        }
        save();
    }

    /// The weights and moments are those of the last whole step at any time: a step changes them last, all at once.
    void save() {
        if (m_savedStep == m_progress.step) return;
        m_savedStep = m_progress.step; // one try: a full disk would fail again
        m_progress.stageIsDone = m_progress.step == m_plan.length.steps;
        m_progress.updates = m_optimiser.updates();
        m_progress.log = m_log.sync();
        saveCheckpoint(m_run, m_progress, m_model->parameters(), m_optimiser);
        pruneCheckpoints(m_run, m_prepared.corpus->settings());
        m_savedAt = Clock::now();
    }

private:
    void recordShortages(int count) const {
        if (count == 0) return;
        const RunEvent event{.kind = EventKind::OutOfMemory,
                             .point = {m_progress.stage, m_progress.step},
                             .stage = m_plan.name,
                             .unixSeconds = std::time(nullptr)};
        appendEvents(m_run, {&event, 1});
        m_observer.onNote(fmt::format("stage {} step {}: {}", m_plan.name, m_progress.step + 1, describe(event)));
    }

    void step(StepRunner& runner, StepReport& report) {
        const Clock::time_point began = Clock::now();
        StepWork work = runner.next();
        recordShortages(work.shortages);
        StepMetrics metrics{.stage = m_plan.name, .step = m_progress.step + 1};
        for (const SampleLoss& sample : work.samples) metrics.tokens += sample.tokens;
        const double divisor = m_objective->account(work.samples, metrics);
        metrics.learningRate = m_plan.settings[setting::kLearningRate] * rateFactor(metrics.step, m_plan.length);
        metrics.gradientNorm = m_optimiser.update({.learningRate = metrics.learningRate,
                                                   .weightDecay = m_plan.settings[setting::kWeightDecay],
                                                   .clipNorm = m_plan.settings[setting::kClipNorm],
                                                   .lossWeight = divisor});
        if (std::isfinite(metrics.gradientNorm)) m_objective->remember(metrics, divisor, m_progress);
        m_progress.step = metrics.step;
        m_progress.position = work.after;
        metrics.seconds = std::chrono::duration<double>(Clock::now() - began).count();
        report.add(std::move(metrics), work, m_optimiser.partNorms());
    }

    const Preparation& m_prepared;
    const RunFolder& m_run;
    RunLog& m_log;
    const TrainingObserver& m_observer;
    const StagePlan& m_plan;
    Progress m_progress;
    std::int64_t m_savedStep;
    Clock::time_point m_savedAt = Clock::now();
    std::unique_ptr<const Model> m_model;
    Optimiser m_optimiser;
    std::unique_ptr<const Objective> m_objective;
};

} // namespace

void trainStage(const Preparation& prepared, const RunFolder& run, RunLog& log, const Progress& start,
                const TrainingObserver& observer) {
    StageTrainer trainer(prepared, run, log, start, observer);
    try {
        trainer.train();
    } catch (const Cancelled&) {
        trainer.save();
        throw;
    } catch (const std::exception&) {
        try {
            trainer.save();
        } catch (const std::exception& error) { // the first failure is the one to report
            observer.onNote(fmt::format("the last steps could not be saved: {}", messageOf(error)));
        }
        throw;
    }
}

} // namespace tilewright
