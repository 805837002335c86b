#include "engine/project/rule_settings.h"
#include "tests/app/window_test.h"
#include "tests/support/checks.h"
#include "tests/support/driver.h"
#include "widgets/curate/curate_page.h"
#include "widgets/curate/found_model.h"
#include "widgets/curate/histogram_view.h"
#include "widgets/curate/wall_view.h"

#include <QAbstractItemModelTester>
#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QInputDialog>
#include <QMenu>
#include <QScrollBar>
#include <QTabBar>
#include <QTableView>
#include <QTextEdit>
#include <QTreeWidget>

using namespace tilewright;
using namespace tilewright::test;

namespace {

using Rows = std::vector<std::int64_t>;

void clickRow(QAbstractItemView& view, int row, Qt::KeyboardModifiers keys = {}) {
    QTest::mouseClick(view.viewport(), Qt::LeftButton, keys, view.visualRect(view.model()->index(row, 0)).center());
}

} // namespace

class TestCuratePage : public QObject, WindowTest {
    Q_OBJECT

private Q_SLOTS:
    /// Rows 0 to 99 are forms, 100 and 101 copies, 102 in conflict with them, 103 a loop and 104 a tiny picture.
    void init() {
        startAfresh();
        std::string forms;
        for (int row = 0; row < 100; ++row)
            forms += chatRow(
                {fmt::format("Form {}", row), row == 7 ? "{\"total\": null}" : fmt::format("{{\"total\": {}}}", row)});
        m_tiny->addDataset("forms", forms);
        std::string loop;
        for (int time = 0; time < 40; ++time) loop += "and so on ";
        writePicture(m_tiny->folder / "a.png", {12, 12});
        m_tiny->addDataset("chat", chatRow({"Sky?", "It is blue"}) + chatRow({"Sky?", "It is blue"}) +
                                       chatRow({"Sky?", "It is green"}) + chatRow({"Go on", loop}) +
                                       chatRow({"<image>\nWhat?", "Small"}, {"a.png"}));
        m_window->open(m_tiny->save());
        settle();
        QTest::keyClick(m_window.get(), Qt::Key_U, Qt::ControlModifier);
        awaitText(*m_window, "105 of 105 rows");
        settle();
        new QAbstractItemModelTester(table().model(), m_window.get());
    }

    void cleanup() { m_window.reset(); }

    void filtersAreTypedSortedAndSaved() {
        fill(*m_window, "Filter", "tokns>3");
        awaitText(*m_window, "no figure 'tokns'");
        fill(*m_window, "Filter", "nowhere");
        awaitText(*m_window, "No row matches");
        fill(*m_window, "Filter", "dataset:chat -BLUE");
        QTRY_COMPARE(page().shownRows(), (Rows{102, 103, 104}));
        QHeaderView* header = table().horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(FoundModel::FirstFigure) + 20, 5});
        QTRY_COMPARE(table().model()->index(0, 0).data().toString(), "103");
        QVERIFY(page().selectedRows().empty());

        QTimer::singleShot(0, [this] { // the menu has a loop of its own
            auto& menu = await<QMenu>(*m_window, "the menu", [](const QMenu&) { return true; });
            QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(menu.actions().first()).center());
        });
        click(*m_window, "Filters");
        auto* name =
            await<QInputDialog>(*m_window, "a name", [](const QInputDialog&) { return true; }).findChild<QLineEdit*>();
        QTest::keyClicks(name, "mine");
        QTest::keyClick(name, Qt::Key_Return);
        document().save(m_tiny->folder / "project.json");
        QCOMPARE(openProject(m_tiny->folder / "project.json").filters.at("mine"), "dataset:chat -BLUE");
    }

    void aThresholdChangesTheCountAndTheProject() {
        const auto& count = named<QLabel>(*m_window, "Rows flagged: tiny-image");
        QCOMPARE(count.text(), "1");
        auto& side = named<QDoubleSpinBox>(*m_window, "Side under");
        side.setFocus();
        side.selectAll();
        QTest::keyClicks(&side, "12");
        QTRY_COMPARE(count.text(), "0");
        QTest::keyClick(&side, Qt::Key_Return);
        QCOMPARE(document().project().settings[setting::kRuleSide], 12);
        document().undoStack().undo();
        QTRY_COMPARE(count.text(), "1");
    }

    void aHistogramSelectsTheRowsUnderIt() {
        auto& histogram = named<HistogramView>(*m_window, "Second histogram");
        QTest::mousePress(&histogram, Qt::LeftButton, {}, histogram.rectOf(histogram.binCount() - 1).center());
        QTest::mouseRelease(&histogram, Qt::LeftButton);
        QTRY_COMPARE(page().shownRows(), (Rows{103}));
        QTest::keyClick(&histogram, Qt::Key_Escape);
        awaitText(*m_window, "105 of 105 rows");
    }

    void groupsShowWhatDiffersAndLoseAllButOne() {
        click(*m_window, "Conflict");
        awaitText(*m_window, "3 of 105 rows, in 1 group");
        clickRow(table(), 2);
        QTRY_COMPARE(table().model()->index(2, FoundModel::Differs).data().toString(), "answer");
        QTRY_VERIFY(named<QTextEdit>(*m_window, "What differs").toPlainText().contains("greenblue"));
        click(*m_window, "Duplicate");
        awaitText(*m_window, "2 of 105 rows, in 1 group");
        click(*m_window, "Drop the Flagged");
        QTRY_COMPARE(named<QLabel>(*m_window, "Rows flagged: duplicate").text(), "0");
        QCOMPARE(document().corpus()->marks(101).reason, "duplicate");
        QCOMPARE(document().corpus()->marks(100).verdict, Verdict::None);
    }

    void theLastOfAGroupIsNotDroppedByOutdatedFlags() {
        click(*m_window, "Duplicate");
        awaitText(*m_window, "2 of 105 rows, in 1 group");
        clickRow(table(), 0);
        table().setFocus();
        QTest::keyClick(&table(), Qt::Key_D);
        click(*m_window, "Drop the Flagged");
        settle();
        QCOMPARE(document().corpus()->marks(100).verdict, Verdict::Dropped);
        QCOMPARE(document().corpus()->marks(101).verdict, Verdict::None);
    }

    void aFiltersRowsAreDroppedInOneStep() {
        QVERIFY(!offers(*m_window, "Drop the Listed"));
        fill(*m_window, "Filter", "sky");
        awaitText(*m_window, "3 of 105 rows");
        clickRow(table(), 0);
        table().setFocus();
        QTest::keyClick(&table(), Qt::Key_K);
        click(*m_window, "Drop the Listed");
        settle();
        QCOMPARE(document().corpus()->marks(100).verdict, Verdict::Kept);
        QCOMPARE(document().corpus()->marks(102).reason, "sky");
        QCOMPARE(document().corpus()->marks(103).verdict, Verdict::None);
        QCOMPARE(document().undoStack().count(), 2);
    }

    void aReviewKeepsThePlace() {
        fill(*m_window, "Filter", "verdict:none form");
        awaitText(*m_window, "100 of 105 rows");
        table().verticalScrollBar()->setValue(50);
        clickRow(table(), 52);
        clickRow(table(), 53, Qt::ShiftModifier);
        table().setFocus();
        QTest::keyClick(&table(), Qt::Key_D);
        QTRY_VERIFY(table().model()->index(53, FoundModel::Remarks).data().toString().contains("Dropped"));
        QCOMPARE(table().verticalScrollBar()->value(), 50);
        QCOMPARE(page().selectedRows(), (Rows{54}));
    }

    void theWallShowsThumbnailsAndSharesTheSelection() {
        click(*m_window, "Wall");
        auto& wall = named<WallView>(*m_window, "Wall of rows");
        clickRow(wall, 1);
        clickRow(wall, 5, Qt::ShiftModifier);
        QCOMPARE(page().selectedRows(), (Rows{1, 2, 3, 4, 5}));
        QVERIFY(wall.thumbnails().find(104) == nullptr);
        QTest::keyClick(&wall, Qt::Key_End);
        awaitText(*m_window, "a side of 12 pixels");
        QTRY_VERIFY(wall.thumbnails().find(104) != nullptr);
        QCOMPARE(wall.thumbnails().find(104)->size(), QSize(12, 12));
    }

    void aFieldSelectsItsOddRows() {
        auto& tabs = await<QTabBar>(*m_window, "tabs", [](const QTabBar& bar) { return bar.tabText(0) == "Rules"; });
        QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(1).center());
        auto& tree = named<QTreeWidget>(*m_window, "Fields of the JSON answers");
        const QTreeWidgetItem* total = tree.findItems("total", Qt::MatchRecursive).at(0);
        QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, tree.visualItemRect(total).center());
        QTRY_COMPARE(page().shownRows(), (Rows{7}));
    }

    void anEvaluationSetIsChosen() {
        click(*m_window, "Choose…");
        chooseFile(*m_window, put(m_tiny->folder / "test.jsonl", chatRow({"Go on", "No"})));
        QTRY_COMPARE(named<QLabel>(*m_window, "Rows flagged: evaluation-overlap").text(), "1");
    }

private:
    [[nodiscard]] CuratePage& page() const { return *m_window->findChild<CuratePage*>(); }
    [[nodiscard]] QTableView& table() const { return named<QTableView>(*m_window, "Rows found"); }
};

QTEST_MAIN(TestCuratePage)
#include "test_curate_page.moc"
