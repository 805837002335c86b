#pragma once

#include <QWidget>

#include <functional>

namespace tilewright {

class EngineCommand;

/// The commands that steer a run. Several may be under way, so that Stop need not wait for Pause.
class RunCommands : public QObject {
    Q_OBJECT
public:
    /// `task`, such as "Pausing", is pending until the command ends. `onSuccess` may be empty.
    void start(const QString& task, const QStringList& arguments, std::function<void()> onSuccess = {});
    /// Nothing more is heard of those under way.
    void forget();

    /// The task of the latest that is under way, if any is.
    [[nodiscard]] QString pending() const { return m_pending.isEmpty() ? QString() : m_pending.last().second; }
    /// Why the last one failed, if it did.
    [[nodiscard]] const QString& error() const { return m_error; }

Q_SIGNALS:
    /// One has started or ended.
    void changed();

private:
    QList<std::pair<EngineCommand*, QString>> m_pending;
    QString m_error;
    QWidget m_unseen; ///< holds the commands and their statuses
};

} // namespace tilewright
