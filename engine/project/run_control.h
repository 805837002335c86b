#pragma once

#include "engine/project/run_events.h"

/// Steers a run from another process on its machine. These functions wait for the engine's answer, which comes at
/// once even in a long step, so a window calls them off its own thread. They throw Error with a message for the user.
namespace tilewright {

enum class RunOrder : std::uint8_t { Pause, Continue, Save, Stop };

/// As its command is named.
[[nodiscard]] std::string_view nameOf(RunOrder order);

/// What a run's engine is doing.
struct EngineState {
    RunPoint point;         ///< of its last whole step
    bool isPausing = false; ///< it will pause after the step that it is in
    bool isPaused = false;
    bool isSaving = false; ///< it was asked to, and has not finished
    bool isStopping = false;
    std::string saveFailure; ///< why the last save that was asked for failed
};

[[nodiscard]] Json toJson(const EngineState& state);

/// Empty if no engine trains the run.
[[nodiscard]] std::optional<EngineState> askEngine(const RunFolder& run);

/// Pausing and saving take effect after the step in hand; stopping gives that step up.
EngineState orderEngine(const RunFolder& run, RunOrder order);

/// Records changes, of which only the kind and the details count, and returns them with the point from which they
/// hold. A run without an engine takes them when it is resumed. The journal of an Edits is the path of one to copy.
std::vector<RunEvent> steerRun(const RunFolder& run, std::vector<RunEvent> changes);

} // namespace tilewright
