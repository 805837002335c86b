#include "tests/support/checks.h"
#include "widgets/plain_text.h"

#include <QFile>
#include <QProcess>
#include <QRegularExpression>
#include <QSet>
#include <QTest>
#include <QXmlStreamReader>

using namespace tilewright;

namespace {

constexpr const char* kChinese = TILEWRIGHT_SOURCE "/resources/translations/tilewright_zh_CN.ts";

struct Message {
    QString source;
    QString translation;
    bool isFinished = false;
};

QList<Message> messagesOf(const QString& path) {
    QFile file(path);
    if (!file.open(QFile::ReadOnly)) throw std::runtime_error(path.toStdString());
    QList<Message> messages;
    QXmlStreamReader xml(&file);
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement) continue;
        if (xml.name() == u"source") {
            messages << Message{.source = xml.readElementText()};
        } else if (xml.name() == u"translation") {
            messages.last().isFinished = !xml.attributes().hasAttribute("type");
            messages.last().translation = xml.readElementText();
        }
    }
    if (xml.hasError() || messages.isEmpty()) throw std::runtime_error(xml.errorString().toStdString());
    return messages;
}

QSet<QString> matches(const QRegularExpression& pattern, const QString& text) {
    QSet<QString> found;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) found << match.captured().toUpper();
    return found;
}

} // namespace

class TestTranslations : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void coverEveryTextOfTheSources() {
        const test::Scratch folder;
        const QString updated = pathText(folder / "tilewright_zh_CN.ts");
        QVERIFY(QFile::copy(kChinese, updated));
        QCOMPARE(QProcess::execute(TILEWRIGHT_SOURCE "/cmake/update-translations", {TILEWRIGHT_LUPDATE, updated}), 0);
        QStringList missing;
        for (const Message& message : messagesOf(updated))
            if (!message.isFinished || message.translation.isEmpty()) missing << message.source;
        QVERIFY2(missing.isEmpty(), qPrintable("See docs/languages.md. Not translated:\n" + missing.join('\n')));
    }

    void keepWhatIsNotProse_data() {
        QTest::addColumn<QString>("pattern");
        QTest::newRow("placeholders") << "%L?[0-9n]";
        QTest::newRow("mnemonics") << "&\\w";
        QTest::newRow("shortcuts") << "(Ctrl|Shift|Alt)\\+[!-~]*[A-Za-z0-9,/]|^F[0-9]+$|^Del$";
        QTest::newRow("options, commands and file patterns") << "--[a-z-]+|`[^`]+`|\\*\\.[a-z]+";
    }
    void keepWhatIsNotProse() {
        QFETCH(const QString, pattern);
        const QRegularExpression expression(pattern);
        for (const Message& message : messagesOf(kChinese))
            QVERIFY2(!message.isFinished ||
                         matches(expression, message.source) == matches(expression, message.translation),
                     qPrintable(message.source + " → " + message.translation));
    }

    /// There is no English translation to make "%n row(s)" read well: countText() chooses the form.
    void leavePluralsToCountText() {
        for (const Message& message : messagesOf(kChinese))
            QVERIFY2(!message.source.contains("%n"), qPrintable(message.source));
    }
};

QTEST_GUILESS_MAIN(TestTranslations)
#include "test_translations.moc"
