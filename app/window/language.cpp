#include "app/window/language.h"

#include <QApplication>
#include <QFontInfo>
#include <QLibraryInfo>
#include <QSettings>

namespace tilewright {
namespace {

bool prefersChinese(const QStringList& languages) {
    for (const QString& name : languages) {
        const QLocale locale(name);
        if (locale.language() == QLocale::English) return false;
        if (locale.script() == QLocale::SimplifiedHanScript) return true;
    }
    return false;
}

} // namespace

QString Language::Translator::translate(const char* context, const char* text, const char* comment, int count) const {
    QString found = QTranslator::translate(context, text, comment, count);
    if (!found.isNull() || !QByteArrayView(context).startsWith("tilewright::")) return found;
    return QTranslator::translate("tilewright", text, comment, count);
}

Language::Language(const QStringList& desktop) {
    if (!prefersChinese(QSettings().value(kLanguageKey, desktop).toStringList())) return;
    if (m_qt.load(QStringLiteral("qtbase_zh_CN"), QLibraryInfo::path(QLibraryInfo::TranslationsPath)))
        QApplication::installTranslator(&m_qt);
    if (m_ours.load(QStringLiteral(":/translations/tilewright_zh_CN.qm"))) QApplication::installTranslator(&m_ours);
    // On a desktop in another language, the fallback font may draw the characters in their Japanese forms.
    QFont font = QApplication::font();
    font.setFamilies({QFontInfo(font).family(), QStringLiteral("Noto Sans CJK SC")});
    QApplication::setFont(font);
}

} // namespace tilewright
