#include "app/cli/commands/run_commands.h"

#include "app/cli/run_report.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/json.h"

#include <thread>

namespace tilewright {
namespace {

int status(const Arguments& arguments) {
    const Json report = reportOn(runNamedBy(arguments));
    fmt::print("{}", arguments.json() ? jsonLine(report) : describeReport(report));
    return 0;
}

bool isPending(RunOrder order, const EngineState& engine) {
    switch (order) {
    case RunOrder::Pause: return engine.isPausing;
    case RunOrder::Continue: return engine.isPaused;
    case RunOrder::Save: return engine.isSaving;
    case RunOrder::Stop: break;
    }
    return true; // for as long as there is an engine
}

std::string announcementOf(RunOrder order, const EngineState& engine, std::span<const PlannedStage> stages) {
    if (order == RunOrder::Stop) return "The run gives up the step in hand, saves and stops.";
    if (order == RunOrder::Continue) return "The run continues.";
    if (engine.isPaused) return order == RunOrder::Save ? "The run is saving." : "The run is paused.";
    return fmt::format("The run will {} when the step in hand is done; it is past {}.", nameOf(order),
                       describe(engine.point, stages));
}

void awaitEffect(const RunFolder& run, RunOrder order, std::optional<EngineState> engine) {
    while (engine && isPending(order, *engine)) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        engine = askEngine(run);
    }
    if (engine && order == RunOrder::Save && !engine->saveFailure.empty()) fail("not saved: {}", engine->saveFailure);
    if (engine) return;
    if (const RunStatus status = readRunStatus(run); status.state == RunState::Failed)
        fail("{}: the run has failed: {}", run.path.string(), status.message);
}

template <RunOrder kOrder>
int give(const Arguments& arguments) {
    const RunFolder run = runNamedBy(arguments);
    const std::vector<PlannedStage> stages = readRunStatus(run).stages;
    const EngineState engine = orderEngine(run, kOrder);
    printNote(announcementOf(kOrder, engine, stages));
    if (!arguments.has("--no-wait")) awaitEffect(run, kOrder, engine);
    return status(arguments);
}

template <RunOrder kOrder>
Command orderCommand(std::string_view summary) {
    return {.name = nameOf(kOrder),
            .summary = summary,
            .arguments = {kRunArgument,
                          {"--no-wait", ArgumentKind::Flag, "", "End once the engine has the order, not its effect"}},
            .run = give<kOrder>};
}

} // namespace

std::vector<Command> runOrderCommands() {
    return {{.name = "status", .summary = "Say where a run stands", .arguments = {kRunArgument}, .run = status},
            orderCommand<RunOrder::Pause>("Pause a run after its current step"),
            orderCommand<RunOrder::Continue>("Continue a paused run"),
            orderCommand<RunOrder::Save>("Make a run write a checkpoint now"),
            orderCommand<RunOrder::Stop>("Make a run save and stop")};
}

} // namespace tilewright
