#include "app/cli/run_report.h"

#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/base/number.h"
#include "engine/project/checkpoint_list.h"
#include "engine/project/pace.h"
#include "engine/project/setting_list.h"
#include "engine/project/stage.h"
#include "engine/project/steering.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace tilewright {
namespace {

/// Only the end of the file is read, so that a run of a million steps answers as fast as one of ten.
std::vector<Json> lastMetrics(const RunFolder& run) {
    constexpr std::size_t kBytes = 1 << 17;
    std::vector<Json> lines;
    if (!std::filesystem::exists(run.metricsFile())) return lines;
    const File file = File::openToRead(run.metricsFile());
    const std::string text = file.read(std::max(file.size(), kBytes) - kBytes, kBytes);
    for (const auto part : std::views::split(text, '\n'))
        if (Json line = Json::parse(part.begin(), part.end(), nullptr, /*allow_exceptions=*/false);
            line.contains("step") && line.contains("seconds"))
            lines.push_back(std::move(line));
    return lines;
}

Json orNull(std::optional<double> value) {
    return value ? Json(*value) : Json();
}

/// The end of a stage stays one, unless an engine has gone on to the next.
RunPoint pointOf(const RunFolder& run, std::span<const PlannedStage> stages, const std::vector<Json>& metrics) {
    const RunPoint saved = resumePoint(run, stages);
    if (saved.stage >= std::ssize(stages)) return {static_cast<int>(stages.size()) - 1, stages.back().steps};
    if (metrics.empty()) return saved;
    const std::int64_t step = metrics.back().at("step");
    if (metrics.back().at("stage") == stages[saved.stage].name) return {saved.stage, step};
    return saved.stage > 0 ? RunPoint{saved.stage - 1, stages[saved.stage - 1].steps} : saved;
}

void addState(Json& report, const RunStatus& status, const std::optional<EngineState>& engine) {
    const bool isStarting = engine && !status.hasEngine();
    report["state"] = nameOf(!engine ? status.state : engine->isPaused ? RunState::Paused : RunState::Running);
    report["message"] = isStarting ? "" : status.message;
    report["device"] = status.device;
    Json& pending = report["pending"] = Json::array();
    if (!engine) return;
    if (engine->isPausing) pending.push_back(nameOf(RunOrder::Pause));
    if (engine->isSaving) pending.push_back(nameOf(RunOrder::Save));
    if (engine->isStopping) pending.push_back(nameOf(RunOrder::Stop));
}

void addFigures(Json& report, const std::vector<Json>& metrics, const PlannedStage& stage, std::int64_t step) {
    Pace pace;
    for (const Json& line : metrics) pace.add(line.at("stage"), line.at("step"), line.at("tokens"), line.at("seconds"));
    const bool isOfStage = !metrics.empty() && metrics.back().at("stage") == stage.name;
    report["stage"] = stage.name;
    report["step"] = step;
    report["steps"] = stage.steps;
    for (const char* key : {"loss", "lr"}) report[key] = metrics.empty() ? Json() : metrics.back().at(key);
    report["tokens_per_second"] = orNull(pace.tokensPerSecond());
    report["seconds_left"] = isOfStage ? orNull(pace.secondsFor(stage.steps - step)) : Json();
}

/// Later stages train other parts, so it is their arithmetic that goes at the pace of the last steps, not their steps.
std::optional<double> secondsOfLaterStages(const RunFolder& run, const std::vector<Json>& metrics, int stage,
                                           std::size_t stageCount) {
    if (std::cmp_equal(stage + 1, stageCount)) return 0;
    const Json planned = readJsonObject(run.dataFile()).value("stage_flops", Json::array());
    double flops = 0;
    double seconds = 0;
    for (const Json& line : metrics | std::views::reverse | std::views::take(Pace::kStepsKept)) {
        flops += line.value("flops", 0.0);
        seconds += line.at("seconds").get<double>();
    }
    if (planned.size() != stageCount || flops == 0) return std::nullopt; // as in the runs of earlier releases
    double later = 0;
    for (std::size_t each = stage + 1; each < stageCount; ++each) later += planned[each].get<double>();
    return seconds * later / flops;
}

void addChanges(Json& report, const RunFolder& run, RunPoint next, int stageCount) {
    const std::vector<RunEvent> events = readEvents(run);
    report["parent"] = report["peak_lr"] = nullptr;
    report["events"] = Json::array();
    for (const RunEvent& event : events) {
        if (event.kind == EventKind::Branched) report["parent"] = event.origin;
        report["events"].push_back(toJson(event));
    }
    if (next.stage >= stageCount) return;
    const double own = stageSettings(openProject(run.projectFile()).stages.at(next.stage))[setting::kLearningRate];
    report["peak_lr"] = steeringAt(events, {next.stage, INT64_MAX}).learningRate.value_or(own);
}

std::string describeProgress(const Json& report) {
    const int index = report.at("stage_index");
    std::string text = fmt::format("{} ({} of {}), step {} of {}", report.at("stage").get<std::string>(), index + 1,
                                   report.at("stages").size(), report.at("step").dump(), report.at("steps").dump());
    if (!report.at("seconds_left").is_null() && report.at("step") < report.at("steps"))
        text += fmt::format(", {} left in it", durationText(report.at("seconds_left")));
    if (const Json& inRun = report.at("run_seconds_left"); !inRun.is_null() && inRun != report.at("seconds_left"))
        text += fmt::format(", about {} in the run", durationText(inRun));
    return text;
}

/// By its name, or as #N by its place.
int stageNamed(std::string_view name, std::span<const PlannedStage> stages) {
    std::vector<std::string> names;
    for (int stage = 0; stage < std::ssize(stages); ++stage) {
        if (name == fmt::format("#{}", stage + 1)) return stage;
        names.push_back(stages[stage].name);
    }
    if (std::ranges::count(names, name) == 1) return static_cast<int>(std::ranges::find(names, name) - names.begin());
    fail<UsageError>("'{}' does not name one of the run's stages: {}. #1 is the first", name, fmt::join(names, ", "));
}

} // namespace

RunPoint pointNamed(std::string_view text, std::span<const PlannedStage> stages) {
    if (text == "start") return {};
    if (stages.empty()) fail("the run names no stage");
    const std::size_t colon = text.rfind(':');
    const std::string_view digits = text.substr(colon + 1);
    RunPoint point{.step = parseNumber<std::int64_t>(digits).value_or(-1)};
    if (point.step < 0 || (digits == text && stages.size() > 1))
        fail<UsageError>("expected STAGE:STEP, such as {}:1, or start; not '{}'", stages.back().name, text);
    if (digits != text) point.stage = stageNamed(text.substr(0, colon), stages);
    if (const PlannedStage& stage = stages[point.stage]; point.step > stage.steps)
        fail<UsageError>("stage {} has no step {}; its last is {}", stage.name, point.step, stage.steps);
    return point;
}

RunFolder runNamedBy(const Arguments& arguments) {
    RunFolder run{arguments.text(kRunArgument.name)};
    if (run.path.empty() || !run.exists())
        fail("{}: no run is there; one that has just been started appears once its rows are checked",
             run.path.string());
    return run;
}

std::string describe(RunPoint point, std::span<const PlannedStage> stages) {
    if (point.stage >= std::ssize(stages)) return "the end";
    return fmt::format("stage {} step {}", stages[point.stage].name, point.step);
}

Json reportOn(const RunFolder& run) {
    std::optional<EngineState> engine;
    try {
        engine = askEngine(run);
    } catch (const Error& error) { // the folder still tells nearly all
        printNote(error.what());
    }
    const RunStatus status = readRunStatus(run);
    if (status.stages.empty()) fail("{}: names no stage", run.statusFile().string());
    const std::vector<Json> metrics = lastMetrics(run);
    const bool isInStage = engine && engine->point.stage < std::ssize(status.stages);
    const RunPoint point = isInStage ? engine->point : pointOf(run, status.stages, metrics);

    Json report{{"run", run.path.string()}};
    addState(report, status, engine);
    report["stage_index"] = point.stage;
    addFigures(report, metrics, status.stages[point.stage], point.step);
    const std::optional<double> later = secondsOfLaterStages(run, metrics, point.stage, status.stages.size());
    const Json inStage = report.at("seconds_left");
    report["run_seconds_left"] = later && !inStage.is_null() ? Json(inStage.get<double>() + *later) : Json();
    for (const PlannedStage& stage : status.stages)
        report["stages"].push_back({{"stage", stage.name}, {"steps", stage.steps}});
    Json& checkpoints = report["checkpoints"] = Json::array();
    for (const CheckpointInfo& checkpoint : listCheckpoints(run))
        checkpoints.push_back({{"stage", status.stages.at(checkpoint.id.stage).name},
                               {"step", checkpoint.id.step},
                               {"path", checkpoint.path.string()},
                               {"best", checkpoint.isBest},
                               {"pinned", checkpoint.isPinned}});
    addChanges(report, run, normalised(point, status.stages), static_cast<int>(status.stages.size()));
    return report;
}

std::string describeReport(const Json& report) {
    std::string text;
    const auto add = [&text](std::string_view label, const std::string& value) {
        text += fmt::format("{:<13}{}\n", label, printable(value));
    };
    std::string state = report.at("state");
    if (const std::string cause = report.at("message"); !cause.empty()) state += ": " + cause;
    for (const Json& order : report.at("pending")) state += ", about to " + order.get<std::string>();
    add("state", state);
    add("device", report.at("device"));
    add("stage", describeProgress(report));
    if (!report.at("lr").is_null()) {
        const Json& loss = report.at("loss");
        add("loss", loss.is_null() ? "not finite" : fmt::format("{:.4f}", loss.get<double>()));
        const Json& peak = report.at("peak_lr");
        add("rate", fmt::format("{:.2e}{}", report.at("lr").get<double>(),
                                peak.is_null() ? "" : fmt::format(" (peak {:g})", peak.get<double>())));
    }
    if (const Json& speed = report.at("tokens_per_second"); !speed.is_null())
        add("speed", fmt::format("{:.0f} tokens/s", speed.get<double>()));
    std::vector<std::string> saved;
    for (const Json& checkpoint : report.at("checkpoints"))
        saved.push_back(fmt::format("{}:{}{}{}", checkpoint.at("stage").get<std::string>(),
                                    checkpoint.at("step").dump(), checkpoint.at("best") == true ? " (best)" : "",
                                    checkpoint.at("pinned") == true ? " (kept)" : ""));
    add("checkpoints", saved.empty() ? "none yet" : fmt::to_string(fmt::join(saved, ", ")));
    for (std::string_view label = "changes"; const Json& line : report.at("events"))
        if (const RunEvent event = eventFromJson(line); event.isChange() || event.kind == EventKind::Branched)
            add(std::exchange(label, ""), fmt::format("{:%F %R}  from {}:{}  {}", fmt::localtime(event.unixSeconds),
                                                      event.stage, event.point.step + 1, describe(event)));
    return text;
}

} // namespace tilewright
