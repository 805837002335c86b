#include "app/window/recent_paths.h"

#include "widgets/plain_text.h"

#include <QDir>
#include <QSettings>

namespace tilewright {
namespace {

constexpr int kMostPaths = 10;

const char* keyOf(Recent list) {
    return list == Recent::Projects ? "recent/projects" : "recent/runs";
}

void putFirst(Recent list, const QString& entry) {
    QStringList entries = recentPaths(list);
    if (entries.value(0) == entry) return;
    entries.removeAll(entry);
    entries.prepend(entry);
    QSettings().setValue(keyOf(list), entries.mid(0, kMostPaths));
}

} // namespace

QStringList recentPaths(Recent list) {
    return QSettings().value(keyOf(list)).toStringList();
}

void addRecentPath(Recent list, const std::filesystem::path& path) {
    putFirst(list, QDir::cleanPath(QDir().absoluteFilePath(pathText(path))));
}

void addRecentRemoteRun(const QString& address) {
    putFirst(Recent::Runs, address);
}

bool isRemoteEntry(const QString& entry) {
    return !entry.startsWith(u'/');
}

void clearRecentPaths() {
    QSettings().remove("recent");
}

} // namespace tilewright
