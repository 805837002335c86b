#pragma once

#include <QDBusVariant>
#include <QObject>

#include <functional>

class QMenu;

namespace tilewright {

/// Gives the application the user's theme: light, dark, or by default whichever the desktop has.
void applyTheme();

/// Submenus for the theme, the zoom and the language, which are kept. `restart` is called to apply the last two.
void addAppearanceMenus(QMenu& menu, const std::function<void()>& restart);

/// In percent, on top of the screen's own scale. Qt takes it only before the application exists.
[[nodiscard]] int chosenZoom();

/// Follows the colour scheme that the desktop announces through its settings portal, which Qt 6.4 does not.
class DesktopScheme : public QObject {
    Q_OBJECT
public:
    DesktopScheme();

private Q_SLOTS:
    void take(const QString& group, const QString& key, const QDBusVariant& value);
};

} // namespace tilewright
