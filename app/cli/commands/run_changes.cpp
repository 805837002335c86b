#include "app/cli/commands/run_commands.h"

#include "app/cli/remote/remote_command.h"
#include "app/cli/row_choice.h"
#include "app/cli/run_report.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/project/edits.h"
#include "engine/project/run_branch.h"
#include "engine/project/setting_list.h"
#include "engine/project/steering.h"

#include <fmt/format.h>

#include <numeric>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

std::vector<ArgumentSpec> withChanges(std::vector<ArgumentSpec> arguments) {
    using enum ArgumentKind;
    arguments.insert(arguments.end(),
                     {{"--lr", Optional, "X", "The peak learning rate for the rest of the stage; the schedule goes on"},
                      {"--drop-rows", Repeated, "N,N-N", "Train no more on these rows, counted from 0 across datasets"},
                      {"--drop-dataset", Repeated, "NAME", "Train no more on this dataset"},
                      {"--restore-rows", Repeated, "N,N-N", "Take --drop-rows back"},
                      {"--restore-dataset", Repeated, "NAME", "Take --drop-dataset back"},
                      {"--take-edits", Flag, "", "Take the edits made since in the project that the run began from"},
                      {"--edits-from", Optional, "DATA", "Take the edits of this project or dataset"}});
    return arguments;
}

std::vector<RowInterval> rowsNamed(const Arguments& arguments, std::string_view option, const RunFolder& run) {
    if (!arguments.has(option)) return {};
    const std::vector<std::int64_t> counts = rowCountsOf(run);
    const std::int64_t rowCount = counts.empty() ? INT64_MAX : std::reduce(counts.begin(), counts.end());
    std::vector<RowInterval> rows;
    for (const RowRange range : listedRanges(arguments, option, rowCount)) rows.push_back({range.begin, range.end - 1});
    return rows;
}

RunEvent editsNamed(const Arguments& arguments, const RunFolder& run) {
    const fs::path source = arguments.has("--edits-from") ? fs::path(arguments.text("--edits-from")) : originOf(run);
    if (source.empty()) fail("{}: does not record its project; name that with --edits-from", run.path.string());
    const Project project = openProject(source);
    if (!project.edits) printNote(fmt::format("{} has no edits", project.source.string()));
    return {.kind = EventKind::Edits,
            .origin = project.source,
            .journal = project.edits ? fs::absolute(project.edits->journal) : fs::path()};
}

std::vector<RunEvent> changesAsked(const Arguments& arguments, const RunFolder& run) {
    std::vector<RunEvent> changes;
    if (arguments.has("--lr"))
        changes.push_back({.kind = EventKind::Rate, .learningRate = arguments.overrides()[setting::kLearningRate]});
    for (const EventKind kind : {EventKind::Restore, EventKind::Drop}) {
        RunEvent change{.kind = kind,
                        .rows = rowsNamed(arguments, fmt::format("--{}-rows", nameOf(kind)), run),
                        .datasets = arguments.all(fmt::format("--{}-dataset", nameOf(kind)))};
        if (!change.rows.empty() || !change.datasets.empty()) changes.push_back(std::move(change));
    }
    if (arguments.has("--take-edits") || arguments.has("--edits-from")) changes.push_back(editsNamed(arguments, run));
    return changes;
}

/// Lists the events for people, or adds them to `result` and prints that.
void printEvents(const Arguments& arguments, std::span<const RunEvent> events, Json result) {
    result["events"] = Json::array();
    for (const RunEvent& event : events) {
        result["events"].push_back(toJson(event));
        if (!arguments.json())
            fmt::print("{}\n", printable(fmt::format("From stage {} step {}: {}", event.stage, event.point.step + 1,
                                                     describe(event))));
    }
    if (arguments.json()) fmt::print("{}", jsonLine(result));
}

int steer(const Arguments& arguments) {
    const RunFolder run = runNamedBy(arguments);
    std::vector<RunEvent> changes = changesAsked(arguments, run);
    if (changes.empty()) fail<UsageError>("steer needs a change, such as --lr; see `tilewright steer --help`");
    printEvents(arguments, steerRun(run, std::move(changes)), {{"run", run.path.string()}});
    if (!run.engineProcess())
        printNote(fmt::format("No engine trains the run now; `tilewright train {} --resume` goes on.",
                              pathAsTyped(run.path)));
    return 0;
}

RunPoint pointAsked(const Arguments& arguments, std::span<const PlannedStage> stages) {
    if (arguments.has("--from") && arguments.has("--before")) fail<UsageError>("give --from or --before, not both");
    if (arguments.has("--from")) return pointNamed(arguments.text("--from"), stages);
    if (!arguments.has("--before")) return {.stage = static_cast<int>(stages.size())};
    RunPoint point = pointNamed(arguments.text("--before"), stages);
    if (point.step-- == 0) fail<UsageError>("--before takes a step, counted from 1");
    return point;
}

int branch(const Arguments& arguments) {
    const RunFolder parent = runNamedBy(arguments);
    const RunFolder made{arguments.text("--out")};
    if (made.path.empty()) fail<UsageError>("branch needs --out NEW");
    const std::vector<PlannedStage> stages = readRunStatus(parent).stages;
    if (stages.empty()) fail("{}: names no stage", parent.statusFile().string());
    const RunPoint point = branchRun(parent, made,
                                     {.from = pointAsked(arguments, stages),
                                      .changes = changesAsked(arguments, parent),
                                      .keepsLaterChanges = !arguments.has("--forget-changes")});
    std::vector<RunEvent> ahead = readEvents(made);
    std::erase_if(ahead, [point](const RunEvent& event) { return event.point < point; });
    printEvents(arguments, ahead,
                {{"run", made.path.string()},
                 {"parent", parent.path.string()},
                 {"stage", stages[point.stage].name},
                 {"stage_index", point.stage},
                 {"step", point.step}});
    printNote(fmt::format("`tilewright train {} --resume` trains the branch.", pathAsTyped(made.path)));
    return 0;
}

} // namespace

Command steerCommand() {
    return {.name = "steer",
            .summary = "Change a run's learning rate or rows, from its next step on",
            .arguments = withChanges({kRunArgument}),
            .run = steer};
}

Command branchCommand() {
    using enum ArgumentKind;
    return {.name = "branch",
            .summary = "Start a new run from an earlier checkpoint of one, with changes",
            .arguments = withChanges(
                {kRunArgument,
                 {"--out", Required, "NEW", "The branch's folder: absent or empty"},
                 {"--from", Optional, "STAGE:STEP",
                  "The last checkpoint at or before this step, or start; by default the last that has steps after it"},
                 {"--before", Optional, "STAGE:STEP", "The last checkpoint before this step"},
                 {"--forget-changes", Flag, "", "Leave out the changes that the run made after that checkpoint"}}),
            .run = branch};
}

} // namespace tilewright
