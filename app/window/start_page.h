#pragma once

#include "app/window/recent_paths.h"

#include <QWidget>

#include <functional>

namespace tilewright {

/// What the window shows until something is open: the ways to begin, beside the recent projects and runs.
class StartPage : public QWidget {
    Q_OBJECT
public:
    /// The actions' status tips explain them. `others` are smaller cards.
    StartPage(QAction* demo, const QList<QAction*>& others);

Q_SIGNALS:
    /// An entry of recentPaths().
    void openRequested(const std::filesystem::path& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    [[nodiscard]] QWidget* makeList(Recent list, const QString& name, const QString& ifEmpty);

    std::vector<std::function<void()>> m_refreshers;
};

} // namespace tilewright
