#include "engine/base/random.h"
#include "engine/project/pace.h"
#include "engine/project/steering.h"
#include "tests/support/checks.h"

using namespace tilewright;

class TestRunEvents : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTornLineIsNeitherReadNorKept() {
        const test::Scratch scratch;
        const RunFolder run{scratch / ""};
        const std::vector<RunEvent> events{
            {.kind = EventKind::Rate, .point = {1, 7}, .stage = "2", .unixSeconds = 5, .learningRate = 1e-4 / 3},
            {.kind = EventKind::Drop, .rows = intervalsOf({9, 3, 4, 3}), .datasets = {"a\nb"}}};
        QCOMPARE(describe(events[1]), "dropped dataset a\nb and rows 3-4, 9");
        EventsTail tail(run);
        appendEvents(run, std::span(events).first(1));
        File::openToAppend(run.eventsFile()).write("{\"kind\":\"dr");
        QVERIFY(tail.read() == std::vector{events[0]});
        appendEvents(run, std::span(events).last(1));
        QVERIFY(tail.read() == std::vector{events[1]});
        QVERIFY(readEvents(run) == events);
        File::openToAppend(run.eventsFile()).write("{\"kind\":\"melt\"}\n");
        VERIFY_REFUSED(readEvents(run), "events.jsonl:3: unknown kind");
    }

    void aLastLineWithoutItsNewlineCounts() {
        const test::Scratch scratch;
        const RunFolder run{scratch / ""};
        const std::vector<RunEvent> events{{.kind = EventKind::Drop, .rows = {{3, 4}}}, {.kind = EventKind::Resumed}};
        appendEvents(run, std::span(events).first(1));
        std::filesystem::resize_file(run.eventsFile(), std::filesystem::file_size(run.eventsFile()) - 1);
        EventsTail tail(run);
        QVERIFY(tail.read() == std::vector{events[0]});
        appendEvents(run, std::span(events).last(1));
        QVERIFY(tail.read() == std::vector{events[1]});
        QVERIFY(readEvents(run) == events);
    }

    void aRateEndsWithItsStageAndTheLaterWishWins() {
        const std::vector<RunEvent> events{{.point = {0, 9}, .learningRate = 1}, {.point = {0, 4}, .learningRate = 2}};
        QVERIFY(!steeringAt(events, {0, 3}).learningRate);
        QCOMPARE(steeringAt(events, {0, 4}).learningRate, 2);
        QCOMPARE(steeringAt(events, {0, 9}).learningRate, 2);
        QVERIFY(!steeringAt(events, {1, 0}).learningRate);
    }

    void dropsAndRestoresComeToWhatASetOfRowsWould() {
        Random random(1, DrawSite::SampleOrder);
        std::vector<RunEvent> events;
        std::vector<std::int64_t> dropped;
        for (int round = 0; round < 300; ++round) {
            RunEvent& event =
                events.emplace_back(RunEvent{random.below(2) == 0 ? EventKind::Drop : EventKind::Restore});
            for (int count = 0; count < 3; ++count) {
                const std::int64_t first = random.below(40);
                event.rows.push_back({first, first + random.below(6)});
                for (std::int64_t row = first; row <= event.rows.back().last; ++row) {
                    std::erase(dropped, row);
                    if (event.kind == EventKind::Drop) dropped.push_back(row);
                }
            }
            QVERIFY(steeringAt(events, {}).droppedRows == intervalsOf(dropped));
        }
    }

    void thePaceCountsJoinedStepsAsThoseTheyStandFor() {
        Pace pace;
        QVERIFY(!pace.secondsFor(1));
        pace.add("1", 9, 1000, 50);
        pace.add("2", 1, 100, 2);
        pace.add("2", 4, 100, 2);
        QCOMPARE(pace.secondsFor(10), 10);
        QCOMPARE(pace.tokensPerSecond(), 50);
    }
};

QTEST_APPLESS_MAIN(TestRunEvents)
#include "test_run_events.moc"
