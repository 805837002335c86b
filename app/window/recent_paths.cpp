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

} // namespace

QStringList recentPaths(Recent list) {
    return QSettings().value(keyOf(list)).toStringList();
}

void addRecentPath(Recent list, const std::filesystem::path& path) {
    const QString name = QDir::cleanPath(QDir().absoluteFilePath(pathText(path)));
    QStringList paths = recentPaths(list);
    if (paths.value(0) == name) return;
    paths.removeAll(name);
    paths.prepend(name);
    QSettings().setValue(keyOf(list), paths.mid(0, kMostPaths));
}

void clearRecentPaths() {
    QSettings().remove("recent");
}

} // namespace tilewright
