#include "engine/base/json.h"
#include "engine/project/setting_list.h"
#include "tests/app/window_test.h"
#include "tests/support/checks.h"
#include "tests/support/driver.h"
#include "tests/support/tiny_data.h"
#include "widgets/mixture/mixture_model.h"
#include "widgets/plain_text.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTableView>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

class TestMixturePage : public QObject, WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void init() {
        startAfresh();
        writePicture(m_tiny->folder / "a.png", {224, 56});
        std::string chats;
        for (int row = 0; row < 10; ++row) chats += chatRow({"Q" + std::to_string(row), "A" + std::to_string(row)});
        m_tiny->addDataset("chat", chats);
        m_tiny->addDataset("pictures", chatRow({"<image>\nWhat?", "A gradient."}, {"a.png"}) + "broken\n");
        m_tiny->project.datasets.back().name = "<b>pictures</b>";
    }

    void cleanup() { m_window.reset(); }

    void cellsChangeTheEpochAndCanBeUndone() {
        QTableView& table = openPage();
        const QAbstractItemModelTester tester(table.model());
        awaitText(*m_window, "An epoch: 11 rows");
        QCOMPARE(cell(table, 0, MixtureModel::Rows), "90.9%");
        type(table, 1, MixtureModel::Repeat, "10");
        awaitText(*m_window, "An epoch: 20 rows");
        QVERIFY(awaitText(*m_window, "more than 4 times").endsWith("<b>pictures</b>"));
        QCOMPARE(cell(table, 0, MixtureModel::Rows), "50.0%");

        const QString tokens = cell(table, 1, MixtureModel::Tokens);
        type(table, 1, MixtureModel::Tiles, "1");
        QTRY_VERIFY_WITH_TIMEOUT(cell(table, 1, MixtureModel::Tokens) != tokens, kPatienceMs);
        pick(table, 1, MixtureModel::Augment);
        QTest::keyClick(&table, Qt::Key_Space);
        QVERIFY(project().datasets[1].settings[setting::kAugment]);
        for (int step = 0; step < 3; ++step) QTest::keyClick(&table, Qt::Key_Z, Qt::ControlModifier);
        awaitText(*m_window, "An epoch: 11 rows");
        QVERIFY(m_window->document().undoStack().isClean());
    }

    void aStageReplaysAndAShareIsHeldOut() {
        m_tiny->project.stages = {{"1", {"chat"}}, {"2"}};
        QTableView& table = openPage();
        awaitText(*m_window, "An epoch: 11 rows");
        pick(table, 0, MixtureModel::Dataset);
        QTest::keyClick(&table, Qt::Key_Space);
        awaitText(*m_window, "An epoch: 1 row,");
        enter(table, "Replay", "2");
        awaitText(*m_window, "replay must be a number from 0 to 1");
        enter(table, "Replay", "0.3");
        awaitText(*m_window, "An epoch: 4 rows");
        QCOMPARE(cell(table, 0, MixtureModel::Dataset), "chat (replayed)");
        QTest::keyClick(&named<QComboBox>(pageOf(table), "Stage"), Qt::Key_Up);
        awaitText(*m_window, "An epoch: 10 rows");
        enter(table, "Validation data", "0.2");
        awaitText(*m_window, "2 rows are held out");
    }

    void exportAsksBeforeItCopiesFromElsewhere() {
        const Scratch elsewhere;
        writePicture(elsewhere / "private.png", {56, 56});
        m_tiny->addDataset("far", chatRow({"<image>\nWhat?", "Private."}, {elsewhere / "private.png"}));
        const fs::path out = m_tiny->folder / "out";
        click(pageOf(openPage()), "Export…");
        fill(*m_window, "Folder", pathText(out));
        QTest::keyClick(&named<QComboBox>(*m_window, "Format"), Qt::Key_Down);
        click(*m_window, "Copy the pictures and videos, so that the folder can be moved");
        click(*m_window, "Export");
        QVERIFY(named<QPlainTextEdit>(*m_window, "1 file").toPlainText().endsWith("private.png"));
        QVERIFY(!fs::exists(out));
        click(*m_window, "Copy Them");
        QVERIFY(awaitText(*m_window, "Wrote 12 of 13 rows").contains("1 malformed-row"));
        QCOMPARE(readJsonObject(out / "dataset_info.json").size(), 3U);
        fs::remove(elsewhere / "private.png");
        QCOMPARE(Corpus::open(openProject(out), MediaCheck::Pixels, {})->totals({0, 12}).usable, 12);
    }

    void bundlesAfterAsking() {
        const Scratch elsewhere;
        writePicture(elsewhere / "private.png", {56, 56});
        m_tiny->addDataset("far", chatRow({"<image>\nWhat?", "Private."}, {elsewhere / "private.png"}));
        const fs::path out = m_tiny->folder / "out";
        openPage();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
        QTest::keyClick(m_window.get(), Qt::Key_B, Qt::ControlModifier | Qt::ShiftModifier);
        fill(*m_window, "Folder", pathText(out));
        click(*m_window, "Copy the weights of a model that is a folder here"); // it has none
        click(*m_window, "Bundle");
        QVERIFY(named<QPlainTextEdit>(*m_window, "1 file").toPlainText().endsWith("private.png"));
        QVERIFY(!fs::exists(out));
        click(*m_window, "Copy Them");
        awaitText(*m_window, "Copy the whole folder");
        fs::remove(elsewhere / "private.png");
        QCOMPARE(Corpus::open(openProject(out), MediaCheck::Pixels, {})->fingerprint(),
                 m_window->document().corpus()->fingerprint());
    }

private:
    [[nodiscard]] const Project& project() const { return m_window->document().project(); }

    static QWidget& pageOf(const QTableView& table) { return *table.parentWidget()->parentWidget(); }

    QTableView& openPage() {
        m_window->open(m_tiny->save());
        waitUntil(*m_window, "the corpus", [this] { return m_window->document().state() == Document::State::Ready; });
        auto& pages =
            await<QTabBar>(*m_window, "the pages", [](const QTabBar& bar) { return bar.tabText(0) == "Mixture"; });
        for (int tab = 0; tab < pages.count(); ++tab)
            if (pages.tabText(tab) == "Mixture")
                QTest::mouseClick(&pages, Qt::LeftButton, {}, pages.tabRect(tab).center());
        return named<QTableView>(*m_window, "Mixture");
    }

    static QString cell(const QTableView& table, int row, int column) {
        return table.model()->index(row, column).data().toString();
    }

    static void pick(QTableView& table, int row, int column) {
        const QRect rectangle = table.visualRect(table.model()->index(row, column));
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, {rectangle.right() - 4, rectangle.center().y()});
    }

    static void type(QTableView& table, int row, int column, const QString& text) {
        pick(table, row, column);
        QTest::keyClick(&table, Qt::Key_F2);
        QTest::keyClicks(QApplication::focusWidget(), text);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
    }

    static void enter(const QTableView& table, const QString& name, const QString& text) {
        fill(pageOf(table), name, text);
        QTest::keyClick(&named<QLineEdit>(pageOf(table), name), Qt::Key_Return);
    }
};

QTEST_MAIN(TestMixturePage)
#include "test_mixture_page.moc"
