#include "engine/train/stage_trainer.h"

#include "engine/base/error.h"
#include "engine/data/corpus_exclusion.h"
#include "engine/project/checkpoint_list.h"
#include "engine/project/preference_settings.h"
#include "engine/project/setting_list.h"
#include "engine/train/paused_chat.h"
#include "engine/train/ranks/shared_steps.h"
#include "engine/train/stage_model.h"
#include "engine/train/steered_rows.h"
#include "engine/train/step_report.h"

#include <chrono>

namespace tilewright {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kUsualSaveInterval = std::chrono::minutes(30);

class StageTrainer {
public:
    StageTrainer(const Preparation& prepared, const RunFolder& run, RunLog& log, const Progress& start, Helm& helm,
                 const TrainingObserver& observer)
        : m_prepared(prepared), m_run(run), m_log(log), m_helm(helm), m_observer(observer),
          m_plan(prepared.summary.stages.at(start.stage)), m_progress(start), m_savedStep(start.step),
          m_model(loadStageModel(prepared, run, start.stage)),
          m_optimiser(m_model->parameters(), rateFactorsOf(m_plan)), m_edited(prepared),
          m_packs(*prepared.corpus, prepared.heldOut(), start.stage, m_plan.length.packsPerStep, start.position,
                  m_plan.length.steps - start.step) {
        if (start.step > 0) restoreOptimiser(m_optimiser, run.checkpoint(start.stage, start.step));
        m_progress.usedFloat32 = start.usedFloat32 || prepared.device.dtype == at::kFloat;
    }

    void train() {
        const Corpus& corpus = *m_prepared.corpus;
        m_memory = planMemory(*m_model, corpus.settings()[setting::kRecompute]);
        const StageContext stage{m_prepared, m_run, m_progress, *m_model, m_observer.job};
        m_objective = objectiveOf(stage, m_memory);
        StepReport report(stage, *m_objective, m_log, m_observer);
        const int saveEvery = corpus.settings()[setting::kSaveEvery];
        const Errands errands = errandsBetweenSteps();
        while (m_progress.step < m_plan.length.steps) {
            if (std::optional<Steering> steering = m_helm.beforeStep(errands)) follow(*std::move(steering));
            const std::int64_t before = m_progress.step;
            step(report);
            const bool isDue = saveEvery > 0 ? m_progress.step / saveEvery > before / saveEvery
                                             : Clock::now() - m_savedAt >= kUsualSaveInterval;
            if (report.isWorthSaving() || isDue) save();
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
        const RunEvent event{.kind = EventKind::OutOfMemory};
        m_helm.record(event);
        m_observer.onNote(fmt::format("stage {} step {}: {}", m_plan.name, m_progress.step + 1, describe(event)));
    }

    Errands errandsBetweenSteps() {
        return {.save = [this] { saveOnRequest(); },
                .answer =
                    [this](RunConnection& asker, const Json& question, const std::function<bool()>& mustEnd) {
                        if (!m_chat) m_chat.emplace(*m_model, m_run.baseModelOf(m_progress.stage));
                        m_chat->answer(asker, question, mustEnd);
                    },
                .endPause = [this] { m_chat.reset(); }};
    }

    void saveOnRequest() {
        if (m_progress.stage == 0 && m_progress.step == 0) fail("no step has been done yet");
        const std::int64_t saved = m_savedStep;
        try {
            save();
        } catch (const std::exception&) { // the user may make room and ask again
            m_savedStep = saved;
            throw;
        }
    }

    /// Other rows make the packs that were read ahead wrong, so the loader starts anew.
    void follow(Steering steering) {
        const Steering before = std::exchange(m_steering, std::move(steering));
        if (m_runner && m_steering.hasRowsOf(before)) return;
        const bool isFirst = !m_runner && m_progress.step == 0;
        m_runner.reset();
        const Corpus& planned = *m_prepared.corpus;
        const bool trainsOnPairs = setting::trainsOnPairs(m_plan.settings);
        if (m_steering.journal != before.journal) {
            m_edited.corpus = withLaterEdits(m_prepared.corpus, m_run, m_steering.journal, m_observer.job);
            m_observer.onNote(describeLaterEdits(planned, *m_edited.corpus, trainsOnPairs));
        }
        RowSieve sieve = sieveOf(m_steering, planned, *m_edited.corpus, trainsOnPairs);
        if (isFirst)
            recordShortages(
                tryWorstPack({m_prepared, m_run, m_progress, *m_model, m_observer.job}, *m_objective, m_memory, sieve));
        m_packs.restart(m_progress.position, m_plan.length.steps - m_progress.step, std::move(sieve));
        m_nextSpan = m_packs.nextSpan();
        m_runner.emplace(
            StageContext{m_edited, m_run, m_progress, *m_model, m_observer.job}, *m_objective, m_memory,
            [this] { return m_packs.next(); }, m_steering.journal);
    }

    void step(StepReport& report) {
        const Clock::time_point began = Clock::now();
        const std::int64_t span = m_nextSpan;
        if (span == 0) {
            m_observer.onNote(fmt::format("stage {} ends after step {}: the rest had only dropped rows", m_plan.name,
                                          m_progress.step));
            report.closeStage();
            m_progress.step = m_plan.length.steps;
            m_helm.reached({m_progress.stage, m_progress.step});
            return;
        }
        m_helm.spans(span);
        StepWork work = m_runner->next();
        m_nextSpan = m_packs.nextSpan();
        recordShortages(work.shortages);
        StepMetrics metrics{.stage = m_plan.name, .step = m_progress.step + span};
        for (const SampleLoss& sample : work.samples) metrics.tokens += sample.tokens;
        const double divisor = m_objective->account(work.samples, metrics);
        metrics.learningRate = m_steering.learningRate.value_or(m_plan.settings[setting::kLearningRate]) *
                               rateFactor(metrics.step, m_plan.length);
        metrics.gradientNorm = m_optimiser.update({.learningRate = metrics.learningRate,
                                                   .weightDecay = m_plan.settings[setting::kWeightDecay],
                                                   .clipNorm = m_plan.settings[setting::kClipNorm],
                                                   .lossWeight = divisor});
        if (std::isfinite(metrics.gradientNorm)) m_objective->remember(metrics, divisor, m_progress);
        m_progress.step = metrics.step;
        m_progress.position = work.after;
        m_helm.reached({m_progress.stage, m_progress.step});
        metrics.seconds = std::chrono::duration<double>(Clock::now() - began).count();
        report.add(std::move(metrics), work, m_optimiser.partNorms(), /*endsStage=*/m_nextSpan == 0);
    }

    const Preparation& m_prepared;
    const RunFolder& m_run;
    RunLog& m_log;
    Helm& m_helm;
    const TrainingObserver& m_observer;
    const StagePlan& m_plan;
    Progress m_progress;
    std::int64_t m_savedStep;
    Clock::time_point m_savedAt = Clock::now();
    std::unique_ptr<const Model> m_model;
    Optimiser m_optimiser;
    std::unique_ptr<const Objective> m_objective;
    MemoryPlan m_memory;
    Steering m_steering;
    Preparation m_edited; ///< rows are planned as the run began, and read with the edits that it has taken since
    PackSequence m_packs;
    std::int64_t m_nextSpan = 0; ///< known a step ahead, since the last step with rows validates
    std::optional<SharedSteps> m_runner;
    std::optional<ChatHost> m_chat;
};

} // namespace

void trainStage(const Preparation& prepared, const RunFolder& run, RunLog& log, const Progress& start, Helm& helm,
                const TrainingObserver& observer) {
    helm.reached({start.stage, start.step});
    StageTrainer trainer(prepared, run, log, start, helm, observer);
    try {
        trainer.train();
    } catch (const Cancelled&) {
        if (prepared.ranks) prepared.ranks->requireAll(); // the loss of one stops the job too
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
