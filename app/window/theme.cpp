#include "app/window/theme.h"

#include "app/window/appearance.h"
#include "app/window/language.h"
#include "widgets/colours.h"

#include <QActionGroup>
#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusVariant>
#include <QMenu>
#include <QSettings>

#include <algorithm>
#include <array>

namespace tilewright {
namespace {

constexpr const char* kDarkKey = "window/dark"; // unset while the desktop decides
constexpr const char* kZoomKey = "window/zoom";
constexpr std::array kZooms{100, 110, 125, 150, 175, 200};

constexpr const char* kPortal = "org.freedesktop.portal.Desktop";
constexpr const char* kPortalPath = "/org/freedesktop/portal/desktop";
constexpr const char* kPortalSettings = "org.freedesktop.portal.Settings";
constexpr const char* kSchemeGroup = "org.freedesktop.appearance";
constexpr const char* kSchemeKey = "color-scheme";
constexpr uint kPrefersDark = 1;

/// Until the portal says otherwise, the palette that the platform gave tells.
bool& desktopIsDark() {
    static bool answer = isDark(QApplication::palette());
    return answer;
}

void addChoice(QMenu* menu, const QString& text, bool isChosen, std::function<void()> choose) {
    auto* group = menu->isEmpty() ? new QActionGroup(menu) : menu->actions().first()->actionGroup();
    QAction* action = group->addAction(menu->addAction(text, menu, std::move(choose)));
    action->setCheckable(true);
    action->setChecked(isChosen);
}

} // namespace

void applyTheme() {
    useDarkColours(QSettings().value(kDarkKey, desktopIsDark()).toBool());
}

int chosenZoom() {
    return std::clamp(QSettings().value(kZoomKey).toInt(), kZooms.front(), kZooms.back());
}

void addAppearanceMenus(QMenu& menu, const std::function<void()>& restart) {
    QMenu* themes = menu.addMenu(DesktopScheme::tr("&Theme"));
    const QVariant dark = QSettings().value(kDarkKey);
    for (const auto& [text, choice] : {std::pair(DesktopScheme::tr("As the D&esktop"), QVariant()),
                                       {DesktopScheme::tr("&Light"), false},
                                       {DesktopScheme::tr("&Dark"), true}})
        addChoice(themes, text, dark.isValid() == choice.isValid() && dark.toBool() == choice.toBool(),
                  [choice = choice] {
                      choice.isValid() ? QSettings().setValue(kDarkKey, choice) : QSettings().remove(kDarkKey);
                      applyTheme();
                  });
    QMenu* zooms = menu.addMenu(DesktopScheme::tr("&Zoom"));
    for (const int zoom : kZooms)
        addChoice(zooms, DesktopScheme::tr("%1%").arg(zoom), zoom == chosenZoom(), [zoom, restart] {
            QSettings().setValue(kZoomKey, zoom);
            restart();
        });
    QMenu* languages = menu.addMenu(DesktopScheme::tr("Lan&guage"));
    for (const auto& [text, name] : {std::pair(DesktopScheme::tr("As the D&esktop"), QString()),
                                     {QStringLiteral("English"), QStringLiteral("en")},
                                     {QStringLiteral("简体中文"), QStringLiteral("zh_CN")}})
        addChoice(languages, text, name == QSettings().value(kLanguageKey).toString(), [name = name, restart] {
            name.isEmpty() ? QSettings().remove(kLanguageKey) : QSettings().setValue(kLanguageKey, name);
            restart();
        });
}

DesktopScheme::DesktopScheme() {
    qRegisterMetaType<QDBusVariant>(); // Qt does so only with the first message, which the slot cannot wait for
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect({}, kPortalPath, kPortalSettings, "SettingChanged", this, SLOT(take(QString, QString, QDBusVariant)));
    QDBusMessage question = QDBusMessage::createMethodCall(kPortal, kPortalPath, kPortalSettings, "Read");
    question << kSchemeGroup << kSchemeKey;
    auto* call = new QDBusPendingCallWatcher(bus.asyncCall(question), this);
    connect(call, &QDBusPendingCallWatcher::finished, this, [this, call] {
        if (call->isError()) return;
        const auto outer = call->reply().arguments().value(0).value<QDBusVariant>(); // Read wraps its answer twice
        take(kSchemeGroup, kSchemeKey, outer.variant().value<QDBusVariant>());
    });
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): D-Bus delivers to slots only
void DesktopScheme::take(const QString& group, const QString& key, const QDBusVariant& value) {
    if (group != kSchemeGroup || key != kSchemeKey) return;
    desktopIsDark() = value.variant().toUInt() == kPrefersDark;
    applyTheme();
}

} // namespace tilewright
