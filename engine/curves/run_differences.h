#pragma once

#include "engine/project/run_folder.h"

#include <span>

namespace tilewright {

struct RunDifference {
    std::string place;               ///< such as "stage 2" or "dataset captions"; empty for the project
    std::string subject;             ///< a setting's key, or "change/KIND", "edits" or "datasets"
    std::vector<std::string> values; ///< one for each run; empty where it has none
};

/// Where the runs' frozen settings, their edits and the changes made in mid-run are not all alike. A default counts as
/// its value. Throws Error.
[[nodiscard]] std::vector<RunDifference> differencesOf(std::span<const RunFolder> runs);

} // namespace tilewright
