#include "engine/base/installation.h"

#include "engine/base/environment.h"
#include "engine/base/error.h"

#include <cstdlib>

namespace tilewright {
namespace fs = std::filesystem;

fs::path installationFolder() {
    static const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
    return folder;
}

fs::path resourcePath(const fs::path& relative) {
    return installationFolder() / "share/tilewright" / relative;
}

fs::path userCacheFolder() {
    if (fs::path cache = environmentVariable("XDG_CACHE_HOME"); !cache.empty()) return cache;
    if (const std::string home = environmentVariable("HOME"); !home.empty()) return fs::path(home) / ".cache";
    fail("no cache folder: set HOME or XDG_CACHE_HOME");
}

std::string withHomeExpanded(std::string path) {
    if (const char* home = std::getenv("HOME"); home != nullptr && path.starts_with("~/")) path.replace(0, 1, home);
    return path;
}

} // namespace tilewright
