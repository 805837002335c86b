#include "app/window/language.h"
#include "engine/curate/rules.h"
#include "tests/app/window_test.h"
#include "tests/support/driver.h"
#include "widgets/translation.h"

#include <QAbstractItemView>
#include <QAction>
#include <QDialogButtonBox>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QRegularExpression>
#include <QTimer>

using namespace tilewright;
using namespace tilewright::test;

namespace {

bool isChinese(const QString& text) {
    static const QRegularExpression han("\\p{Han}");
    return text.contains(han);
}

} // namespace

class TestChineseWindow : public QObject, WindowTest {
    Q_OBJECT

    [[nodiscard]] QString firstMenu() const { return m_window->menuBar()->actions().first()->text(); }

    [[nodiscard]] QStringList shortcuts() const {
        QStringList keys;
        for (const QAction* action : m_window->findChildren<QAction*>()) keys << action->shortcut().toString();
        return keys;
    }

private Q_SLOTS:
    void init() { startAfresh(); }
    void cleanup() { m_window.reset(); }

    void followsTheDesktop_data() {
        QTest::addColumn<QStringList>("desktop");
        QTest::addColumn<bool>("isTranslated");
        QTest::newRow("China") << QStringList{"zh-CN"} << true;
        QTest::newRow("Singapore") << QStringList{"zh-SG"} << true;
        QTest::newRow("traditional characters") << QStringList{"zh-TW"} << false;
        QTest::newRow("English first") << QStringList{"en-GB", "zh-CN"} << false;
        QTest::newRow("after one that the window lacks") << QStringList{"ja-JP", "zh-CN"} << true;
        QTest::newRow("none") << QStringList{"C"} << false;
    }
    void followsTheDesktop() {
        QFETCH(const QStringList, desktop);
        QFETCH(const bool, isTranslated);
        const Language language(desktop);
        QCOMPARE(isChinese(MainWindow::tr("&File")), isTranslated);
    }

    void theMenuOverridesTheDesktop() {
        const auto chooseAndStartAgain = [this](const QString& choice, const QString& desktop) {
            QTimer::singleShot(0, [] { qobject_cast<QMessageBox*>(QApplication::activeModalWidget())->reject(); });
            for (QAction* action : m_window->findChildren<QAction*>())
                if (action->text() == choice) action->trigger();
            const Language language({desktop});
            showWindow();
        };
        chooseAndStartAgain("简体中文", "en-US");
        QCOMPARE(firstMenu(), "文件(&F)");
        chooseAndStartAgain("English", "zh-CN");
        QCOMPARE(firstMenu(), "&File");
    }

    void showsAProjectInChinese() {
        const QStringList englishShortcuts = shortcuts();
        const Language language({"zh-CN"});
        showWindow();
        QCOMPARE(shortcuts(), englishShortcuts);
        QVERIFY(offers(*m_window, "试用演示"));
        QCOMPARE(QDialogButtonBox(QDialogButtonBox::Cancel).button(QDialogButtonBox::Cancel)->text(), "取消");

        m_tiny->addDataset("rows", chatRow({"Why?", "Because."}) + chatRow({"<image>\nAnd?", "Gone."}, {"gone.png"}));
        m_window->open(m_tiny->save());
        QTRY_VERIFY(isSettled());
        awaitText(*m_window, "2 行，排除 1 行");
        awaitText(*m_window, "对话模板");
        for (const QAbstractButton* button : m_window->findChildren<QAbstractButton*>())
            QVERIFY2(isChinese(button->text()) || !button->text().contains(QRegularExpression("[a-z]{3}")),
                     qPrintable(button->text()));
        QTest::keySequence(m_window.get(), QKeySequence("Ctrl+2"));
        const QAbstractItemModel& problems = *named<QAbstractItemView>(*m_window, "数据问题").model();
        QTRY_COMPARE(problems.rowCount(), 1);
        QString shown;
        for (int column = 0; column < problems.columnCount(); ++column)
            shown += problems.index(0, column).data().toString();
        QVERIFY2(shown.contains("图片缺失") && shown.contains("如果媒体在其他文件夹"), qPrintable(shown));
    }

    /// The engine's own lists, against what the patterns of cmake/update-translations found.
    void translatesTheEnginesFixedTexts() {
        const Language language({"zh-CN"});
        std::vector<std::string_view> texts;
        for (const SettingSpec& spec : allSettings()) texts.push_back(spec.help);
        for (const RuleSpec& rule : allRules()) texts.push_back(rule.help);
        for (int code = 0; code < kProblemCodeCount; ++code)
            texts.insert(texts.end(),
                         {nameOf(static_cast<ProblemCode>(code)), remedyOf(static_cast<ProblemCode>(code))});
        for (const std::string_view text : texts) QVERIFY2(isChinese(engineText(text)), std::string(text).c_str());

        QCOMPARE(phaseText("Reading the text"), "正在读取文本");
        QCOMPARE(phaseText("Reading my 100%1 rows.jsonl"), "正在读取 my 100%1 rows.jsonl");
        QCOMPARE(phaseText("Something else"), "Something else");
    }
};

QTEST_MAIN(TestChineseWindow)
#include "test_chinese_window.moc"
