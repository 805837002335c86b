#include "widgets/translation.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include <string>

namespace tilewright {

QString tr(const char* text) {
    return QCoreApplication::translate("tilewright", text);
}

QString engineText(std::string_view text) {
    return QCoreApplication::translate("Engine", std::string(text).c_str());
}

QString phaseText(const QString& phase) {
    if (QString whole = engineText(phase.toStdString()); whole != phase) return whole;
    for (qsizetype space = phase.lastIndexOf(u' '); space > 0; space = phase.lastIndexOf(u' ', space - 1)) {
        const QString pattern = phase.left(space) + QStringLiteral(" %1");
        if (const QString translated = engineText(pattern.toStdString()); translated != pattern)
            return translated.arg(phase.mid(space + 1));
    }
    return phase;
}

QString withoutMnemonic(QString text) {
    static const QRegularExpression mnemonic(QStringLiteral(R"(\(&\w\)|&)"));
    return text.remove(mnemonic);
}

} // namespace tilewright
