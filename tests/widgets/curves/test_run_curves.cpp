#include "engine/curves/curves_csv.h"
#include "engine/curves/run_differences.h"
#include "tests/support/scratch.h"
#include "tests/widgets/curves/made_up_run.h"

#include <QTest>

#include <cmath>
#include <random>

using namespace tilewright;
using namespace tilewright::test;

namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

std::shared_ptr<const RunHistory> historyOf(const RunFolder& run) {
    const auto history = std::make_shared<RunHistory>(run);
    history->read();
    return history;
}

} // namespace

class TestRunCurves : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void summariesEqualThoseOfAPlainLoop() {
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
        Series series;
        std::vector<Series::Point> points;
        for (Position position = 1; position < 20'000; position += 1 + static_cast<Position>(random() % 4)) {
            points.push_back({position, random() % 50 == 0 ? kNan : static_cast<double>(random() % 100'000) - 100});
            series.append(position, points.back().value);
        }
        const Series copy = series;
        series.append(20'001, 1e9);
        for (int trial = 0; trial < 200; ++trial) {
            const auto first = static_cast<Position>(random() % 20'000) - 10;
            const PositionRange range{first, first + static_cast<Position>(random() % (trial % 2 == 0 ? 90 : 20'000))};
            Summary expected;
            for (const Series::Point& point : points)
                if (range.contains(point.position)) expected.add(point.value);
            Summary ofBuckets;
            for (const Bucket& bucket : copy.buckets(range, 1 + trial)) {
                QCOMPARE(bucket.positions.first / (1 + trial), bucket.positions.last / (1 + trial));
                ofBuckets.add(bucket.summary);
            }
            for (const Summary& found : {copy.summarise(range), ofBuckets}) {
                QCOMPARE(found.count, expected.count);
                QCOMPARE(found.sum, expected.sum);
                QCOMPARE(found.lowest, expected.lowest);
                QCOMPARE(found.lowestPositive, expected.lowestPositive);
                QCOMPARE(found.highest, expected.highest);
            }
        }
    }

    void tellsStagesApartEvenUnderOneName() {
        RunCurves curves;
        for (const auto& stage : {calmStage("1", 2), calmStage("2", 1), calmStage("2", 30)})
            for (const StepMetrics& step : stage) curves.append(step);
        QCOMPARE(curves.stages().size(), 3U);
        QCOMPARE(curves.stageAt(3)->index, 1);
        QCOMPARE(curves.positionOf({.stage = 2, .step = 2}), 5);
        QCOMPARE(curves.stageAt(34), nullptr);
        QCOMPARE(curves.recent().front().step, 11);
        QCOMPARE(curves.recent().back().step, 30);
    }

    void linesUpARunThatSkipsStepsOrBeginsLate() {
        const std::vector<PlannedStage> plan{{"1", 10}, {"1.5", 10}, {"2", 10}};
        RunCurves curves;
        for (const auto& [stage, step] : {std::pair("1.5", 4), {"1.5", 7}, {"2", 1}})
            curves.append({.stage = stage, .step = step}, plan);
        QCOMPARE(curves.positions().first, 14);
        QCOMPARE(curves.positions().last, 21);
        QCOMPARE(curves.stages().back().index, 2);
        QCOMPARE(curves.stepHolding(15), 17);
    }

    void readsInPiecesAndForgetsWhatAResumeTookBack() {
        const Scratch scratch;
        const RunFolder run = madeUpRun(scratch / "run", {calmStage("1", 100)});
        RunHistory history(run);
        QCOMPARE(history.read(1000), RunHistory::Progress::HasMore);
        QVERIFY(history.curves.positions().last < 100);
        QCOMPARE(history.read(), RunHistory::Progress::Changed);
        QCOMPARE(history.read(), RunHistory::Progress::Unchanged);
        writeFile(run.metricsFile(), "");
        appendSteps(run, calmStage("1", 7));
        QCOMPARE(history.read(), RunHistory::Progress::Changed);
        QCOMPARE(history.curves.curves().front().series.size(), 7U);
    }

    void writesEveryFigureAndKeepsNamesText() {
        const Scratch scratch;
        std::vector<StepMetrics> steps{{.stage = "1.5", .step = 1, .loss = 0.1 + 0.2, .tokens = 10, .seconds = 2},
                                       {.stage = "1.5", .step = 2, .loss = kNan, .validationLoss = 3}};
        steps[0].datasetLosses = {{"=a,\"b\"", 4}};
        const RunFolder run = madeUpRun(scratch / "=1+1", {steps});
        appendEvents(run, std::vector<RunEvent>{{.kind = EventKind::Drop, .point = {0, 1}, .rows = {{3, 3}}}});
        writeCurvesCsv(scratch / "curves.csv", {historyOf(run)});
        const std::string csv = readFile(scratch / "curves.csv");
        QVERIFY(csv.starts_with(curvesCsvStart()));
        const QStringList lines = QString::fromStdString(csv.substr(curvesCsvStart().size())).split("\r\n");
        QCOMPARE(lines[0],
                 ",\"loss\",\"val_loss\",\"loss/=a,\"\"b\"\"\",\"grad_norm\",\"lr\",\"tokens_per_second\",\"notes\"");
        QCOMPARE(lines[1], "\"'=1+1\",\"'1.5\",1,1,0.30000000000000004,\"\",4,0,0,5,\"" +
                               QString::fromStdString(describe(readEvents(run).front())) + '"');
        QCOMPARE(lines[2], "\"'=1+1\",\"'1.5\",2,2,nan,3,\"\",0,0,\"\",\"not finite\"");
    }

    void namesRunsByAsMuchAsTellsThemApart() {
        RunHistories runs;
        for (const char* path : {"/x/a/run", "/x/b/run/", "/x/other"})
            runs.push_back(std::make_shared<RunHistory>(RunFolder{path}));
        QCOMPARE(runName(runs, 0), "a/run");
        QCOMPARE(runName(runs, 1), "b/run");
        QCOMPARE(runName(runs, 2), "other");
    }

    void listsOnlyWhatDiffers() {
        const Scratch scratch;
        const std::vector runs{madeUpRun(scratch / "a", {}), madeUpRun(scratch / "b", {})};
        writeProject(runs[0], R"("lr": 0.5)");
        writeProject(runs[1], R"("lr": 0.25, "train_projector": true)"); // as the preset has it
        appendEvents(runs[1],
                     std::vector<RunEvent>{{.kind = EventKind::Paused, .stage = "2"},
                                           {.kind = EventKind::Drop, .point = {0, 9}, .stage = "2", .rows = {{3, 5}}}});
        const std::vector<RunDifference> differences = differencesOf(runs);
        QCOMPARE(differences.size(), 2U);
        QCOMPARE(differences[0].subject, "lr");
        QCOMPARE(differences[0].values, (std::vector<std::string>{"0.5", "0.25"}));
        QCOMPARE(differences[1].place, "stage 2, after step 9");
        QVERIFY(differences[1].values[0].empty());
        QVERIFY(differences[1].values[1].ends_with("3-5"));
    }
};

QTEST_APPLESS_MAIN(TestRunCurves)
#include "test_run_curves.moc"
