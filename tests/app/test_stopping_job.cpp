#include "engine/base/files.h"
#include "engine/base/installation.h"
#include "engine/project/setting_list.h"
#include "tests/app/user_job.h"
#include "widgets/tokens/token_view.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QTextEdit>

using namespace tilewright;
using namespace tilewright::test;

/// Finding out why a model never stops.
class TestStoppingJob : public QObject, UserJob {
    Q_OBJECT

    /// The entries that are no ✓.
    [[nodiscard]] QString findings() const {
        settle();
        const auto& checks = named<QListWidget>(*m_window, "Checks");
        QStringList found;
        for (int row = 0; row < checks.count(); ++row)
            if (!cell(checks, row).startsWith(u'✓')) found << cell(checks, row).mid(2);
        return found.join("; ");
    }

    void openChecks() const {
        m_window->open(m_tiny->save());
        settle();
        showTab(*m_window, "Evaluate and Use");
        showTab(*m_window, "Why It Does Not Stop");
    }

    void useStage(const std::string& preset, int steps = 100) const {
        m_tiny->project.stages = {{.name = preset}};
        m_tiny->project.stages.front().settings.set(setting::kSteps.key, steps);
    }

    [[nodiscard]] bool maskSupervisesTheEnd() const {
        const TokenText& mask = named<TokenView>(*m_window, "Mask of the row").text();
        const TokenId stop = document().corpus()->encoder().stopToken();
        for (std::size_t position = 0; position < mask.ids.size(); ++position)
            if (mask.ids[position] == stop && mask.weights[position] > 0) return true;
        return false;
    }

    QString ask(const QString& question) const {
        QTest::keyClicks(&named<QPlainTextEdit>(*m_window, "Message"), question);
        click(*m_window, "Send");
        waitUntil(*m_window, "the answer", [this] { return !offers(*m_window, "Stop"); });
        return named<QTextEdit>(*m_window, "Conversation").toPlainText().section("\nModel\n", -1);
    }

private Q_SLOTS:
    void init() {
        QLocale::setDefault(QLocale::English);
        startAfresh();
    }
    void cleanup() { m_window.reset(); }

    void aModelThatTrainedOnPlainTextStopsOnceTheFieldsAreMapped() {
        commandLine({"demo", pathText(at("demo"))});
        std::string rows;
        for (const std::string colour : {"red", "green", "blue", "yellow"})
            for (const std::string figure : {"circle", "square", "triangle"})
                rows += fmt::format(R"({{"ask": "Name the {0} {1}.", "reply": "A {0} {1}.", "text": )"
                                    R"("<|im_start|>user\nName the {0} {1}.<|im_end|>\n)"
                                    R"(<|im_start|>assistant\nA {0} {1}.<|im_end|>"}})"
                                    "\n",
                                    colour, figure);
        m_tiny->addDataset("figures", rows);
        m_tiny->project.settings.set(setting::kModel.key, at("demo/model").string());
        useStage("finetune", 50);
        m_tiny->project.stages.front().settings.set(setting::kLearningRate.key, 0.003);
        drop({m_tiny->save()});
        settle();
        showTab(*m_window, "Train");
        trainAndUse("run-1");
        auto& limit = named<QDoubleSpinBox>(*m_window, "Most tokens");
        limit.selectAll();
        QTest::keyClicks(&limit, "60");
        QVERIFY(ask("Name the red circle.").endsWith("Cut at the limit of tokens."));
        screenshot("stopping-chat");

        click(*m_window, "Find Out Why");
        QCOMPARE(findings(), "Cause: The end token is not supervised");
        QVERIFY(awaitText(*m_window, "100% of the supervised tokens").contains("typed out: 12"));
        QVERIFY(!maskSupervisesTheEnd());
        screenshot("stopping-cause");
        click(*m_window, "Map Fields…");
        QTest::keyClicks(&named<QPlainTextEdit>(*m_window, "Question"), "{ask}");
        QTest::keyClicks(&named<QPlainTextEdit>(*m_window, "Answer"), "{reply}");
        click(*m_window, "Use This Mapping");
        QCOMPARE(findings(), "Mended: The end token is supervised");
        QVERIFY(maskSupervisesTheEnd());
        screenshot("stopping-mended");

        click(*m_window, "Start a New Run…");
        trainAndUse("run-2");
        showTab(*m_window, "Chat");
        const QString answer = ask("Name the red circle.");
        QVERIFY2(answer.contains(QRegularExpression(R"(^A \w+ \w+\.$)")), qPrintable(answer));
    }

    void aTemplateWithAnotherEndIsFoundAndTakenBack() {
        const QString chatml = toQString(readFile(resourcePath("templates/chatml.json")));
        writeFile(at("odd.json"),
                  QString(chatml).replace(R"("stop": "<|im_end|>")", R"("stop": "<|im_start|>")").toStdString());
        m_tiny->project.settings.set(setting::kTemplate.key, at("odd.json").string());
        m_tiny->addDataset("chat", chatRow({"Hi", "Hello"}));
        useStage("lora");
        openChecks();
        QCOMPARE(findings(), "Cause: Generation waits for another token; Cause: The end token's weights are frozen");
        click(*m_window, "Use the Model's Template");
        QCOMPARE(findings(), "");
    }

    void aTokenThatTheModelBeganWithoutLeadsToTraining() {
        m_tiny->addDataset("chat", chatRow({"Hi", "Hello"}));
        useStage("lora");
        const std::filesystem::path config =
            std::filesystem::path(m_tiny->project.settings[setting::kModel]) / "config.json";
        writeFile(config, readFile(config).insert(1, fmt::format(R"("untrained_token_ids": [{}],)",
                                                                 m_tiny->open()->encoder().stopToken())));
        openChecks();
        QCOMPARE(findings(), "Cause: The model has not learned the end token");
        click(*m_window, "Start a New Run…");
        QCOMPARE(named<QComboBox>(*m_window, "Method").currentText(), "LoRA");
    }

    void aFrozenDecoderGetsAdapters() {
        m_tiny->addDataset("chat", chatRow({"Hi", "Hello"}));
        useStage("1");
        openChecks();
        QCOMPARE(findings(), "Cause: The decoder is frozen");
        click(*m_window, "Add a LoRA Stage");
        QCOMPARE(findings(), "Cause: Training is very short");
    }

    void longAndLoopingAnswersAreFound() {
        std::string loop;
        for (int turn = 0; turn < 400; ++turn) loop += "and so it goes on ";
        m_tiny->addDataset("chat", chatRow({"Hi", "Hello"}) + chatRow({"Go on", loop}));
        useStage("finetune");
        openChecks();
        QCOMPARE(findings(), "Cause: Answers repeat themselves; Cause: The limit comes before the end");
        QTest::keyClick(&named<QListWidget>(*m_window, "Checks"), Qt::Key_Down);
        click(*m_window, "Raise the Limit");
        QCOMPARE(findings(), "Cause: Answers repeat themselves");
        showTab(*m_window, "Chat");
        QVERIFY(named<QDoubleSpinBox>(*m_window, "Most tokens").value() >
                document().corpus()->summary(1).supervisedTokens);
        showTab(*m_window, "Why It Does Not Stop");
        click(*m_window, "List Them on the Curate Page");
        awaitText(*m_window, "1 of 2 rows");
    }

    void aDatasetOfPlainTextIsLeftOut() {
        m_tiny->addDataset("chat", chatRow({"Hi", "Hello"}));
        m_tiny->addDataset("book", R"({"text": "It was a long story, which had many more tokens than the greeting."})");
        useStage("finetune");
        openChecks();
        QCOMPARE(findings(), "Cause: The end token is not supervised");
        click(*m_window, "Leave the Dataset Out");
        QCOMPARE(findings(), "");
        QVERIFY(document().project().stages.front().datasets == std::vector<std::string>{"chat"});
    }
};

QTEST_MAIN(TestStoppingJob)
#include "test_stopping_job.moc"
