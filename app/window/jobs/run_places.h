#pragma once

#include "engine/project/run_folder.h"
#include "engine/remote/run_address.h"

namespace tilewright {

/// The first of PARENT/STEM-1, PARENT/STEM-2, ... that does not exist.
[[nodiscard]] std::filesystem::path unusedFolder(const std::filesystem::path& parent, const std::string& stem);

/// An unused folder in runs/ beside the project; for a run's frozen project, beside that run.
[[nodiscard]] std::filesystem::path proposeRunFolder(const std::filesystem::path& projectFile);

/// Beside the parent. On another machine nothing says which names are free, so it bears the time.
[[nodiscard]] RunAddress proposeBranchFolder(const RunAddress& parent);

/// Kept in the user's settings. `run` need not exist yet: until it does, the run before it stays the last.
void rememberRun(const std::filesystem::path& projectFile, const RunFolder& run);
/// With an empty path if there is none.
[[nodiscard]] RunFolder lastRunOf(const std::filesystem::path& projectFile);

} // namespace tilewright
