#pragma once

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAbstractSpinBox>
#include <QAccessible>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QMenuBar>
#include <QShortcut>
#include <QTextDocument>

#include <map>

/// What a window or dialog on show must not have. Each function returns a line per fault.
namespace tilewright::test {

/// Test data carries it wherever data can hold text.
inline const QString kMarkup = QStringLiteral("<u>x");

inline QString placeOf(const QObject* object) {
    QStringList classes;
    for (; object != nullptr; object = object->parent())
        if (classes.empty() || object->metaObject()->className()[0] != 'Q')
            classes << object->metaObject()->className();
    return classes.join(" in ");
}

inline QStringList unnamedControls(const QWidget& window) {
    QStringList faults;
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        const QWidget* parent = widget->parentWidget();
        const bool isPart =
            parent->focusProxy() == widget && (qobject_cast<const QAbstractSpinBox*>(parent) != nullptr ||
                                               qobject_cast<const QComboBox*>(parent) != nullptr);
        const bool takesKeys = (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr;
        const bool isControl = takesKeys || (qobject_cast<QAbstractButton*>(widget) != nullptr && widget->isEnabled() &&
                                             widget->metaObject()->className() != QByteArray("QTableCornerButton"));
        if (!widget->isVisible() || !isControl || isPart || widget->inherits("QScrollArea")) continue;
        // A combo box reports its value as its name, and a tab bar has a name for each tab.
        const QString name = qobject_cast<QComboBox*>(widget) != nullptr
                                 ? widget->accessibleName()
                                 : QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
        const bool isWords = std::ranges::any_of(name, [](QChar each) { return each.isLetter(); });
        if (!isWords && !widget->inherits("QTabBar")) faults << "no accessible name: " + placeOf(widget);
    }
    return faults;
}

/// Keys that two actions would answer to at once, which Qt then gives to neither.
inline QStringList clashingShortcuts(const QWidget& window) {
    struct Claim {
        const QObject* owner;
        const QWidget* within; ///< where the focus must be
    };
    std::multimap<QKeySequence, Claim> claims;
    QStringList faults;
    const auto claim = [&](const QKeySequence& keys, const QObject* owner, const QWidget* widget,
                           Qt::ShortcutContext context) {
        const bool isMenu = widget->inherits("QMenu");
        const bool isLocal = context == Qt::WidgetShortcut || context == Qt::WidgetWithChildrenShortcut;
        if (keys.isEmpty() || (isMenu ? isLocal : !widget->isVisible() || widget->window() != &window)) return;
        const QWidget* within = isLocal ? widget : &window;
        for (auto [other, end] = claims.equal_range(keys); other != end; ++other)
            if (other->second.owner != owner &&
                (within->isAncestorOf(other->second.within) || other->second.within->isAncestorOf(within)))
                faults << keys.toString() + " clashes: " + placeOf(owner) + ", " + placeOf(other->second.owner);
        claims.emplace(keys, Claim{owner, within});
    };
    for (const QWidget* widget : window.findChildren<const QWidget*>() + QList{&window})
        for (const QAction* action : widget->actions())
            for (const QKeySequence& keys : action->isEnabled() ? action->shortcuts() : QList<QKeySequence>())
                claim(keys, action, widget, action->shortcutContext());
    for (const QShortcut* shortcut : window.findChildren<QShortcut*>())
        claim(shortcut->key(), shortcut, qobject_cast<QWidget*>(shortcut->parent()), shortcut->context());
    return faults;
}

inline QStringList clashingMnemonics(const QWidget& window) {
    QStringList faults;
    for (const QWidget* menu : window.findChildren<QWidget*>()) {
        if (!menu->inherits("QMenu") && !menu->inherits("QMenuBar")) continue;
        std::map<QKeySequence, QString> texts;
        for (const QAction* action : menu->actions())
            if (const QKeySequence key = QKeySequence::mnemonic(action->text());
                !key.isEmpty() && !texts.emplace(key, action->text()).second)
                faults << "the same letter: " + texts[key] + ", " + action->text();
    }
    return faults;
}

inline QStringList dataAsRichText(const QWidget& window) {
    QStringList faults;
    const auto checkTip = [&faults](const QString& tip, const QObject* owner) {
        if (tip.contains(kMarkup)) faults << "markup in a tool tip: " + placeOf(owner);
    };
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        checkTip(widget->toolTip(), widget);
        if (const auto* label = qobject_cast<const QLabel*>(widget);
            label != nullptr && label->textFormat() != Qt::PlainText && label->text().contains(kMarkup))
            faults << "markup in a label: " + placeOf(label);
        const auto* view = qobject_cast<const QAbstractItemView*>(widget);
        if (view == nullptr || view->model() == nullptr) continue;
        for (int row = 0; row < view->model()->rowCount(); ++row)
            for (int column = 0; column < view->model()->columnCount(); ++column)
                checkTip(view->model()->index(row, column).data(Qt::ToolTipRole).toString(), view);
    }
    return faults;
}

inline QStringList faultsOf(const QWidget& window) {
    constexpr QSize kRoom(1366, 700); // 768, less a title bar and a task bar
    QStringList faults =
        unnamedControls(window) + clashingShortcuts(window) + clashingMnemonics(window) + dataAsRichText(window);
    if (const QSize least = window.minimumSize().expandedTo(window.minimumSizeHint()); least.boundedTo(kRoom) != least)
        faults << QString("%1 needs %2 by %3").arg(window.windowTitle()).arg(least.width()).arg(least.height());
    return faults;
}

} // namespace tilewright::test
