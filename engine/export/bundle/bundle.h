#pragma once

#include "engine/base/job.h"
#include "engine/project/project.h"

namespace tilewright {

struct BundleOptions {
    std::filesystem::path folder; ///< absent or empty
    bool copiesWeights = true;    ///< else a model folder gives only its config and tokenizer
    bool copiesOutside = false;   ///< the user has agreed to what MediaOutsideRoots listed
};

struct BundleReport {
    std::filesystem::path project;
    std::int64_t rows = 0;
    std::int64_t files = 0;
    std::int64_t bytes = 0;
    std::vector<std::string> notes; ///< the data's warnings, and what the bundle lacks
};

/// Writes the project with all that it names, so that it gives the same rows wherever the folder is put. The folder
/// appears whole or not at all. Throws MediaOutsideRoots before it copies anything.
[[nodiscard]] BundleReport writeBundle(const Project& project, const BundleOptions& options, const Job& job);

} // namespace tilewright
