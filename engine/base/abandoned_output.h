#pragma once

#include <filesystem>
#include <string_view>

namespace tilewright {

/// Work aside is named ".NAME", one of these, and the id of its thread.
inline constexpr std::string_view kPartialMark = ".partial-";
inline constexpr std::string_view kWholeMark = ".whole-"; ///< complete, and being moved into place entry by entry

/// Clears up after a process that was killed with a StagedFolder for `destination`: a commit that had begun is
/// finished, and other work is removed.
void recoverAbandonedOutput(const std::filesystem::path& destination);

} // namespace tilewright
