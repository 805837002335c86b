#pragma once

#include "engine/project/run_folder.h"

#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace tilewright {

/// A step's line of samples.jsonl, found by bisection. `stages` are the run's, for lines that have only a name.
/// Empty if the file is absent, or has no whole line for that step.
[[nodiscard]] std::optional<std::string> findStepLine(const std::filesystem::path& path,
                                                      std::span<const std::string> stages, RunPoint id);

} // namespace tilewright
