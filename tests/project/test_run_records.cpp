#include "engine/base/json.h"
#include "engine/project/checkpoint_list.h"
#include "engine/project/record_extent.h"
#include "engine/project/record_settings.h"
#include "engine/project/spikes.h"
#include "engine/project/step_record.h"
#include "engine/project/token_losses.h"
#include "tests/support/checks.h"

#include <fmt/format.h>

#include <random>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

namespace {

std::vector<float> lossesOf(std::int64_t step) {
    std::vector<float> losses(100, static_cast<float>(step));
    return losses;
}

std::uint64_t bytesIn(const fs::path& folder) {
    std::uint64_t bytes = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) bytes += entry.file_size();
    return bytes;
}

std::vector<std::int64_t> spikesOf(const std::vector<double>& losses) {
    SpikeDetector detector;
    std::vector<std::int64_t> spikes;
    for (std::int64_t step = 0; step < std::ssize(losses); ++step)
        if (detector.add({.stage = "2", .loss = losses[step]})) spikes.push_back(step);
    return spikes;
}

} // namespace

class TestRunRecords : public QObject {
    Q_OBJECT

    RunFolder newRun(const std::string& name) {
        RunFolder run{m_scratch / name};
        fs::create_directories(run.checkpoints());
        writeRunStatus(run, {.state = RunState::Stopped, .stages = {{"b", 300}, {"a", 300}}});
        return run;
    }

    Scratch m_scratch;

private Q_SLOTS:
    void everyStepIsFoundAmongLinesOfAnyLength() {
        const RunFolder run = newRun("lines");
        const auto rowsOf = [](std::int64_t step) { return step % 50 == 1 ? 400 : 1 + (step % 3); };
        std::string lines;
        for (const int stage : {0, 1}) {
            for (std::int64_t step = 1; step <= 120; ++step) {
                const RowRecord row{.key = {7, stage, 2, step, 1}, .loss = 0.5, .dataset = "d"};
                if (step % 7 == 0) continue; // as after rows were dropped
                lines += toJsonLine({.id = {stage, step},
                                     .stage = stage == 0 ? "b" : "a",
                                     .rows = std::vector(rowsOf(step), row),
                                     .isAugmented = true});
            }
        }
        put(run.samplesFile(), lines + "{\"stage\":\"a\",\"step\":121,\"pa");
        for (const int stage : {0, 1}) {
            for (std::int64_t step = 0; step <= 122; ++step) {
                const StepRecord found = readStepRecord(run, {stage, step}).value_or(StepRecord{});
                QCOMPARE(std::ssize(found.rows), step % 7 != 0 && step <= 120 ? rowsOf(step) : 0);
                if (!found.rows.empty()) QVERIFY(found.useOf(found.rows.back()) == (SampleKey{7, stage, 2, step, 1}));
            }
        }
        put(run.samplesFile(), "not JSON\n");
        VERIFY_REFUSED(readStepRecord(run, {0, 1}), "samples.jsonl: the line at byte 0 is damaged");
    }

    void anOlderRunRanksByLossWithWhatIsNotFiniteFirst() {
        const RunFolder run = newRun("old");
        putJson(run.samplesFile(), "{'stage':'b','step':1,'packs':[[4,5],[6]],'losses':[[1.0,3.0],[null]]}\n");
        const StepRecord step = readStepRecord(run, {0, 1}).value_or(StepRecord{});
        QVERIFY(!step.isDetailed && !step.hasTokenLosses);
        QCOMPARE(step.packCount(), 2);
        QCOMPARE(step.ranking(), (std::vector<std::size_t>{2, 1, 0}));
    }

    void theCapKeepsSpikesAndRecentSteps() {
        constexpr std::uint64_t kCap = 20'000;
        const RunFolder run = newRun("cap");
        for (const std::int64_t first : {1, 151}) { // a second writer, as after a resume
            TokenLossWriter writer(run);
            for (std::int64_t step = first; step < first + 150; ++step) {
                writer.append({0, step}, lossesOf(step), step % 40 == 3, kCap);
                QVERIFY(bytesIn(tokenLossFolder(run)) <= kCap);
            }
        }
        for (const std::int64_t kept : {3, 43, 283, 270, 300})
            QCOMPARE(readTokenLosses(run, {0, kept}), lossesOf(kept));
        QVERIFY(readTokenLosses(run, {0, 44}).empty());

        TokenLossWriter writer(run);
        for (std::int64_t step = 1; step <= 200; ++step) writer.append({1, step}, lossesOf(step), step <= 170, kCap);
        QVERIFY(bytesIn(tokenLossFolder(run)) <= kCap);
        for (const std::int64_t kept : {170, 185, 200}) QCOMPARE(readTokenLosses(run, {1, kept}), lossesOf(kept));
    }

    void aBranchTakesTheRecordsUpToItsCheckpoint() {
        const RunFolder parent = newRun("parent");
        const RunFolder branch = newRun("branch");
        TokenLossWriter writer(parent);
        for (std::int64_t step = 1; step <= 30; ++step) writer.append({0, step}, lossesOf(step), step % 9 == 0, 50'000);
        put(parent.metricsFile(), "one\ntwo\n");
        put(parent.checkpoint(0, 13) / kProgressFile, jsonLine(toJson(RecordExtent{.metricsBytes = 4})));
        copyRecords(parent, branch, parent.checkpoint(0, 13));
        QCOMPARE(readFile(branch.metricsFile()), "one\n");
        TokenLossWriter(branch).append({0, 14}, lossesOf(-1), false, 50'000);
        QCOMPARE(readTokenLosses(branch, {0, 14}), lossesOf(-1));
        for (std::int64_t step = 1; step <= 30; ++step) {
            QCOMPARE(readTokenLosses(parent, {0, step}), lossesOf(step));
            QCOMPARE(readTokenLosses(branch, {0, step}) == lossesOf(step), step <= 13);
        }
    }

    void pruningKeepsStageEndsPinsTheLastAndTheBest() {
        const RunFolder run = newRun("prune");
        const auto save = [&](int stage, int step, const Json& loss, bool endsStage = false) {
            put(run.checkpoint(stage, step) / kProgressFile,
                jsonLine({{"stage_is_done", endsStage}, {"val_loss", loss}}));
        };
        save(0, 1, 0.1);
        save(0, 2, 0.2, true);
        for (int step = 0; const double loss : {3.0, 1.0, 2.0, 1.5, 4.0, 5.0}) save(1, ++step, loss);
        save(1, 7, nullptr);
        put(RunFolder::pinOf(run.checkpoint(1, 1)));
        put(run.checkpoints() / ".cut-short" / "weights.safetensors");
        Settings settings;
        settings.setFromText(setting::kKeepLast.key, "2");
        settings.setFromText(setting::kKeepBest.key, "2");
        pruneCheckpoints(run, settings);
        std::string kept;
        for (const CheckpointInfo& each : listCheckpoints(run))
            kept += fmt::format("{}:{}{} ", each.id.stage, each.id.step, each.isBest ? "*" : "");
        QCOMPARE(kept, "0:2 1:1 1:2* 1:4 1:6 1:7 ");
        QVERIFY(fs::equivalent(run.path / "best", run.checkpoint(1, 2)));
        QVERIFY(!fs::exists(run.checkpoints() / ".cut-short"));
    }

    void spikesStandOutOfAFallingNoisyCurve() {
        std::mt19937 random(1); // NOLINT(*-msc51-cpp,*-msc32-c,bugprone-random-generator-seed)
        std::normal_distribution<double> noise(0, 0.05);
        std::vector<double> losses(5000);
        for (double step = 0; double& loss : losses) loss = 1 + (4 * std::exp(-step++ / 30)) + noise(random);
        QVERIFY(spikesOf(losses).empty());
        losses[20] += 2;
        losses[900] += 0.8;
        losses[901] += 0.8;
        losses[950] = NAN;
        losses[1000] -= 0.8;
        QCOMPARE(spikesOf(losses), (std::vector<std::int64_t>{20, 900, 901, 950}));
    }

    void metricsComeBackInPiecesWithAllTheirFigures() {
        const StepMetrics full{.stage = "2@\"x\"",
                               .step = 1,
                               .loss = NAN,
                               .learningRate = 1e-5,
                               .gradientNorm = 2,
                               .tokens = 9,
                               .seconds = 0.5,
                               .validationLoss = 1.25,
                               .preference = {{.margin = 3}},
                               .validationPreference = {{.accuracy = 1}},
                               .datasetLosses = {{"台", 1.5}, {"b\n", 2}},
                               .datasetValidationLosses = {{"b", 4}},
                               .partGradientNorms = {{"decoder", 2}},
                               .peakShare = 0.5,
                               .memoryBytes = 80'000'000'001,
                               .waitSeconds = 0.25,
                               .flops = 1e15};
        const std::string pair = toJsonLine(full) + toJsonLine({.stage = "1", .step = 2});
        std::string written;
        while (written.size() < 1'500'000) written += pair; // beyond one chunk
        MetricsTail tail(put(m_scratch / "metrics.jsonl", written));
        std::string read;
        int pieces = 0;
        for (bool hasMore = true; hasMore; ++pieces) {
            const MetricsTail::Update update = tail.read(1'200'000);
            for (const StepMetrics& step : update.steps) read += toJsonLine(step);
            hasMore = update.hasMore;
        }
        QCOMPARE(pieces, 2);
        QVERIFY(read == written);
        const StepMetrics back = metricsOfLine(toJsonLine(full));
        QVERIFY(std::isnan(back.loss) && back.datasetLosses == full.datasetLosses &&
                back.memoryBytes == full.memoryBytes);
    }
};

QTEST_GUILESS_MAIN(TestRunRecords)
#include "test_run_records.moc"
