#include "engine/project/run_control.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/project/run_socket.h"
#include "engine/project/steering.h"

#include <array>

namespace tilewright {
namespace {

constexpr std::array<std::string_view, 4> kOrderNames{"pause", "continue", "save", "stop"};

/// Null if the run has no engine.
Json request(const RunFolder& run, const Json& message) {
    constexpr std::chrono::seconds kPatience(30);
    const std::unique_ptr<RunConnection> engine = RunConnection::open(run, kPatience);
    if (!engine) return nullptr;
    engine->send(message);
    Json answer = engine->receive();
    if (answer.is_null())
        fail("{}: its engine ended before it answered; `tilewright status` shows what it did", run.path.string());
    return answer;
}

EngineState stateFromJson(const Json& answer) {
    return {.point = {answer.at("stage_index"), answer.at("step")},
            .isPausing = answer.at("pausing"),
            .isPaused = answer.at("paused"),
            .isSaving = answer.at("saving"),
            .isStopping = answer.at("stopping"),
            .saveFailure = answer.at("save_failure")};
}

} // namespace

std::string_view nameOf(RunOrder order) {
    return kOrderNames.at(static_cast<std::size_t>(order));
}

Json toJson(const EngineState& state) {
    return {{"stage_index", state.point.stage}, {"step", state.point.step}, {"pausing", state.isPausing},
            {"paused", state.isPaused},         {"saving", state.isSaving}, {"stopping", state.isStopping},
            {"save_failure", state.saveFailure}};
}

std::optional<EngineState> askEngine(const RunFolder& run) {
    const Json question{{"order", "state"}};
    Json answer;
    try {
        answer = request(run, question);
    } catch (const Error&) { // it may have been ending
        answer = request(run, question);
    }
    return answer.is_null() ? std::nullopt : std::optional(stateFromJson(answer));
}

EngineState orderEngine(const RunFolder& run, RunOrder order) {
    if (const Json answer = request(run, {{"order", nameOf(order)}}); !answer.is_null()) return stateFromJson(answer);
    const RunState state = readRunStatus(run).state;
    if (state == RunState::Finished) fail("{}: the run has finished", run.path.string());
    fail("{}: the run has {}, and no engine trains it; `tilewright train RUN --resume` starts one", run.path.string(),
         nameOf(state));
}

std::vector<RunEvent> steerRun(const RunFolder& run, std::vector<RunEvent> changes) {
    Json message{{"order", "steer"}, {"changes", Json::array()}};
    for (const RunEvent& change : changes) message["changes"].push_back(toJson(change));
    for (;;) { // until an engine has answered or the lock was free
        if (const Json answer = request(run, message); !answer.is_null()) {
            changes.clear();
            for (const Json& change : answer.at("changes")) changes.push_back(eventFromJson(change));
            return changes;
        }
        const RunStatus status = readRunStatus(run);
        if (const std::optional<File> lock = tryToLock(run)) {
            // In today's format first, which the programs that would pass over the changes refuse.
            const RunPoint point = resumePoint(run, status.stages);
            if (point.stage < std::ssize(status.stages)) writeRunStatus(run, status);
            return recordChanges(run, status.stages, point, std::move(changes));
        }
    }
}

} // namespace tilewright
