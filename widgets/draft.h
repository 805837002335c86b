#pragma once

#include <QJsonObject>
#include <QThreadPool>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

namespace tilewright {

/// Unsaved work, mirrored in the user's data folder so that it outlives the program. The `subject` says what the work
/// belongs to. A draft is locked while its owner lives, so windows never take or replace each other's.
class Draft {
public:
    /// `kind` tells apart the drafts of different editors.
    explicit Draft(QString kind);
    /// Finishes writing, and leaves the draft for the next owner.
    ~Draft();
    Q_DISABLE_COPY_MOVE(Draft)

    /// Returns at once. `write` runs on another thread, and must replace the file in one step.
    void keep(const QString& subject, std::function<void(const std::filesystem::path&)> write);
    void keep(const QString& subject, const QJsonObject& work);
    /// The work was saved or given up.
    void drop();
    /// Leaves the draft for the next owner.
    void release();

    /// Takes over the newest draft that was left behind, and gives its file.
    [[nodiscard]] std::optional<std::filesystem::path> recoverFile(const QString& subject);
    /// Empty if there is none.
    [[nodiscard]] QJsonObject recover(const QString& subject);
    [[nodiscard]] bool isLeftBehind(const QString& subject) const;

private:
    struct Held;

    [[nodiscard]] std::shared_ptr<Held> findLeftBehind(const QString& subject) const;

    QString m_kind;
    std::shared_ptr<Held> m_held;
    QThreadPool m_writer;
};

} // namespace tilewright
