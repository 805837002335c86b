#include "tests/support/driver.h"
#include "tests/support/scratch.h"
#include "tests/widgets/curves/made_up_run.h"
#include "widgets/curves/curve_plot.h"
#include "widgets/curves/curves_view.h"

#include <QMenu>
#include <QSettings>
#include <QTableWidget>

#include <cmath>

using namespace tilewright;
using namespace tilewright::test;

namespace {

/// A view on show, with the steps that it announced.
struct Shown {
    explicit Shown(const RunFolder& run) {
        QObject::connect(&view, &CurvesView::stepChosen, [this](const ChosenStep& step) { chosen.push_back(step); });
        view.resize(1000, 400);
        view.show();
        std::ignore = QTest::qWaitForWindowActive(&view);
        view.follow(run);
        settle();
    }

    void settle() {
        waitUntil(view, "the runs' end", [this] { return !view.isLoading(); });
        QTest::qWait(20); // a resize redraws later
    }
    [[nodiscard]] CurvePlot& plot() const { return named<CurvePlot>(view, "Curves"); }
    [[nodiscard]] QString readout() const { return view.findChild<QLabel*>("readout")->text(); }

    void clickAt(QPoint point) const {
        QTest::mouseClick(view.windowHandle(), Qt::LeftButton, {}, plot().mapTo(&view, point), 1000);
    }

    void trigger(const QString& text) const {
        for (QMenu* menu : view.findChildren<QMenu*>()) Q_EMIT menu->aboutToShow();
        const auto actions = view.findChildren<QAction*>();
        const auto action = std::ranges::find(actions, text, &QAction::text);
        if (action == actions.end() || !(*action)->isEnabled()) throw std::runtime_error(text.toStdString());
        (*action)->trigger();
    }

    [[nodiscard]] bool draws(Hue hue, Position position) const { return heightOf(hue, position) > 0; }

    /// The first line of pixels below the heading that has about that colour at that step, or 0.
    [[nodiscard]] int heightOf(Hue hue, Position position) const {
        const QImage picture = plot().grab().toImage();
        const QColor colour = colourOf(hue, view.palette());
        for (int y = view.fontMetrics().height() + 12; y < picture.height(); ++y)
            for (int x = -3; x <= 3; ++x) {
                const QColor pixel = picture.pixelColor(plot().pointOf(position).x() + x, y);
                if (std::abs(pixel.hue() - colour.hue()) < 4 && pixel.saturation() > colour.saturation() / 2) return y;
            }
        return 0;
    }

    CurvesView view;
    std::vector<ChosenStep> chosen;
};

/// 3,000 steps, then 2,000 with a spike at 700 and no finite loss at 1,500.
RunFolder troubledRun(const std::filesystem::path& folder) {
    std::vector<StepMetrics> second = calmStage("2", 2000, 1);
    second[699].loss = 9;
    second[1499].loss = std::nan("");
    return madeUpRun(folder, {calmStage("1", 3000), second});
}

} // namespace

class TestCurvesView : public QObject {
    Q_OBJECT
    Scratch m_scratch;
    RunFolder m_troubled = troubledRun(m_scratch / "troubled");

private Q_SLOTS:
    void initTestCase() {
        QLocale::setDefault(QLocale::English);
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, QString::fromStdString(m_scratch.path()));
    }

    void drawsEachStageInItsColourAndMarksFaults() {
        const Shown shown(m_troubled);
        QVERIFY(shown.draws(Hue::Blue, 1000) && !shown.draws(Hue::Orange, 1000));
        QVERIFY(shown.draws(Hue::Orange, 4000) && !shown.draws(Hue::Vermillion, 4000));
        QVERIFY(shown.draws(Hue::Vermillion, 3700));
        QVERIFY(shown.draws(Hue::Vermillion, 4500));
    }

    void theFirstStepsAreNotSmoothedToALevelLine() {
        std::vector<StepMetrics> steps = calmStage("1", 4);
        for (StepMetrics& step : steps) step.loss = 10.0 - static_cast<double>(step.step);
        const Shown shown(madeUpRun(m_scratch / "young", {steps}));
        QVERIFY(shown.plot().scene().smoothingReach > 3);
        QVERIFY(shown.heightOf(Hue::Blue, 1) + 50 < shown.heightOf(Hue::Blue, 4));
    }

    void aClickNearASpikeChoosesIt() {
        const Shown shown(m_troubled);
        shown.clickAt(shown.plot().pointOf(3700) + QPoint(3, 0));
        QCOMPARE(shown.chosen, (std::vector<ChosenStep>{{m_troubled.path, 1, "2", 700}}));
        QCOMPARE(shown.readout(), "Stage 2, step 700 · loss 9 · Spike");
    }

    void keysGoThroughSpikesAndSteps() {
        Shown shown(m_troubled);
        for (int press = 0; press < 3; ++press) QTest::keyClick(&shown.view, Qt::Key_F8);
        QTest::keyClick(&shown.view, Qt::Key_F8, Qt::ShiftModifier);
        for (const Qt::Key key : {Qt::Key_Left, Qt::Key_Return, Qt::Key_Home, Qt::Key_Left, Qt::Key_Enter})
            QTest::keyClick(&shown.plot(), key);
        std::vector<std::int64_t> steps;
        steps.reserve(shown.chosen.size());
        for (const ChosenStep& step : shown.chosen) steps.push_back(step.step);
        QCOMPARE(steps, (std::vector<std::int64_t>{700, 1500, 700, 1500, 1499, 1}));
    }

    void zoomStaysWhileTheRunGrowsAndADragChoosesNothing() {
        const RunFolder run = madeUpRun(m_scratch / "growing", {calmStage("1", 400)});
        Shown shown(run);
        shown.trigger("Zoom In");
        const Position before = shown.plot().shownPositions().first;
        const QPoint grip = shown.plot().mapTo(&shown.view, shown.plot().pointOf(200));
        QTest::mousePress(shown.view.windowHandle(), Qt::LeftButton, {}, grip);
        QTest::mouseMove(shown.view.windowHandle(), grip + QPoint(60, 0));
        QTest::mouseRelease(shown.view.windowHandle(), Qt::LeftButton, {}, grip + QPoint(60, 0));
        const PositionRange zoomed = shown.plot().shownPositions();
        QVERIFY(zoomed.first < before && zoomed.size() < 250);
        QVERIFY(shown.chosen.empty());

        appendSteps(run, calmStage("2", 400));
        shown.view.refresh();
        QTRY_COMPARE(shown.view.curves().positions().last, 800);
        QCOMPARE(shown.plot().shownPositions().last, zoomed.last);
        shown.view.select({run.path, 1, "2", 300});
        QVERIFY(shown.plot().shownPositions().contains(700));
        click(shown.view, "All Steps");
        QVERIFY(shown.plot().shownPositions().size() > 800);
    }

    void plotsWhatWasRecordedAndChosen() {
        std::vector<StepMetrics> steps = calmStage("preference", 20);
        for (StepMetrics& step : steps) {
            step.preference = PreferenceMetrics{.margin = 1.5, .accuracy = 0.75};
            step.datasetLosses = {{"a", 1}, {"b", 2}};
            step.memoryBytes = std::int64_t{3} << 29;
        }
        const Shown shown(madeUpRun(m_scratch / "pairs", {steps}));
        shown.trigger("Memory");
        shown.trigger("Learning rate");
        shown.trigger("a");
        const CurveScene& scene = shown.plot().scene();
        using enum Quantity;
        QCOMPARE(scene.plots(),
                 (std::vector{Loss, DatasetLoss, Margin, Accuracy, GradientNorm, TokensPerSecond, Memory}));
        QCOMPARE(scene.describe(DatasetLoss, 5), QStringList{"b: 2"});
        QCOMPARE(scene.describe(Accuracy, 5), QStringList{"Accuracy: 75%"});
        QCOMPARE(scene.describe(Memory, 5), QStringList{"Memory: 1.5 GiB"});
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, shown.trigger("Waiting for data"));
    }

    void aBranchComesWithItsParentAndTheirDifferences() {
        const RunFolder parent = madeUpRun(m_scratch / "parent", {calmStage("2", 100, 4)});
        const RunFolder branch = madeUpRun(m_scratch / "branch", {calmStage("2", 100, 1)});
        writeProject(parent, R"("lr": 0.5)");
        writeProject(branch, R"("lr": 0.5)");
        appendEvents(branch, std::vector<RunEvent>{
                                 {.kind = EventKind::Branched, .point = {0, 50}, .stage = "2", .origin = parent.path},
                                 {.kind = EventKind::Drop, .point = {0, 50}, .stage = "2", .datasets = {"<b>x"}}});
        Shown shown(branch);
        QVERIFY(shown.draws(Hue::Orange, 20) && !shown.draws(Hue::Blue, 20));
        QVERIFY(shown.draws(Hue::Orange, 80) && shown.draws(Hue::Blue, 80));
        QVERIFY(shown.draws(Hue::Purple, 50));
        shown.clickAt(shown.plot().pointOf(80) - QPoint(0, 100));
        shown.clickAt(shown.plot().pointOf(80) + QPoint(0, 100));
        QCOMPARE(shown.chosen, (std::vector<ChosenStep>{{parent.path, 0, "2", 80}, {branch.path, 0, "2", 80}}));

        shown.trigger("Differences…");
        const auto& table = named<QTableWidget>(shown.view, "Differences between the runs");
        QTRY_COMPARE(table.rowCount(), 2);
        QVERIFY(table.item(1, 2)->text().contains("<b>x"));
        shown.trigger("Remove parent");
        shown.settle();
        QVERIFY(shown.draws(Hue::Blue, 20));
    }

    void exportsToEachFormat_data() {
        QTest::addColumn<QString>("action");
        QTest::addColumn<QByteArray>("start");
        QTest::newRow("png") << "Plots as PNG…" << QByteArray("\x89PNG");
        QTest::newRow("pdf") << "Plots as PDF…" << QByteArray("%PDF");
        QTest::newRow("csv") << "Values as CSV…" << QByteArray("\xEF\xBB\xBF\"run\"");
    }
    void exportsToEachFormat() {
        QFETCH(const QString, action);
        QFETCH(const QByteArray, start);
        const Shown shown(m_troubled);
        shown.trigger(action);
        chooseFile(shown.view, m_scratch / "exported");
        const std::filesystem::path file = (m_scratch / "exported").replace_extension(QTest::currentDataTag());
        QTRY_VERIFY(exists(file));
        QVERIFY(readFile(file).starts_with(start.toStdString()));
        QVERIFY(file_size(file) > 5000);
    }

    void keepsTheStepsBeforeABrokenLine() {
        const RunFolder run = madeUpRun(m_scratch / "broken", {calmStage("1", 30)});
        File::openToAppend(run.metricsFile()).write("{broken\n");
        const Shown shown(run);
        awaitText(shown.view, "metrics.jsonl:31");
        QCOMPARE(shown.view.curves().positions().last, 30);
    }
};

QTEST_MAIN(TestCurvesView)
#include "test_curves_view.moc"
