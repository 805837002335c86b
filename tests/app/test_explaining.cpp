#include "engine/base/files.h"
#include "engine/project/generations.h"
#include "engine/project/record_settings.h"
#include "engine/project/setting_list.h"
#include "engine/project/steering.h"
#include "engine/project/step_record.h"
#include "tests/app/jobs_driver.h"
#include "tests/app/window_test.h"
#include "widgets/curves/curve_plot.h"
#include "widgets/curves/curves_view.h"
#include "widgets/explain/step_panel.h"
#include "widgets/run/command_dialog.h"
#include "widgets/tiles/tile_view.h"
#include "widgets/tokens/token_view.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QTableView>
#include <QTextEdit>

#include <csignal>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

namespace {

constexpr int kRows = 160;
constexpr int kSteps = 120;
constexpr std::array<std::int64_t, 3> kPlanted{23, 77, 141};
constexpr const char* kNonsense = "zq#7 xv%0 kj&3 wq@9 qz";

std::string pictureRows() {
    std::string rows;
    for (int row = 0; row < kRows; ++row)
        rows += chatRow({"<image>\nWhat is " + std::to_string(1000 + row) + "?",
                         std::ranges::count(kPlanted, row) > 0 ? kNonsense : "A gradient."},
                        {"a.png"});
    return rows;
}

QString cell(const QTableView& table, int row, int column) {
    return table.model()->index(row, column).data().toString();
}

void clickRow(const QTableView& table, int row, Qt::KeyboardModifiers keys = {}) {
    QTest::mouseClick(table.viewport(), Qt::LeftButton, keys, table.visualRect(table.model()->index(row, 1)).center());
}

} // namespace

/// The cases are the steps of one job, on one window and with the real engine.
class TestExplaining : public QObject, WindowTest {
    Q_OBJECT

    const RunCurves& curves() { return m_window->findChild<CurvesView*>()->curves(); }
    StepPanel& panel() { return *m_window->findChild<StepPanel*>(); }
    void press(QKeyCombination keys) {
        m_window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
        QTest::keyClick(m_window.get(), keys.key(), keys.keyboardModifiers());
    }
    void clickCurve(Position position) {
        auto& plot = named<CurvePlot>(*m_window, "Curves");
        QTest::mouseClick(m_window->windowHandle(), Qt::LeftButton, {},
                          plot.mapTo(m_window.get(), plot.pointOf(position)));
    }
    CommandDialog& dialog() {
        return await<CommandDialog>(*m_window, "a dialog", [](const CommandDialog&) { return true; });
    }
    void confirm(const QString& action) {
        click(dialog(), action);
        waitUntil(*m_window, "the dialog's end", [this] { return m_window->findChild<CommandDialog*>() == nullptr; });
    }
    QTableView& awaitRows() {
        waitUntil(*m_window, "the rows", [this] { return panel().model().rowCount() > 0 && !panel().isReading(); });
        return named<QTableView>(*m_window, "The step's rows");
    }
    /// The table's row that has this text in any cell.
    int awaitCell(const QString& name, const QString& text) {
        const QAbstractItemModel& model = *named<QTableView>(*m_window, name).model();
        int found = -1;
        waitUntil(*m_window, text, [&] {
            for (int row = 0; row < model.rowCount(); ++row)
                for (int column = 0; column < model.columnCount(); ++column)
                    if (model.index(row, column).data().toString().contains(text)) found = row;
            return found >= 0;
        });
        return found;
    }
    void awaitEnd(const QString& run) {
        awaitText(*m_window, run + "  ·  ");
        awaitText(*m_window, QString("step %1 of %1").arg(kSteps));
        awaitText(*m_window, "Finished");
    }
    /// Leaves the project unsaved.
    RunFolder trainWith(const Settings& overrides) {
        document().edit("settings", withOverrides(document().project(), overrides));
        settle();
        press(Qt::CTRL | Qt::Key_R);
        RunFolder run{toPath(named<QLineEdit>(*m_window, "Folder of the new run").text())};
        click(*m_window, "Train");
        return run;
    }
    std::vector<std::int64_t> droppedInProject() {
        const auto corpus = Corpus::open(openProject(m_project), MediaCheck::Headers, {});
        std::vector<std::int64_t> rows;
        for (std::int64_t row = 0; row < corpus->rowCount(); ++row)
            if (corpus->marks(row).verdict == Verdict::Dropped) rows.push_back(row);
        return rows;
    }

    fs::path m_project;
    RunFolder m_run;
    RunFolder m_longRun;

private Q_SLOTS:
    void initTestCase() {
        QLocale::setDefault(QLocale::English);
        startAfresh();
        writePicture(at("a.png"), {40, 20});
        m_tiny->addDataset("pictures", pictureRows()).set(setting::kAugment.key, true);
        std::string texts;
        for (int row = 0; row < 16; ++row) texts += chatRow({"Say " + std::to_string(row), "A gradient."});
        m_tiny->addDataset("texts", texts);
        Settings settings;
        for (const auto& [key, value] : std::initializer_list<std::pair<std::string_view, std::string>>{
                 {setting::kModel.key, TILEWRIGHT_STORED_MODEL},
                 {setting::kSystemText.key, "Hi."},
                 {setting::kDevice.key, "cpu"},
                 {setting::kDtype.key, "float32"},
                 {setting::kThreads.key, "1"},
                 {setting::kPackTokens.key, "160"},
                 {setting::kPacksPerStep.key, "2"},
                 {setting::kSteps.key, std::to_string(kSteps)},
                 {setting::kLearningRate.key, "0.03"},
                 {setting::kSaveEvery.key, "15"},
                 {setting::kKeepLast.key, "9"}})
            settings.setFromText(key, value);
        m_tiny->project.stages = {{.name = "2"}};
        m_tiny->project = withOverrides(m_tiny->project, settings);
        m_project = m_tiny->save();
        m_window->open(m_project);
        settle();
        new QAbstractItemModelTester(&panel().model(), m_window.get());
    }

    void cleanupTestCase() {
        if (const auto engine = m_longRun.engineProcess()) kill(*engine, SIGKILL); // a case has failed
        m_window.reset();
    }

    void plantedRowsMakeSpikes() {
        m_run = trainWith({});
        awaitEnd("run-1");
        QVERIFY(curves().spikes().size() >= kPlanted.size());
        QVERIFY(m_window->width() <= kSmallScreen.width() && m_window->height() <= kSmallScreen.height());
    }

    void aClickOnTheCurveListsThatStepsRows() {
        const RunPoint step{.step = curves().spikes()[1].position};
        clickCurve(step.step);
        const QTableView& table = awaitRows();
        QCOMPARE(panel().selectedRows().at(0).step, step);
        QCOMPARE(table.model()->rowCount(), std::ssize(readStepRecord(m_run, step).value().rows));
        double shares = 0;
        for (int row = 0; row < table.model()->rowCount(); ++row)
            shares += cell(table, row, StepRowModel::Share).chopped(1).toDouble();
        QVERIFY(std::abs(shares - 100) < 0.5);

        QTest::keyClick(&named<QComboBox>(*m_window, "Pack"), Qt::Key_End);
        QVERIFY(table.model()->rowCount() < panel().model().rowCount());
        QCOMPARE(cell(table, 0, StepRowModel::Pack), "2");
    }

    void aSpikeLeadsToItsRowAsTheStepGotIt() {
        press(Qt::Key_F8);
        QVERIFY(cell(awaitRows(), 0, StepRowModel::Text).startsWith(kNonsense));
        const StepRow top = panel().selectedRows().at(0);
        const Sample sample = document().corpus()->sample(top.row());
        const auto& tokens = await<TokenView>(*m_window, "the row's tokens", [&sample](const TokenView& view) {
            return view.isEnabled() && view.text().ids == sample.tokens.ids;
        });
        double sum = 0;
        int count = 0;
        for (int position = 0; position < std::ssize(sample.tokens.ids); ++position) {
            if (!sample.tokens.origins[position].supervised) continue;
            sum += tokens.text().heat.at(position).loss;
            ++count;
        }
        QVERIFY(std::abs((sum / count) - top.record.loss) < 0.01);

        const auto& tiles = named<TileView>(*m_window, "The tiles at that step").image().tiles;
        QCOMPARE(tiles, readTiledImages(sample, top.record.key, {}).at(0).tiles);
        QVERIFY(tiles != readTiledImages(sample, std::nullopt, {}).at(0).tiles);
    }

    void dropsTheRowsOfAllSpikesAtOnce() {
        click(*m_window, "Rows of All Spikes");
        QTableView& table = awaitRows();
        int last = 0;
        while (cell(table, last + 1, StepRowModel::Text).startsWith(kNonsense)) ++last;
        clickRow(table, 0);
        for (int row = 0; row < last; ++row) QTest::keyClick(&table, Qt::Key_Down, Qt::ShiftModifier);
        QTest::keyClick(&table, Qt::Key_Delete);
        QVERIFY(std::ranges::equal(droppedInProject(), kPlanted));
        QVERIFY(table.model()->index(last, 0).data(Qt::FontRole).value<QFont>().strikeOut());
        QVERIFY(!offers(*m_window, "Drop Rows") && offers(*m_window, "Restore Rows"));
    }

    void theBranchHasNoSpikeAndLiesOverItsParent() {
        const Series parents = curves().spikes();
        const Series parentsLoss = curves().curves().front().series;
        click(*m_window, "Branch…");
        const QString from = named<QComboBox>(dialog(), "From").currentText();
        const Position fork = (parents[0].position - 1) / 15 * 15;
        QCOMPARE(from, fork == 0 ? "The start of the run" : QString("Stage 2, step %1").arg(fork));
        confirm("Branch");
        awaitEnd("run-1-branch-1");
        QCOMPARE(curves().spikes().size(), 0U);
        const Series& loss = curves().curves().front().series;
        for (std::size_t spike = 0; spike < parents.size(); ++spike)
            QVERIFY(loss.valueAt(curves().stepHolding(parents[spike].position)).value() < parents[spike].value / 2);
        if (fork > 0) QCOMPARE(loss.valueAt(fork), parentsLoss.valueAt(fork));
        press(Qt::Key_F8); // only the parent has one
        awaitText(*m_window, QString("Stage 2, step %1 of run-1").arg(parents[0].position));
        showTab(*m_window, "Changes");
        awaitCell("Changes", "Dropped rows 23, 77, 141");
    }

    void aRunOpenedAloneIsExplainedWithItsOwnEditsAndFixedInItsProject() {
        showWindow();
        m_window->open(m_run.path);
        awaitEnd("run-1");
        press(Qt::Key_F8);
        QVERIFY(cell(awaitRows(), 0, StepRowModel::Text).startsWith(kNonsense));
        const std::int64_t row = panel().selectedRows().at(0).row();
        click(*m_window, "Restore Rows");
        QCOMPARE(droppedInProject().size(), kPlanted.size() - 1);

        click(*m_window, "Fix Row");
        auto& editor = await<QPlainTextEdit>(
            *m_window, "the answer", [](const QPlainTextEdit& edit) { return edit.toPlainText() == kNonsense; });
        QCOMPARE(document().projectFile(), m_project);
        QCOMPARE(m_window->selection().row(), row);
        editor.setFocus();
        QTest::keyClick(&editor, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&editor, "A gradient.");
        QTest::keyClick(&editor, Qt::Key_Return, Qt::ControlModifier);
        waitUntil(*m_window, "the edit", [&] { return isSettled() && document().corpus()->isEdited(row); });

        showTab(*m_window, "Train");
        press(Qt::Key_F8);
        QVERIFY(cell(awaitRows(), 0, StepRowModel::Text).startsWith(kNonsense));
        const RunPoint step = panel().selectedRows().at(0).step;
        click(*m_window, "Branch…");
        confirm("Branch");
        awaitEnd("run-1-branch-2");
        QCOMPARE(curves().spikes().size(), 0U);
        const auto branch = RunAccess::open({.path = at("runs/run-1-branch-2").string()});
        QCOMPARE(branch->describe(step, std::array{row}, {}).rows.at(0).answer, "A gradient.");
    }

    void steersARun() {
        Settings settings;
        settings.setFromText(setting::kSteps.key, "100000");
        settings.setFromText(setting::kSaveEvery.key, "0");
        settings.setFromText(setting::kValidation.key, "0.2");
        for (const auto key : {setting::kValidateEvery.key, setting::kSampleEvery.key}) settings.setFromText(key, "10");
        m_longRun = trainWith(settings);
        awaitText(*m_window, "of 100,000");
        waitUntil(*m_window, "steps", [this] { return curves().positions().last > 30; });
        press(Qt::Key_F6);
        awaitText(*m_window, "Paused");

        press(Qt::CTRL | Qt::Key_L);
        QCOMPARE(named<QLineEdit>(dialog(), "Peak rate").text(), "0.03");
        fill(dialog(), "Peak rate", "fast");
        click(dialog(), "Change");
        awaitText(dialog(), "fast");
        fill(dialog(), "Peak rate", "1e-3");
        confirm("Change");

        showTab(*m_window, "Changes");
        click(*m_window, "Drop a Dataset or Rows…");
        QTest::keyClick(&named<QComboBox>(dialog(), "Dataset"), Qt::Key_End);
        fill(dialog(), "Rows", "3, 10-12");
        confirm("Drop");
        clickRow(named<QTableView>(*m_window, "Changes"), awaitCell("Changes", "dataset texts and rows 3, 10-12"));
        click(*m_window, "Take the Drop Back");
        awaitCell("Changes", "Restored");

        clickCurve(20);
        awaitRows();
        const std::int64_t row = panel().selectedRows().at(0).row();
        click(*m_window, "Drop Rows");
        showTab(*m_window, "Changes");
        awaitCell("Changes", QString("Dropped row %1").arg(row));
        const Steering steering = steeringAt(readEvents(m_longRun), {0, 100'000});
        QCOMPARE(steering.learningRate, 1e-3);
        QCOMPARE(steering.droppedRows, intervalsOf({row}));
        QVERIFY(steering.droppedDatasets.empty() && std::ranges::count(droppedInProject(), row) == 1);
    }

    void showsWhatThePausedRunHasToTell() {
        showTab(*m_window, "Validation");
        const QAbstractItemModel& losses = *named<QTableView>(*m_window, "Validation loss").model();
        QCOMPARE(losses.headerData(2, Qt::Horizontal), "texts"); // the rows of one picture are not split up
        awaitCell("Validation loss", "Stage 2, step 20");
        showTab(*m_window, "Answers");
        awaitCell("The fixed rows", "A gradient.");
        QCOMPARE(cell(named<QTableView>(*m_window, "Answers over time"), 0, 0),
                 stepText("2", readGenerations(m_longRun).back().id.step));

        press(Qt::Key_F7);
        showTab(*m_window, "Checkpoints");
        awaitCell("Checkpoints", stepText("2", curves().positions().last));
        awaitCell("Checkpoints", "best");

        press(Qt::CTRL | Qt::Key_K);
        QTest::keyClicks(&named<QPlainTextEdit>(*m_window, "Message"), "Say 3");
        click(*m_window, "Send");
        awaitText(*m_window, "written");
        // Still in its warm-up, the model does not stop; the saved copy gives the start of the same answer.
        QString saved = commandLine({"chat", "--model=" + pathText(m_longRun.savedCheckpoints().back()),
                                     "--prompt=Say 3", "--max-new-tokens=8", "--dtype=float32"})["text"]
                            .toString();
        saved.chop(1); // the limit may have cut a character
        QVERIFY(!saved.isEmpty());
        QCOMPARE(named<QTextEdit>(*m_window, "Conversation").toPlainText().section("\nModel\n", 1).left(saved.size()),
                 saved);
    }

    void aNewWindowContinuesAndStopsIt() {
        const Position paused = curves().positions().last;
        showWindow();
        m_window->open(m_project);
        showTab(*m_window, "Train");
        click(*m_window, "Continue");
        waitUntil(*m_window, "more steps", [&] { return curves().positions().last > paused; });
        click(*m_window, "Stop");
        awaitText(*m_window, "Stopped");
        QVERIFY(!m_longRun.engineProcess());
    }

    void aStepThatIsNotFiniteShowsItsRows() {
        Settings settings;
        settings.setFromText(setting::kLearningRate.key, "10");
        settings.setFromText(setting::kWeightDecay.key, "100"); // the weights grow until they overflow
        trainWith(settings);
        awaitText(*m_window, "Failed");
        waitUntil(*m_window, "such a step", [this] { return curves().notFinite().size() > 0; });
        const Position position = curves().notFinite()[curves().notFinite().size() - 1].position;
        for (std::size_t fault = 0; fault < curves().faults().size(); ++fault) press(Qt::Key_F8);
        QCOMPARE(cell(awaitRows(), 0, StepRowModel::Loss), "not finite");
        QCOMPARE(panel().selectedRows().at(0).step.step, position);
        await<TokenView>(*m_window, "its tokens", [](const TokenView& view) { return view.isEnabled(); });
    }

    void aRunOpensWithoutItsData() {
        showWindow();
        fs::remove(at("pictures.jsonl"));
        m_window->open(m_run.path);
        awaitEnd("run-1");
        press(Qt::Key_F8);
        QVERIFY(std::ranges::count(kPlanted, cell(awaitRows(), 0, StepRowModel::Row).toInt()) == 1);
        QVERIFY(awaitText(*m_window, "cannot be shown").contains("pictures.jsonl"));
    }

    void otherRowsAreNotPassedOffAsTheRuns() {
        showWindow();
        writeFile(at("pictures.jsonl"), chatRow({"A new first row?", "Yes."}) + pictureRows());
        m_window->open(m_run.path);
        awaitEnd("run-1");
        press(Qt::Key_F8);
        QCOMPARE(cell(awaitRows(), 0, StepRowModel::Text), "");
        awaitText(*m_window, "have changed since this run began");
    }
};

QTEST_MAIN(TestExplaining)
#include "test_explaining.moc"
