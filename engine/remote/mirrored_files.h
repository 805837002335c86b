#pragma once

#include "engine/base/files.h"

#include <vector>

namespace tilewright {

/// Whether a mirror holds the run's file of this name. The relay sends no other and the mirror takes no other, and
/// none of them leads out of the folder.
[[nodiscard]] bool isMirrored(std::string_view name);

/// Whether it is appended to and cut back, and not replaced whole.
[[nodiscard]] bool grows(std::string_view name);

/// The names in `folder` that isMirrored().
[[nodiscard]] std::vector<std::string> mirroredFilesIn(const std::filesystem::path& folder);

/// Stands for the last few KiB before `offset`.
[[nodiscard]] std::uint64_t hashBefore(const File& file, std::uint64_t offset);

} // namespace tilewright
