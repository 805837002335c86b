#pragma once

#include "engine/base/files.h"

#include <functional>

namespace tilewright {

/// As writeFile(), for contents that need not all be in memory. If `fill` throws, the old contents stay.
void writeFileInPieces(const std::filesystem::path& path, const std::function<void(const File&)>& fill);

} // namespace tilewright
