#pragma once

#include "engine/project/run_folder.h"

#include <functional>

namespace tilewright {

inline constexpr const char* kLogFile = "engine.log";
inline constexpr char kUnderWay = '\0';

/// Makes this process the parent of a detached engine, in a session of their own, and ends it with the engine's exit
/// status. What the engine prints goes to the run's log, once there is a run. It also goes to the socket `starter`,
/// until kUnderWay tells that the engine has taken a step, or has held the run for a minute. SIGTERM is passed on.
[[noreturn]] void keepLog(const RunFolder& run, int starter, const std::function<void()>& becomeEngine);

} // namespace tilewright
