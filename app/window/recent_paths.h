#pragma once

#include <QStringList>

#include <cstdint>
#include <filesystem>

namespace tilewright {

/// Projects include the meta files and datasets that were opened as one.
enum class Recent : std::uint8_t { Projects, Runs };

/// Newest first: absolute paths, and for runs also HOST:RUN. All windows of the user share them.
[[nodiscard]] QStringList recentPaths(Recent list);
void addRecentPath(Recent list, const std::filesystem::path& path);
void addRecentRemoteRun(const QString& address);
[[nodiscard]] bool isRemoteEntry(const QString& entry);
void clearRecentPaths();

} // namespace tilewright
