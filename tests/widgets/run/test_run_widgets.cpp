#include "tests/support/driver.h"
#include "widgets/run/chat_view.h"
#include "widgets/run/path_field.h"
#include "widgets/run/result_table.h"
#include "widgets/run/run_summary.h"
#include "widgets/run/train_view.h"

#include <QAbstractItemModelTester>
#include <QDir>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QTextEdit>

using namespace tilewright;
using namespace tilewright::test;

namespace {

void showAndWait(QWidget& widget) {
    widget.resize(700, 400);
    widget.show();
    QVERIFY(QTest::qWaitForWindowExposed(&widget));
}

} // namespace

class TestRunWidgets : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void initTestCase() { QLocale::setDefault(QLocale::English); }

    void takesThePaceFromTheCurrentStage() {
        RunCurves curves;
        for (const int step : {1, 2}) curves.append({.stage = "1", .step = step, .tokens = 100, .seconds = 0.1});
        for (const int step : {1, 2}) curves.append({.stage = "1.5", .step = step, .tokens = 100, .seconds = 4});
        const std::vector<PlannedStage> plan{{"1", 2}, {"1.5", 5}, {"2", 10}};
        const RunSummary summary = summarise(plan, curves);
        QCOMPARE(summary.stepsPlanned, 17);
        QCOMPARE(summary.stepsOfStage, 5);
        QCOMPARE(summary.tokensPerSecond, 25.0);
        QCOMPARE(summary.secondsLeft, 13 * 4.0);
    }

    void trainsOnlyOnceExclusionsAreAccepted() {
        TrainView view;
        showAndWait(view);
        view.newRunFolder().setPath("/runs/run-1");
        view.present({.exclusions = "3 of 10"});
        QVERIFY(!offers(view, "Train"));
        click(view, "Train without the excluded rows");
        const QSignalSpy requests(&view, &TrainView::trainRequested);
        click(view, "Train");
        QCOMPARE(requests.at(0), QVariantList{true});
        view.present({.exclusions = "9 of 10"});
        QVERIFY(!offers(view, "Train"));
    }

    void makesTypedPathsAbsolute() {
        PathField field(PathField::Kind::NewFolder, "Folder");
        showAndWait(field);
        fill(field, "Folder", "--resume/");
        QCOMPARE(field.path(), std::filesystem::current_path() / "--resume");
        fill(field, "Folder", "~/run");
        QCOMPARE(field.path(), QDir::home().filesystemPath() / "run");
    }

    void sortsResultsByValueAndKeepsTheirRows() {
        ResultTable table("Scores", {"Loss"});
        const QAbstractItemModelTester sourceTester(&table.results());
        const QAbstractItemModelTester sortedTester(table.model());
        showAndWait(table);
        table.sortByColumn(1, Qt::DescendingOrder);
        table.results().append({{4, {9.0}}, {7, {10.0}}});
        table.results().append({{12, {0.5}}});

        const QSignalSpy chosen(&table, &ResultTable::rowChosen);
        table.showRow(4);
        QCOMPARE(table.currentIndex().row(), 1);
        table.showRow(5);
        QVERIFY(!table.selectionModel()->hasSelection());
        QVERIFY(chosen.isEmpty());
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(0, 1)).center());
        QCOMPARE(chosen.last(), QVariantList{7});
    }

    void keepsChatTextAsItIs() {
        ChatView view;
        showAndWait(view);
        const QSignalSpy sent(&view, &ChatView::sendRequested);
        const QString question = QString::fromUtf8("<img src=x> **a**\u00a0b");
        view.setDraft({.text = question});
        auto& prompt = named<QPlainTextEdit>(view, "Message");
        QTest::keyClick(&prompt, Qt::Key_Return, Qt::ShiftModifier);
        QTest::keyClicks(&prompt, "c");
        QVERIFY(sent.isEmpty());
        QTest::keyClick(&prompt, Qt::Key_Return);
        QCOMPARE(sent.size(), 1);
        QCOMPARE(view.takeDraft().text, question + "\nc");

        const auto& transcript = named<QTextEdit>(view, "Conversation");
        view.pane(0).extendAnswer("<b");
        view.pane(0).extendAnswer(">");
        QCOMPARE(transcript.toPlainText(), "You\n<img src=x> **a** b\nc\nModel\n<b>");
        view.pane(0).setAnswer("<b>done");
        QVERIFY(transcript.toPlainText().endsWith("\nModel\n<b>done"));
    }
};

QTEST_MAIN(TestRunWidgets)
#include "test_run_widgets.moc"
