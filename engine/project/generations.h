#pragma once

#include "engine/project/run_folder.h"

namespace tilewright {

/// What the model answered to one of a run's fixed rows, after a step's update.
struct SampleGeneration {
    RunPoint id;
    std::string stage;
    std::int64_t row = 0;
    bool isOfValidationFile = false; ///< `row` then counts in the --val file, and not in the project
    bool isHeldOut = false;          ///< never trained on
    std::string dataset;
    std::string prompt; ///< the last turn before the answer
    std::string expected;
    std::string text;
};

[[nodiscard]] std::filesystem::path generationsFile(const RunFolder& run);

/// Oldest first. Safe while an engine writes them.
[[nodiscard]] std::vector<SampleGeneration> readGenerations(const RunFolder& run);

[[nodiscard]] std::string toJsonLine(const SampleGeneration& generation);

} // namespace tilewright
