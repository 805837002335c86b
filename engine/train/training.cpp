#include "engine/train/training.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/project/checkpoint_list.h"
#include "engine/project/packing_settings.h"
#include "engine/project/reuse_settings.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"
#include "engine/train/data_record.h"
#include "engine/train/fit/stage_fit.h"
#include "engine/train/preference/pair_account.h"
#include "engine/train/ranks/follower.h"
#include "engine/train/run_models.h"
#include "engine/train/stage_trainer.h"

namespace tilewright {
namespace fs = std::filesystem;
namespace {

File lockRun(const RunFolder& run) {
    std::optional<File> lock = tryToLock(run);
    if (!lock) fail("{}: another engine is training this run", run.path.string());
    return *std::move(lock);
}

TrainingObserver steeredBy(const Helm& helm, TrainingObserver observer) {
    observer.job = helm.job();
    return observer;
}

/// A later leg's say from which stage they hold.
std::string findingsOf(const Preparation& leg) {
    std::string lines;
    const auto add = [&](const Corpus& corpus, bool isValidation) {
        for (const Finding& finding : corpus.findings({0, corpus.rowCount()})) {
            Json line = toJson(finding);
            if (isValidation) line["validation"] = true;
            if (leg.assembly) line["from_stage"] = leg.summary.stages[leg.firstStage].name;
            lines += jsonLine(line);
        }
    };
    add(*leg.corpus, false);
    if (leg.validation.corpus != leg.corpus) add(*leg.validation.corpus, true);
    return lines;
}

/// Freezes the base model and the settings, presets included, and records what happens to each row with a finding.
void createRun(std::span<const Preparation> legs, const RunFolder& destination, const Job& job) {
    const Preparation& prepared = legs.front();
    const Corpus& corpus = *prepared.corpus;
    StagedFolder staged(destination.path);
    const RunFolder run{staged.path()};
    for (const Preparation& leg : legs) freezeModel(leg, run, job);

    Project frozen = corpus.project();
    frozen.settings = corpus.settings();
    frozen.settings.set(setting::kModel.key, run.baseModel().string());
    frozen.settings.set(setting::kMaxTiles.key, corpus.settings()[setting::kMaxTiles]); // the base records the largest
    frozen.settings.set(setting::kPackSearch.key, corpus.settings()[setting::kPackSearch]);
    frozen.settings.set(setting::kSharePictures.key, corpus.settings()[setting::kSharePictures]);
    frozen.settings.unset(setting::kAdapter.key);
    frozen.settings.unset(setting::kTemplate.key); // the base model has it now, as a copy if it is a file
    for (std::size_t stage = 0; stage < frozen.stages.size(); ++stage)
        frozen.stages[stage].settings = prepared.summary.stages[stage].settings;
    for (int dataset = 0; DatasetSpec& spec : frozen.datasets) // it may have come from the working directory
        if (const fs::path root = corpus.mediaRoot(dataset++); !root.empty())
            spec.settings.set(setting::kRoot.key, root.string());
    saveProject(frozen, run.projectFile());

    std::string findings;
    for (const Preparation& leg : legs) findings += findingsOf(leg);
    for (const Finding& finding : unpairedRows(corpus)) findings += jsonLine(toJson(finding));
    writeFile(run.findingsFile(), findings);
    writeDataRecord(legs, run);
    appendEvents(run, {});
    fs::create_directory(run.checkpoints());
    staged.commit();
}

Progress whereToGoOn(const RunFolder& run) {
    const std::vector<fs::path> saved = run.savedCheckpoints();
    if (saved.empty()) return {};
    const Progress last = readProgress(saved.back());
    return last.stageIsDone ? Progress{.stage = last.stage + 1, .log = last.log, .usedFloat32 = last.usedFloat32}
                            : last;
}

RunState trainStages(std::vector<Preparation> legs, const RunFolder& run, Helm& helm, const TrainingObserver& observer,
                     const Project* resumed = nullptr) {
    for (Preparation& leg : legs) leg.base.weights.clear(); // from here on the run's own copies serve
    RunStatus status{.device = legs.front().summary.device};
    for (const StagePlan& stage : legs.front().summary.stages)
        status.stages.push_back({stage.name, stage.length.steps});
    try {
        pruneCheckpoints(run, legs.front().corpus->settings());
        RunLog log(run, whereToGoOn(run).log);
        helm.publish(status);
        openOnFollowers(legs, run, resumed);
        for (Progress next = whereToGoOn(run); next.stage < std::ssize(status.stages); next = whereToGoOn(run))
            trainStage(legOf(legs, next.stage), run, log, next, helm, observer);
        status.state = RunState::Finished;
    } catch (const Cancelled&) {
        status.state = RunState::Stopped;
        helm.record({.kind = EventKind::Stopped});
    } catch (const std::exception& error) {
        status.state = RunState::Failed;
        status.message = messageOf(error);
        try {
            helm.publish(status);
        } catch (const Error& second) { // as on a full disk; the first failure is the one to report
            observer.onNote(second.what());
        }
        throw;
    }
    helm.publish(status);
    return status.state;
}

} // namespace

TrainingSummary planTraining(const Project& project, const std::optional<RunFolder>& resumed,
                             const TrainingObserver& observer) {
    return prepare(project, resumed, observer, absentGpuOf(project.settings)).front().summary;
}

RunState startTraining(const Project& project, const RunFolder& run, const TrainingObserver& observer) {
    requireUnusedFolder(run.path);
    std::vector<Preparation> legs = prepare(project, std::nullopt, observer);
    createRun(legs, run, observer.job);
    const File lock = lockRun(run);
    Helm helm(run, {}, observer.job, observer.onNote);
    return trainStages(std::move(legs), run, helm, steeredBy(helm, observer));
}

std::optional<Project> frozenProject(const RunFolder& run) {
    if (!fs::exists(run.dataFile()) || !fs::exists(run.baseModel())) return std::nullopt;
    if (run.exists()) std::ignore = readRunStatus(run); // refuses a newer format
    Project project = openProject(run.projectFile());
    // Runs of format 1 were planned so, and their place in the data holds only for that plan.
    if (!project.settings.has(setting::kPackSearch.key))
        project.settings.setFromText(setting::kPackSearch.key, "thorough");
    // Likewise those of formats 1 and 2, which packed each row by itself.
    if (!project.settings.has(setting::kSharePictures.key)) project.settings.set(setting::kSharePictures.key, false);
    return project;
}

RunState resumeTraining(const Project& project, const RunFolder& run, const TrainingObserver& observer) {
    const std::vector<PlannedStage> stages = run.exists() ? readRunStatus(run).stages : std::vector<PlannedStage>();
    const File lock = lockRun(run);
    Helm helm(run, stages, observer.job, observer.onNote);
    const TrainingObserver steered = steeredBy(helm, observer);
    std::vector<Preparation> legs;
    try {
        legs = prepare(project, run, steered);
    } catch (const Cancelled&) {
        return RunState::Stopped;
    }
    checkDataRecord(legs, run, steered);
    if (resumePoint(run, stages).stage < std::ssize(stages)) helm.record({.kind = EventKind::Resumed});
    return trainStages(std::move(legs), run, helm, steered, &project);
}

} // namespace tilewright
