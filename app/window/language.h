#pragma once

#include <QLocale>
#include <QTranslator>

namespace tilewright {

/// Holds a locale's name, and is unset while the desktop decides.
inline constexpr const char* kLanguageKey = "window/language";

/// Translates what is made while it lives: into the user's choice, or else the first of `desktop` that the window has.
class Language {
public:
    explicit Language(const QStringList& desktop = QLocale::system().uiLanguages());

private:
    /// lupdate 6.4 loses track of some constructors, and silently files their texts under the namespace.
    struct Translator : QTranslator {
        QString translate(const char* context, const char* text, const char* comment, int count) const override;
    };

    QTranslator m_qt;
    Translator m_ours;
};

} // namespace tilewright
