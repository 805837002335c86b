#include "app/cli/progress_protocol.h"
#include "app/cli/remote/remote_command.h"
#include "app/cli/stop_signals.h"
#include "app/cli/terminal.h"
#include "app/engine/commands.h"
#include "app/engine/common.h"
#include "app/engine/plan_report.h"
#include "engine/base/abandoned_output.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/project/adapter_folder.h"
#include "engine/project/data_kind.h"
#include "engine/project/pace.h"
#include "engine/project/replay.h"
#include "engine/project/text_stages.h"
#include "engine/train/fit/disk_plan.h"
#include "engine/train/ranks/follower.h"
#include "engine/train/ranks/ranks.h"
#include "engine/train/recipe.h"
#include "engine/train/resumption.h"
#include "engine/train/training.h"

#include <fmt/format.h>

#include <chrono>

namespace tilewright {
namespace {

using Clock = std::chrono::steady_clock;

/// With the options applied. --stage picks the project's own stage of that name, or else the preset.
Project asOptionsSay(Project project, const Arguments& arguments) {
    if (!arguments.has("--stage")) return arguments.overridden(std::move(project));
    const std::string name = arguments.text("--stage");
    return withOnlyStage(arguments.overridden(withStageNamed(std::move(project), name)), name);
}

std::string describeLoss(double loss, const std::optional<PreferenceMetrics>& pairs) {
    if (!pairs) return fmt::format("loss {:.4f}", loss);
    return fmt::format("loss {:.4f} (margin {:.3f}, accuracy {:.0f}%)", loss, pairs->margin, 100 * pairs->accuracy);
}

/// A line every few seconds, and the time left between them.
struct StepPrinter {
    Job job;
    Clock::time_point nextLine;
    Pace pace;

    void operator()(const StepMetrics& metrics, const StagePlan& stage) {
        job.report("Stage " + stage.name, metrics.step, stage.length.steps);
        pace.add(metrics.stage, metrics.step, metrics.tokens, metrics.seconds);
        if (Clock::now() < nextLine && metrics.step < stage.length.steps && !metrics.validationLoss) return;
        nextLine = Clock::now() + std::chrono::seconds(5);
        const std::string validation =
            metrics.validationLoss
                ? ", validation " + describeLoss(*metrics.validationLoss, metrics.validationPreference)
                : "";
        const std::int64_t stepsLeft = stage.length.steps - metrics.step;
        const std::string left =
            stepsLeft > 0 ? fmt::format(", {} left", durationText(pace.secondsFor(stepsLeft).value_or(0))) : "";
        printNote(fmt::format("stage {} step {}/{}: {}, rate {:.2e}, {:.0f} tokens/s{}{}", stage.name, metrics.step,
                              stage.length.steps, describeLoss(metrics.loss, metrics.preference), metrics.learningRate,
                              pace.tokensPerSecond().value_or(0), left, validation));
    }
};

int printParts(const Project& project, const Arguments& arguments) {
    Json stages = Json::array();
    std::vector<std::string> lines;
    for (const StagePlan& stage : outlineRecipe(project, arguments.job())) {
        stages.push_back(outlineJson(stage));
        lines.push_back("Stage " + stage.name);
        std::ranges::move(describeParts(stage), std::back_inserter(lines));
    }
    printResult(arguments, {{"stages", stages}}, fmt::to_string(fmt::join(lines, "\n")));
    return 0;
}

Project withStagesForModel(Project project, const Settings& namingModel, const Job& job) {
    if (!hasDefaultStages(project)) return project;
    const ModelProfile model = readModelProfile(locateChosenModel(namingModel, ModelFiles::ConfigAndTokenizer, job));
    return model.tileSide == 0 ? withTextStage(std::move(project)) : project;
}

/// --out, or else the run that DATA names for a resume.
RunFolder runOf(const Arguments& arguments) {
    if (arguments.has("--out") || !arguments.has("--resume")) return {arguments.text("--out")};
    const std::filesystem::path data = arguments.text("DATA");
    const RunFolder run{std::filesystem::is_directory(data) ? data : std::filesystem::absolute(data).parent_path()};
    if (!std::filesystem::exists(run.dataFile()) || !std::filesystem::exists(run.baseModel()))
        fail<UsageError>("{} is no run; resume with `train RUN --resume`, or name the run with --out", data.string());
    return run;
}

/// Null for a process alone.
std::shared_ptr<Ranks> joinRanks(const RankPlace& place) {
    if (place.size == 1) return nullptr;
    if (place.rank == 0 && place.starter != RankPlace::Starter::Leader)
        printNote(fmt::format("Meeting {} ranks at {}:{}", place.size, place.host, place.port));
    return std::make_shared<Ranks>(
        place, [](std::string_view cause) { printNote(fmt::format("{}{}", progress_protocol::kErrorPrefix, cause)); });
}

Job stoppedAtAnyRank(Job job, const std::shared_ptr<Ranks>& ranks) {
    job = stoppedBySignals(std::move(job));
    return ranks ? ranks->linked(std::move(job)) : job;
}

/// The loss of a rank stops the job, and is then the cause to report.
RunState runOrBlame(const std::function<RunState()>& training, const std::shared_ptr<Ranks>& ranks) {
    try {
        const RunState state = training();
        if (ranks && state == RunState::Stopped) ranks->requireAll();
        return state;
    } catch (const Cancelled&) {
        if (ranks) ranks->requireAll();
        throw;
    }
}

int train(const Arguments& arguments) {
    const bool isDryRun = arguments.has("--dry-run");
    const RunFolder run = runOf(arguments);
    if (!isDryRun && !arguments.has("--parts") && run.path.empty())
        fail<UsageError>("train needs --out RUN, or --dry-run");
    if (const RankPlace place = placeAmongRanks({}); place.rank > 0) {
        if (isDryRun || arguments.has("--parts")) return 0;
        const std::shared_ptr<Ranks> ranks = joinRanks(place);
        std::ignore = stoppedAtAnyRank({}, ranks);
        follow(ranks);
    }
    Project asked = asOptionsSay(openProject(arguments.text("DATA")), arguments);
    if (arguments.has("--parts"))
        return printParts(withStagesForModel(asked, asked.settings, arguments.job()), arguments);
    if (arguments.has("--resume") && !isDryRun) recoverAbandonedOutput(run.path);
    std::optional<Project> frozen = arguments.has("--resume") ? frozenProject(run) : std::nullopt;
    if (frozen) frozen = withMovedFiles(*frozen, asked);
    if (!frozen || frozen->stages.size() == 1)
        asked = withStagesForModel(asked, (frozen ? *frozen : asked).settings, arguments.job());
    Project project = frozen ? projectToResume(*frozen, asked, asOptionsSay(*frozen, arguments), printNote) : asked;

    if (!frozen && project.stages.size() > 1 && recogniseData(project.source).kind != DataKind::ProjectFile)
        printNote(
            "All three stages will run, as for a newly assembled model; to tune a trained one, pass --stage finetune");
    if (arguments.has("--origin")) project.source = std::filesystem::absolute(arguments.text("--origin"));
    Json result;
    const Job progress = arguments.job();
    const std::shared_ptr<Ranks> ranks = isDryRun ? nullptr : joinRanks(placeAmongRanks(project.settings));
    const TrainingObserver observer{.job = stoppedAtAnyRank(progress, ranks),
                                    .onNote = printNote,
                                    .onPlan =
                                        [&](const TrainingSummary& summary) {
                                            result = toJson(summary, run.path);
                                            std::ranges::for_each(describePlan(summary, run.path), printNote);
                                            if (!frozen) checkDisk(summary.disk, run.path, printNote);
                                        },
                                    .onStep = StepPrinter{progress},
                                    .ranks = ranks};
    if (isDryRun) {
        if (!frozen) requireUnusedFolder(run.path);
        std::ignore = planTraining(project, frozen ? std::optional(run) : std::nullopt, observer);
        printResult(arguments, result, "The run would start; nothing was written.");
        return 0;
    }
    const auto training = [&] { return (frozen ? resumeTraining : startTraining)(project, run, observer); };
    if (runOrBlame(training, ranks) == RunState::Stopped)
        fail("stopped after saving; `tilewright train {} --resume` goes on", pathAsTyped(run.path));
    result["run"] = run.path.string();
    printResult(arguments, result, fmt::format("Finished {}. Give it as --model, or export it.", run.path.string()));
    return 0;
}

} // namespace

Command trainCommand() {
    return {
        .name = engine_command::kTrain.name,
        .summary = engine_command::kTrain.summary,
        .groups = {.data = true, .device = true, .training = true},
        .arguments = {{"--out", ArgumentKind::Optional, "RUN", "The run's folder: absent or empty, unless resuming"},
                      {"--stage", ArgumentKind::Optional, "NAME",
                       "Only this stage, such as 1, 1.5, 2, finetune, lora, qlora or preference"},
                      {"--resume", ArgumentKind::Flag, "",
                       "Go on from the run's last checkpoint; DATA may be the run, without --out"},
                      {"--detach", ArgumentKind::Flag, "",
                       "Go on in the background, also after a logout; the log is RUN/engine.log"},
                      {"--origin", ArgumentKind::Optional, "FILE",
                       "The project that DATA is a snapshot of, for --take-edits"},
                      {"--dry-run", ArgumentKind::Flag, "", "Check everything and print the plan"},
                      {"--parts", ArgumentKind::Flag, "",
                       "Only print what each stage trains, from the model's config"}},
        .run = train};
}

} // namespace tilewright
