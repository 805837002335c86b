#include "widgets/draft.h"

#include "engine/base/files.h"
#include "engine/base/user_data_folder.h"
#include "widgets/plain_text.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonDocument>
#include <QLockFile>
#include <QUuid>

#include <atomic>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

QDir draftFolder() {
    return {pathText(userDataFolder() / "unsaved")};
}

QString prefixOf(const QString& kind, const QString& subject) {
    return kind + '-' + QCryptographicHash::hash(subject.toUtf8(), QCryptographicHash::Sha1).toHex() + '-';
}

} // namespace

struct Draft::Held {
    Held(QString itsSubject, const QString& itsFile)
        : subject(std::move(itsSubject)), file(itsFile), lock(itsFile + ".lock") {
        lock.setStaleLockTime(0); // stale only once its process is gone
    }

    QString subject;
    QString file;
    QLockFile lock;
    std::atomic<int> newestRequest = 0;
};

Draft::Draft(QString kind) : m_kind(std::move(kind)) {
    m_writer.setMaxThreadCount(1);
}

Draft::~Draft() {
    m_writer.waitForDone();
}

void Draft::keep(const QString& subject, std::function<void(const fs::path&)> write) {
    if (m_held && m_held->subject != subject) drop();
    if (!m_held) {
        const QString name = prefixOf(m_kind, subject) + QUuid::createUuid().toString(QUuid::Id128) + ".json";
        m_held = std::make_shared<Held>(subject, draftFolder().filePath(name));
    }
    m_writer.start([held = m_held, request = ++m_held->newestRequest, write = std::move(write)] {
        if (request != held->newestRequest) return;
        try {
            const fs::path file = toPath(held->file);
            if (fs::create_directories(file.parent_path())) fs::permissions(file.parent_path(), fs::perms::owner_all);
            if (!held->lock.isLocked()) held->lock.tryLock();
            write(file);
        } catch (const std::exception& error) {
            qWarning("Unsaved work has no copy: %s", error.what());
        }
    });
}

void Draft::keep(const QString& subject, const QJsonObject& work) {
    keep(subject, [work](const fs::path& file) { writeFile(file, QJsonDocument(work).toJson().toStdString()); });
}

void Draft::drop() {
    if (!m_held) return;
    ++m_held->newestRequest;
    m_writer.start([held = std::exchange(m_held, nullptr)] { QFile::remove(held->file); });
}

void Draft::release() {
    m_held = nullptr;
}

std::shared_ptr<Draft::Held> Draft::findLeftBehind(const QString& subject) const {
    const QDir folder = draftFolder();
    for (const QString& name : folder.entryList({prefixOf(m_kind, subject) + "*.json"}, QDir::Files, QDir::Time)) {
        auto held = std::make_shared<Held>(subject, folder.filePath(name));
        if (held->lock.tryLock() && QFile::exists(held->file)) return held;
    }
    return nullptr;
}

std::optional<fs::path> Draft::recoverFile(const QString& subject) {
    m_held = findLeftBehind(subject);
    return m_held ? std::optional(toPath(m_held->file)) : std::nullopt;
}

QJsonObject Draft::recover(const QString& subject) {
    if (!recoverFile(subject)) return {};
    QFile file(m_held->file);
    return file.open(QFile::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object() : QJsonObject();
}

bool Draft::isLeftBehind(const QString& subject) const {
    return findLeftBehind(subject) != nullptr;
}

} // namespace tilewright
