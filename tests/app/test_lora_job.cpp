#include "app/window/jobs/model_choice.h"
#include "engine/base/files.h"
#include "engine/base/random.h"
#include "engine/project/run_folder.h"
#include "engine/project/setting_list.h"
#include "tests/app/user_job.h"

#include <QComboBox>
#include <QPainter>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTableView>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

/// From pictures, labels and a model's name to an exported LoRA model.
class TestLoraJob : public QObject, UserJob {
    Q_OBJECT

    static constexpr int kPictures = 120;

    void writePicturesAndLabels() const {
        const std::array colours{"red", "green", "blue"};
        Random random(1, DrawSite::Demo);
        const auto below = [&random](int limit) { return static_cast<int>(random.below(limit)); };
        fs::create_directory(at("tiles"));
        std::string labels = "file,colour\n";
        for (int index = 0; index < kPictures; ++index) {
            const char* colour = colours.at(index % colours.size());
            QImage picture(64, 64, QImage::Format_RGB32);
            picture.fill(QColor(colour));
            QPainter painter(&picture);
            for (int mark = 0; mark < 12; ++mark)
                painter.fillRect(below(56), below(56), 4 + below(12), 4 + below(12),
                                 QColor(colour).darker(150 + below(150)));
            painter.end();
            const std::string name = fmt::format("{:03}.png", index);
            QVERIFY(picture.save(pathText(at("tiles") / name)));
            labels += fmt::format("{},{}\n", name, colour);
        }
        writeFile(at("tiles/labels.csv"), labels);
    }

    /// As a download would have left it.
    void putModelInHubCache() const {
        commandLine({"demo", pathText(at("demo"))});
        const fs::path cached = at("hub/models--example--tiny");
        for (const char* folder : {"refs", "snapshots"}) fs::create_directories(cached / folder);
        writeFile(cached / "refs/main", "0123");
        fs::rename(at("demo/model"), cached / "snapshots/0123");
    }

private Q_SLOTS:
    void init() {
        QLocale::setDefault(QLocale::English);
        qunsetenv("HF_HUB_CACHE");
        startAfresh();
    }
    void cleanup() { m_window.reset(); }

    void picturesAndLabelsBecomeAnExportedModel() {
        writePicturesAndLabels();
        putModelInHubCache();
        QTest::keyClick(m_window.get(), Qt::Key_I, Qt::ControlModifier);
        fill(*m_window, "Pictures", pathText(at("tiles")));
        awaitText(*m_window, "120 pictures have a label");
        QTest::keyClicks(&named<QPlainTextEdit>(*m_window, "Prompt"), "Which colour?");
        screenshot("lora-import", named<QPlainTextEdit>(*m_window, "Prompt").window());
        click(*m_window, "Import");
        chooseModel("example/tiny");
        screenshot("lora-offer");

        click(*m_window, "Set Up LoRA");
        awaitText(*m_window, "12 rows are held out");
        QCOMPARE(named<QComboBox>(*m_window, "Method").currentText(), "LoRA");
        QCOMPARE(document().project().stages.at(0).settings[setting::kEpochs], 5);
        QCOMPARE(document().project().settings[setting::kPackTokens], 512);
        QCOMPARE(document().corpus()->totals({0, kPictures}).usable, kPictures);
        screenshot("lora-recipe");
        setInRecipe("Learning rate", "0.003"); // the demo's model has learned nothing yet
        setInRecipe("Epochs", "15");
        trainAndUse("run-1");

        showTab(*m_window, "Evaluate");
        auto& limit = named<QSpinBox>(*m_window, "Most tokens"); // the untuned model would use them all
        limit.selectAll();
        QTest::keyClicks(&limit, "16");
        click(*m_window, "Evaluate the Held-out Rows");
        const auto& grades = named<QTableView>(*m_window, "Grades");
        waitUntil(*m_window, "both models", [&grades] { return grades.model()->rowCount() == 2; });
        screenshot("lora-grades");
        QCOMPARE(cell(grades, 0, 1), "12");
        QCOMPARE(cell(grades, 0, 3) + cell(grades, 1, 3), "100.0%0.0%");

        click(*m_window, "Export the Model…");
        click(*m_window, "Export");
        awaitText(*m_window, "Exported to");
        const QJsonObject answer = commandLine({"chat", "--model=" + pathText(at("tiles-project/runs/run-1-export-1")),
                                                "--image=" + pathText(at("tiles/001.png")), "--prompt=Which colour?"});
        QVERIFY(answer["text"].toString().contains("green"));
        QCOMPARE(answer["ending"], "stop");
    }

    void lookingAtTheTrainPageFetchesNoWeights() {
        putModelInHubCache();
        fs::remove(at("hub/models--example--tiny/snapshots/0123/model.safetensors"));
        m_tiny->addDataset("chat", chatRow({"Hi", "Hello"}));
        m_tiny->project.settings.set(setting::kModel.key, std::string("example/tiny"));
        drop({m_tiny->save()});
        settle();
        showTab(*m_window, "Train");
        awaitText(*m_window, "Train downloads the weights first");
        QVERIFY(offers(*m_window, "Train"));
    }

    void theCopiedCommandImportsTheSameRows() {
        writePicturesAndLabels();
        QTest::keyClick(m_window.get(), Qt::Key_I, Qt::ControlModifier);
        fill(*m_window, "Pictures", pathText(at("tiles")));
        auto& prompt = named<QPlainTextEdit>(*m_window, "Prompt");
        QTest::keyClicks(&prompt, "What's its $colour?");
        runCopiedCommand(*prompt.window());
        fill(*m_window, "Save in", pathText(at("by-dialog")));
        click(*m_window, "Import");
        awaitText(*m_window, "Which model");
        QCOMPARE(readFile(at("tiles-project/rows.jsonl")), readFile(at("by-dialog/rows.jsonl")));
    }

    void aCheckpointIsComparedWithTheDecoderThatItTrained() {
        const RunFolder run{at("run")};
        for (const fs::path& folder : {run.baseModel(), run.scaledModel(1), run.checkpoint(0, 5), run.checkpoint(1, 5)})
            fs::create_directories(folder);
        const std::vector<ModelChoice> choices = choicesOfRun(run.path);
        QCOMPARE(choices.size(), 4U);
        QCOMPARE(choices[0].untuned, pathText(run.scaledModel(1)));
        QCOMPARE(choices[1].untuned, pathText(run.baseModel()));
        QCOMPARE(choices[2].key, choices[0].untuned);
        QCOMPARE(choices[3].key, choices[1].untuned);
    }
};

QTEST_MAIN(TestLoraJob)
#include "test_lora_job.moc"
