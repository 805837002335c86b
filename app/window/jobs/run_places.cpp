#include "app/window/jobs/run_places.h"

#include "widgets/plain_text.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QFileInfo>
#include <QSettings>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// Unlike RunFolder::exists(), does not throw for a folder that may not be read.
bool isRun(const fs::path& folder) {
    return QFileInfo::exists(pathText(RunFolder{folder}.statusFile()));
}

QString settingsKey(const fs::path& projectFile) {
    const QString path = QFileInfo(pathText(projectFile)).canonicalFilePath();
    return "lastRuns/" + QCryptographicHash::hash(path.toUtf8(), QCryptographicHash::Sha1).toHex();
}

} // namespace

fs::path unusedFolder(const fs::path& parent, const std::string& stem) {
    for (int number = 1;; ++number) {
        fs::path folder = parent / (stem + '-' + std::to_string(number));
        if (!QFileInfo::exists(pathText(folder))) return folder;
    }
}

fs::path proposeRunFolder(const fs::path& projectFile) {
    const fs::path folder = projectFile.parent_path();
    return unusedFolder(isRun(folder) ? folder.parent_path() : folder / "runs", "run");
}

RunAddress proposeBranchFolder(const RunAddress& parent) {
    const fs::path folder = (fs::path(parent.path) / "").parent_path();
    const std::string stem = folder.filename().string() + "-branch";
    if (!parent.isRemote()) return {.path = unusedFolder(folder.parent_path(), stem).string()};
    const std::string time = QDateTime::currentDateTime().toString("-MMdd-HHmmss").toStdString();
    return {.host = parent.host, .path = (folder.parent_path() / (stem + time)).string()};
}

void rememberRun(const fs::path& projectFile, const RunFolder& run) {
    QSettings().setValue(settingsKey(projectFile),
                         QStringList{pathText(run.path), pathText(lastRunOf(projectFile).path)});
}

RunFolder lastRunOf(const fs::path& projectFile) {
    for (const QString& run : QSettings().value(settingsKey(projectFile)).toStringList())
        if (!run.isEmpty() && isRun(toPath(run))) return {toPath(run)};
    return {};
}

} // namespace tilewright
