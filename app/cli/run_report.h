#pragma once

#include "app/cli/command.h"
#include "engine/project/run_control.h"

namespace tilewright {

inline constexpr ArgumentSpec kRunArgument{"RUN", ArgumentKind::Required, "", "The run's folder"};

/// RUN. Throws Error unless it holds a run.
[[nodiscard]] RunFolder runNamedBy(const Arguments& arguments);

/// STAGE:STEP, STEP alone in a run of one stage, or "start". Throws UsageError.
[[nodiscard]] RunPoint pointNamed(std::string_view text, std::span<const PlannedStage> stages);

/// Such as "stage 2 step 40".
[[nodiscard]] std::string describe(RunPoint point, std::span<const PlannedStage> stages);

/// Where the run stands, for programs.
[[nodiscard]] Json reportOn(const RunFolder& run);

/// Such a report for people.
[[nodiscard]] std::string describeReport(const Json& report);

} // namespace tilewright
