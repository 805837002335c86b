#include "app/window/main_window.h"
#include "engine/base/files.h"
#include "engine/project/run_folder.h"
#include "engine/project/setting_list.h"
#include "tests/app/jobs_driver.h"
#include "tests/support/scratch.h"
#include "widgets/curves/curves_view.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_dialog.h"
#include "widgets/run/command_status.h"
#include "widgets/run/needs_view.h"
#include "widgets/run/parts_table.h"
#include "widgets/run/result_table.h"

#include <QComboBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTextEdit>
#include <QtEndian>

#include <csignal>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

namespace {

constexpr int kRows = 12;

QString awaitError(const QWidget& root) {
    return await<CommandStatus>(root, "an error", [](const CommandStatus& s) { return !s.error().isEmpty(); }).error();
}

CommandDialog& awaitDialog(const QWidget& window) {
    return await<CommandDialog>(window, "a dialog", [](const CommandDialog&) { return true; });
}

QByteArray bytesOf(const fs::path& file) {
    return QByteArray::fromStdString(readFile(file));
}

/// Writes the file's first rows to another beside it.
fs::path firstRowsOf(const fs::path& file, const QByteArray& ending = {}) {
    fs::path shorter = file.parent_path() / ("first-" + file.filename().string());
    const QByteArrayList lines = bytesOf(file).split('\n');
    writeFile(shorter, (lines.first(kRows).join('\n') + '\n' + ending).toStdString());
    return shorter;
}

/// Writes an InternVL model's decoder as a model of its own.
void extractDecoder(const fs::path& model, const fs::path& decoder) {
    fs::copy(model, decoder);
    const QJsonDocument config = QJsonDocument::fromJson(bytesOf(model / "config.json"));
    writeFile(decoder / "config.json", QJsonDocument(config["text_config"].toObject()).toJson().toStdString());

    const QByteArray weights = bytesOf(model / "model.safetensors");
    const auto headerSize = qFromLittleEndian<qint64>(weights.data());
    const QJsonObject tensors = QJsonDocument::fromJson(weights.mid(8, headerSize)).object();
    QJsonObject kept;
    QByteArray data;
    for (const QString& name : tensors.keys().filter(QRegularExpression("^language_model"))) {
        QJsonObject tensor = tensors[name].toObject();
        const QJsonArray offsets = tensor["data_offsets"].toArray();
        const qint64 size = offsets[1].toInteger() - offsets[0].toInteger();
        tensor["data_offsets"] = QJsonArray{data.size(), data.size() + size};
        data += weights.mid(8 + headerSize + offsets[0].toInteger(), size);
        kept[name.section('.', 1)] = tensor;
    }
    QByteArray header = QJsonDocument(kept).toJson();
    header.resize((header.size() + 7) / 8 * 8, ' ');
    QByteArray length(8, 0);
    qToLittleEndian<qint64>(header.size(), length.data());
    writeFile(decoder / "model.safetensors", (length + header + data).toStdString());
}

} // namespace

/// The cases are the steps of one job, on one window and with the real engine.
class TestWindowJobs : public QObject {
    Q_OBJECT

    void openWindow() {
        m_window = std::make_unique<MainWindow>();
        m_window->show();
        QVERIFY(QTest::qWaitForWindowExposed(m_window.get()));
    }
    void awaitProject() {
        waitUntil(*m_window, "the project", [this] { return m_window->document().state() == Document::State::Ready; });
    }
    /// Left unsaved: the engine has to get the project as edited.
    void setSteps(std::int64_t steps) {
        Settings overrides;
        overrides.set(setting::kSteps.key, steps);
        m_window->document().edit("steps", withOverrides(m_window->document().project(), overrides));
        awaitProject();
    }
    RunFolder proposedRun() {
        showTab(*m_window, "New Run");
        return {toPath(named<QLineEdit>(*m_window, "Folder of the new run").text())};
    }
    const RunCurves& curves() { return m_window->findChild<CurvesView*>()->curves(); }
    std::int64_t steps() { return curves().positions().last; }
    void awaitSteps(std::int64_t count) {
        waitUntil(*m_window, "steps", [this, count] { return steps() >= count; });
    }

    Scratch m_home;
    std::unique_ptr<MainWindow> m_window;
    fs::path m_demo;
    fs::path m_heldOut;
    RunFolder m_run;
    RunFolder m_longRun;

private Q_SLOTS:
    void initTestCase() {
        for (const char* folder : {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"})
            qputenv(folder, (m_home / "a home's --folder").c_str());
        QCoreApplication::setOrganizationName("tilewright");
        QLocale::setDefault(QLocale::English);
        openWindow();
    }

    void cleanupTestCase() {
        if (const auto engine = m_longRun.engineProcess()) kill(*engine, SIGKILL); // a case has failed
        m_window.reset();
    }

    void demoOpensAndLeadsToTrain() {
        click(*m_window, "Try the Demo");
        awaitProject();
        QVERIFY(offers(*m_window, "Train"));
        Project project = m_window->document().project();
        m_demo = project.source;
        m_heldOut = firstRowsOf(project.settings[setting::kValidation]);
        project.settings.set(setting::kValidation.key, m_heldOut.string());
        for (DatasetSpec& dataset : project.datasets)
            dataset.settings.set(setting::kAnnotation.key,
                                 firstRowsOf(dataset.settings[setting::kAnnotation]).string());
        m_window->document().edit("fewer rows", project);
        m_window->document().save(m_demo);
        awaitProject();
    }

    void showsWhatEachStageTrains() {
        const auto awaitDecoder = [this](const QString& text) {
            await<PartsTable>(*m_window, "the parts", [&](const PartsTable& table) {
                return table.rowCount() == 3 && table.item(0, 3)->text().startsWith(text);
            });
        };
        awaitDecoder("frozen");
        await<NeedsView>(*m_window, "the memory", [](const NeedsView& needs) {
            const auto* table = needs.findChild<QTableWidget*>();
            return table->rowCount() == 3 && table->item(2, 2)->text().endsWith("MB");
        });
        m_window->document().edit("LoRA", withOverride(m_window->document().project(), {"1", "lora_decoder", 4}));
        awaitDecoder("LoRA of rank 4, alpha 8  ·  20.4 k of");
        m_window->document().undoStack().undo();
        awaitProject();
    }

    void trainsThreeStagesAndDrawsThem() {
        setSteps(3);
        m_run = proposedRun();
        click(*m_window, "Train");
        awaitText(*m_window, "Finished");
        QTRY_COMPARE(steps(), 9);
        QCOMPARE(curves().stages().back().index, 2);
        QVERIFY(curves().recent().back().validationLoss);
        QCOMPARE(curves().recent().back().loss, MetricsTail(m_run.metricsFile()).read().steps.back().loss);
        awaitText(*m_window, "Stage 2, step 3 of 3");
        QVERIFY(!fs::exists(proposedRun().path));
    }

    void chatsAboutTheSelectedRow() {
        click(*m_window, "Use the Model");
        QVERIFY(named<QComboBox>(*m_window, "Model").currentText().startsWith("Trained: run-1"));
        click(*m_window, "Take the Next Row");
        QCOMPARE(m_window->selection().row(), 1);
        const auto& prompt = named<QPlainTextEdit>(*m_window, "Message");
        QTRY_VERIFY(offers(*m_window, "Send"));
        const QString question = prompt.toPlainText();
        click(*m_window, "Send");
        QVERIFY(offers(*m_window, "Stop"));
        waitUntil(*m_window, "the answer", [this] { return !offers(*m_window, "Stop"); });

        const fs::path picture = m_window->document().corpus()->sample(1).images.at(0).path;
        const QJsonObject expected = commandLine(
            {"chat", "--model=" + pathText(m_run.path), "--image=" + pathText(picture), "--prompt=" + question});
        const auto& transcript = named<QTextEdit>(*m_window, "Conversation");
        QCOMPARE(transcript.toPlainText().section("\nModel\n", 1), expected["text"].toString());
    }

    void takesAPictureFromAFileAndRefusesOtherFiles() {
        click(*m_window, "Add Picture…");
        chooseFile(*m_window, m_heldOut);
        QVERIFY(awaitError(*m_window).contains(pathText(m_heldOut)));
        QVERIFY(!offers(*m_window, "Remove Picture"));
        click(*m_window, "Add Picture…");
        chooseFile(*m_window, m_window->document().corpus()->sample(0).images.at(0).path);
        click(*m_window, "Remove Picture");
    }

    void scoresRowsAndLinksThemToTheSelection() {
        showTab(*m_window, "Score Rows");
        click(*m_window, "Score All Rows");
        const std::int64_t rows = m_window->document().corpus()->rowCount();
        awaitText(*m_window, QString("Rows: %1 ").arg(rows));
        auto& table = named<ResultTable>(*m_window, "Loss by row");
        const auto value = [&table](int position, int column) {
            return table.model()->index(position, column).data(ResultModel::kSortRole);
        };
        QVERIFY(value(0, 1).toDouble() > value(static_cast<int>(rows) - 1, 1).toDouble());
        m_window->selection().setRow(value(5, 0).toLongLong());
        QCOMPARE(table.currentIndex().row(), 5);
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(2, 1)).center());
        QCOMPARE(m_window->selection().row(), value(2, 0).toLongLong());
    }

    void evaluatesTheHeldOutRows() {
        showTab(*m_window, "Evaluate");
        QCOMPARE(named<QComboBox>(*m_window, "Rows to evaluate").currentText(), "Held-out rows");
        click(*m_window, "Evaluate");
        const QAbstractItemModel& grades = *named<QTableView>(*m_window, "Grades").model();
        waitUntil(*m_window, "both models", [&grades] { return grades.rowCount() == 2; });
        const QAbstractItemModel& predictions = *named<ResultTable>(*m_window, "Predictions").model();
        QCOMPARE(predictions.rowCount(), kRows);
        const QByteArray answer = predictions.index(0, 4).data().toByteArray();
        QVERIFY(!answer.isEmpty() && bytesOf(m_heldOut).contains(answer));

        for (const Qt::Key key : {Qt::Key_End, Qt::Key_Up})
            QTest::keyClick(&named<QComboBox>(*m_window, "Rows to evaluate"), key);
        fill(*m_window, "Data to evaluate", pathText(m_home / "absent.jsonl"));
        click(*m_window, "Evaluate");
        QVERIFY(awaitError(*m_window).contains("absent.jsonl"));
        QCOMPARE(predictions.rowCount(), 0);
    }

    void exportsButNeverOverAFolderInUse() {
        click(*m_window, "Export…");
        const CommandDialog& dialog = awaitDialog(*m_window);
        const QString proposed = named<QLineEdit>(dialog, "New folder").text();
        fill(dialog, "New folder", pathText(m_demo.parent_path()));
        click(dialog, "Export");
        QVERIFY(awaitError(dialog).contains(pathText(m_demo.parent_path())));
        fill(dialog, "New folder", proposed);
        click(dialog, "Export");
        awaitText(dialog, "Exported to");
        click(dialog, "Close");
        QCOMPARE(readModelProfile({.folder = toPath(proposed)}).tileSide,
                 m_window->document().corpus()->model().tileSide);
    }

    void asksForTheOriginalLayoutsPythonFiles() {
        click(*m_window, "Export…");
        const CommandDialog& dialog = awaitDialog(*m_window);
        QVERIFY(!named<QLineEdit>(dialog, "Python files from").isEnabled());
        auto& layout = named<QComboBox>(dialog, "Layout");
        layout.setCurrentIndex(layout.findData("original"));
        fill(dialog, "Python files from", pathText(m_home / "no such checkpoint"));
        click(dialog, "Export");
        QVERIFY(awaitError(dialog).contains("no such checkpoint"));
        click(dialog, "Cancel");
    }

    void showsARefusalInPlaceAndKeepsTheLastRun() {
        showTab(*m_window, "Train");
        showTab(*m_window, "New Run");
        Project project = m_window->document().project();
        project.settings.set(setting::kDevice.key, "cuda:99");
        m_window->document().edit("device", project);
        const RunFolder refused = proposedRun();
        click(*m_window, "Train");
        QVERIFY2(awaitError(*m_window).contains(QRegularExpression("GPU|cuda|CUDA")),
                 qPrintable(awaitError(*m_window)));
        QVERIFY(!fs::exists(refused.path));
        QTRY_COMPARE(steps(), 9);
        m_window->document().undoStack().undo();
    }

    void aRunOutlivesItsWindowAndIsFoundAgain() {
        Project project = m_window->document().project();
        Settings& dataset = project.datasets.front().settings;
        dataset.set(setting::kAnnotation.key, firstRowsOf(dataset[setting::kAnnotation], "{broken\n").string());
        m_window->document().edit("a broken row", project);
        setSteps(100'000);
        awaitText(*m_window, "1 of 13");
        QVERIFY(!offers(*m_window, "Train"));
        click(*m_window, "Train without the excluded rows");
        m_longRun = proposedRun();
        click(*m_window, "Train");
        awaitText(*m_window, "of 100,000");
        QVERIFY(awaitText(*m_window, "tokens/s").contains("left"));

        openWindow();
        QVERIFY(m_longRun.engineProcess());
        click(*m_window, "Try the Demo");
        awaitText(*m_window, "of 100,000");
    }

    void stopsAndResumes() {
        click(*m_window, "Stop");
        awaitText(*m_window, "Stopped");
        const std::int64_t stoppedAt = std::ssize(MetricsTail(m_longRun.metricsFile()).read().steps);
        QCOMPARE(m_longRun.savedCheckpoints().size(), 1U);
        click(*m_window, "Resume");
        awaitSteps(stoppedAt + 2);
        click(*m_window, "Stop");
        awaitText(*m_window, "Stopped");
        QCOMPARE(curves().stages().back().index, 0);
        QCOMPARE(curves().recent().back().step, steps());
    }

    void saysSoWhenTheEngineDies() {
        const std::int64_t stoppedAt = std::ssize(MetricsTail(m_longRun.metricsFile()).read().steps);
        click(*m_window, "Resume");
        awaitSteps(stoppedAt + 1);
        kill(m_longRun.engineProcess().value(), SIGKILL);
        QVERIFY(awaitError(*m_window).contains("resume"));
        waitUntil(*m_window, "Resume", [this] { return offers(*m_window, "Resume"); });
    }

    void assemblesAModelForTheProject() {
        const fs::path model = m_window->document().corpus()->model().location.folder;
        extractDecoder(model, m_home / "decoder");
        for (QAction* action : m_window->findChildren<QAction*>())
            if (action->iconText().startsWith("Assemble a Model")) action->trigger();
        const CommandDialog& dialog = awaitDialog(*m_window);
        QVERIFY(dialog.focusWidget() == &named<QLineEdit>(dialog, "Vision encoder"));
        fill(dialog, "Vision encoder", pathText(model));
        QVERIFY(!offers(dialog, "Assemble"));
        fill(dialog, "Decoder", pathText(m_home / "decoder"));
        QTest::keyClick(&named<QSpinBox>(dialog, "Encoder layers"), Qt::Key_Up);
        const fs::path folder = toPath(named<QLineEdit>(dialog, "New folder").text());
        click(dialog, "Assemble");
        awaitText(dialog, "parameters");
        click(dialog, "Close");
        awaitProject();
        QCOMPARE(m_window->document().corpus()->model().location.folder, folder);
        QCOMPARE(QJsonDocument::fromJson(bytesOf(folder / "config.json"))["vision_config"]["num_hidden_layers"], 1);
        m_window->document().undoStack().undo();
    }

    void followsARunOfTheCommandLine() {
        const fs::path run = m_home / "from the terminal";
        commandLine({"train", pathText(m_demo), "--stage=2", "--steps=2", "--out=" + pathText(run)});
        m_window->open(run);
        awaitText(*m_window, "Stage 2, step 2 of 2");
        QCOMPARE(steps(), 2);
        QVERIFY(offers(*m_window, "Use the Model") && !offers(*m_window, "Resume"));
    }

    void aDecoderAloneHasOneStageUntilItGainsAnEncoder() {
        awaitProject();
        Document& document = m_window->document();
        const std::string model = document.corpus()->model().location.folder;
        writeFile(m_home / "text.jsonl", R"({"instruction": "Say hello.", "output": "Hello."})");
        document.open(m_home / "text.jsonl");
        waitUntil(*m_window, "the data", [&] { return document.state() == Document::State::NeedsModel; });
        document.setTemplate("chatml"); // the extracted decoder names none
        document.setModel(m_home / "decoder");
        awaitProject();
        QCOMPARE(document.corpus()->project().stages, std::vector<StageSpec>{{.name = "finetune"}});
        document.setModel(model);
        awaitProject();
        QCOMPARE(document.project().stages.size(), 3U);
    }
};

QTEST_MAIN(TestWindowJobs)
#include "test_window_jobs.moc"
