#include "widgets/plain_text.h"

#include <QFile>
#include <QLabel>
#include <QLocale>
#include <QPlainTextEdit>

#include <algorithm>

namespace tilewright {

QString toQString(std::string_view utf8) {
    return QString::fromUtf8(QByteArrayView(utf8));
}

QString pathText(const std::filesystem::path& path) {
    return QFile::decodeName(path.c_str());
}

std::filesystem::path toPath(const QString& text) {
    return QFile::encodeName(text).toStdString();
}

QString typedText(const QPlainTextEdit& editor) {
    return editor.document()->toRawText().replace(QChar::ParagraphSeparator, '\n').replace(QChar::LineSeparator, '\n');
}

QString percentText(double share) {
    return QLocale().toString(100 * share, 'f', 1) + u'%';
}

QString countText(qint64 count) {
    QLocale locale;
    locale.setNumberOptions(QLocale::DefaultNumberOptions);
    return locale.toString(count);
}

QString countText(qint64 count, const QString& one, const QString& many) {
    return (count == 1 ? one : many).arg(countText(count));
}

QLabel* plainLabel(const QString& text, QWidget* parent) {
    auto* label = new QLabel(parent);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QString plainToolTip(const QString& text) {
    constexpr int kLongestLine = 100;
    const bool wraps =
        std::ranges::any_of(text.split('\n'), [](const QString& line) { return line.size() > kLongestLine; });
    return QStringLiteral("<p style='white-space: %1'>%2</p>").arg(wraps ? u"pre-wrap" : u"pre", text.toHtmlEscaped());
}

QString plainCaption(QString text) {
    return text.replace(u'&', QStringLiteral("&&"));
}

} // namespace tilewright
