#include "app/window/main_window.h"
#include "engine/base/files.h"
#include "engine/base/random.h"
#include "engine/project/run_folder.h"
#include "tests/app/jobs_driver.h"
#include "tests/support/scratch.h"
#include "widgets/run/result_table.h"
#include "widgets/tokens/token_view.h"
#include "widgets/use/text_diff.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QJsonArray>
#include <QPlainTextEdit>
#include <QTextEdit>

#include <unistd.h>

#include <fstream>
#include <iterator>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

namespace {

constexpr int kRows = 8;

QString cell(const QTableView& table, int row, int column) {
    return table.model()->index(row, column).data().toString();
}

QString percent(const QJsonValue& share) {
    return QString::number(100 * share.toDouble(), 'f', 1) + u'%';
}

} // namespace

/// One window and the real engine, on a run that has learnt to answer in JSON.
class TestUsePage : public QObject {
    Q_OBJECT

    void pick(const QString& box, const QString& start) {
        auto& choices = named<QComboBox>(*m_window, box);
        const int wanted = choices.findText(start, Qt::MatchStartsWith);
        QVERIFY(wanted >= 0);
        while (choices.currentIndex() != wanted)
            QTest::keyClick(&choices, choices.currentIndex() < wanted ? Qt::Key_Down : Qt::Key_Up);
    }
    void setNumber(const QString& name, const QString& value) {
        auto& box = named<QAbstractSpinBox>(*m_window, name);
        box.selectAll();
        QTest::keyClicks(&box, value);
    }
    void send(const QString& message) {
        QTest::keyClicks(&named<QPlainTextEdit>(*m_window, "Message"), message);
        click(*m_window, "Send");
    }
    void awaitAnswers() {
        waitUntil(*m_window, "the answers", [this] { return !offers(*m_window, "Stop"); });
    }
    QString lastAnswerIn(const QString& pane) {
        return named<QTextEdit>(*m_window, pane)
            .document()
            ->toRawText()
            .section(u"\u2029Model\u2029"_qs, -1)
            .replace(u'\u2029', u'\n');
    }
    QString answerOf(const fs::path& model, const QStringList& options) {
        return commandLine(QStringList{"chat", "--model=" + pathText(model)} + options)["text"]
            .toString()
            .replace("\r\n", "\n")
            .replace(u'\r', u'\n');
    }

    Scratch m_home;
    std::unique_ptr<MainWindow> m_window;
    RunFolder m_run;

private Q_SLOTS:
    void initTestCase() {
        for (const char* folder : {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"})
            qputenv(folder, (m_home / "home").c_str());
        QCoreApplication::setOrganizationName("tilewright");
        QLocale::setDefault(QLocale::English);
        commandLine({"demo", pathText(m_home / "demo")});
        fs::create_directory(m_home / "pictures");
        QByteArray rows;
        const QByteArrayList lines = QByteArray::fromStdString(readFile(m_home / "demo/heldout.jsonl")).split('\n');
        for (int row = 0; row < kRows; ++row) {
            const fs::path picture = m_home / fmt::format("pictures/{}.png", row);
            fs::copy(m_home / "demo" / toPath(QJsonDocument::fromJson(lines[row])["image"].toString()), picture);
            const QString answer = QString(R"({"a": "<b>", "n": %1})").arg(row);
            const QJsonArray turns{QJsonObject{{"from", "human"}, {"value", "<image>\nRead"}},
                                   QJsonObject{{"from", "gpt"}, {"value", answer}}};
            const QString embedded = "data:image/png;base64," + QByteArray::fromStdString(readFile(picture)).toBase64();
            const QJsonObject line{{"image", row % 2 == 0 ? pathText(picture) : embedded}, {"conversations", turns}};
            rows += QJsonDocument(line).toJson(QJsonDocument::Compact) + '\n';
        }
        writeFile(m_home / "rows.jsonl", rows.toStdString());
        m_run = {m_home / "run"};
        commandLine({"train", pathText(m_home / "rows.jsonl"), "--model=" + pathText(m_home / "demo/model"),
                     "--stage=2", "--steps=60", "--lr=3e-3", "--max-tiles=1", "--val=0.5",
                     "--out=" + pathText(m_run.path)});
        m_window = std::make_unique<MainWindow>();
        m_window->show();
        QVERIFY(QTest::qWaitForWindowExposed(m_window.get()));
        m_window->open(m_run.path);
        click(*m_window, "Use the Model");
        waitUntil(*m_window, "the project", [this] { return m_window->document().state() == Document::State::Ready; });
    }

    void cleanupTestCase() { m_window.reset(); }

    void twoModelsAnswerSideBySideWithTheSamplingSettings() {
        pick("Second model", "Untuned");
        setNumber("Temperature", "1.5");
        setNumber("Top-k", "9");
        setNumber("Seed", "3");
        setNumber("Most tokens", "12");
        send("--help <b>");
        awaitAnswers();
        const QStringList options{"--prompt=--help <b>", "--temperature=1.5", "--top-k=9", "--seed=3",
                                  "--max-new-tokens=12"};
        const QString tuned = answerOf(m_run.path, options);
        const QString untuned = answerOf(m_run.baseModel(), options);
        QVERIFY(tuned != untuned);
        QCOMPARE(lastAnswerIn("Conversation").section("\nCut at", 0, 0), tuned);
        QCOMPARE(lastAnswerIn("Second conversation").section("\nCut at", 0, 0), untuned);
        QVERIFY(named<QTextEdit>(*m_window, "Conversation").toPlainText().contains("--help <b>"));
    }

    void stoppingKeepsTheModelAndTheConversation() {
        pick("Second model", "No second");
        pick("Model", "Untuned");
        click(*m_window, "New Conversation");
        setNumber("Temperature", "0");
        setNumber("Most tokens", "99999");
        send("Go on");
        waitUntil(*m_window, "streaming", [this] { return !lastAnswerIn("Conversation").isEmpty(); });
        const QWidget& pane = *named<QTextEdit>(*m_window, "Conversation").parentWidget();
        click(*m_window, "Stop");
        awaitAnswers();
        QVERIFY(lastAnswerIn("Conversation").endsWith("Stopped."));
        const QString before = awaitText(pane, "Tokens: ");

        setNumber("Most tokens", "2");
        send("More");
        awaitAnswers();
        const auto tokensRead = [](const QString& figures) { return QLocale().toInt(figures.section(u' ', 1, 1)); };
        QVERIFY(tokensRead(awaitText(pane, "2 written")) > tokensRead(before) + 2);
        QVERIFY(!named<QTextEdit>(pane, "Conversation").toPlainText().contains("ends here"));
        pick("Model", "Trained");
    }

    void aRowsEmbeddedPictureIsTakenIntoTheChat() {
        setNumber("Most tokens", "30");
        m_window->selection().setRow(3);
        click(*m_window, "Take Row 3");
        waitUntil(*m_window, "the question",
                  [this] { return named<QPlainTextEdit>(*m_window, "Message").toPlainText() == "Read"; });
        click(*m_window, "Send");
        awaitAnswers();
        QCOMPARE(lastAnswerIn("Conversation"),
                 answerOf(m_run.path, {"--prompt=Read", "--image=" + pathText(m_home / "pictures/3.png")}));
    }

    void theHeldOutShareIsGradedBesideTheRunsBase() {
        showTab(*m_window, "Evaluate");
        setNumber("Most tokens", "30");
        click(*m_window, "Evaluate");
        const auto& grades = named<QTableView>(*m_window, "Grades");
        waitUntil(*m_window, "both models", [&grades] { return grades.model()->rowCount() == 2; });
        const fs::path file = m_home / "expected.jsonl";
        const QJsonObject expected =
            commandLine({"eval", pathText(m_run.path), "--held-out", "--max-new-tokens=30", "--out=" + pathText(file)});
        QCOMPARE(expected["rows"], kRows / 2);
        const QJsonDocument copied = QJsonDocument::fromJson(runCopiedCommand(*m_window, {}, " --json").toUtf8());
        QCOMPARE(copied["cer"], expected["cer"]);
        QVERIFY(cell(grades, 1, 0).startsWith("Untuned"));
        QCOMPARE(cell(grades, 0, 5), percent(expected["cer"]));
        QCOMPARE(cell(grades, 0, 7) + cell(grades, 1, 7), "100.0%0.0%");

        const auto& fields = named<QTableView>(*m_window, "Fields");
        QCOMPARE(cell(fields, 0, 0) + cell(fields, 0, 3), "n0.0%");
        QCOMPARE(cell(fields, 1, 0) + cell(fields, 1, 3) + cell(fields, 1, 6), "a100.0%0.0%");

        auto& rows = named<ResultTable>(*m_window, "Predictions");
        QTest::keyClick(&rows, Qt::Key_Down);
        QCOMPARE(m_window->selection().row(), cell(rows, 1, 0).toLongLong());
        const QTextEdit& differences = named<QTextEdit>(*m_window, "Differences");
        QVERIFY(differences.toPlainText().contains(QString(R"("a": "<b>", "n": %1)").arg(cell(rows, 1, 0))));
        QVERIFY(differences.toHtml().contains(QRegularExpression("underline[^>]*>" + cell(rows, 1, 0) + '<')));
        QVERIFY(named<QFrame>(*m_window, "Pictures").height() > 0);

        click(*m_window, "Save Predictions…");
        chooseFile(*m_window, m_home / "saved.jsonl");
        awaitText(*m_window, "Saved to");
        QCOMPARE(readFile(m_home / "saved.jsonl"), readFile(file));
    }

    void theWorstRowsComeFirst() {
        pick("Second model", "No second");
        pick("Rows to evaluate", "All");
        click(*m_window, "Evaluate");
        const auto& rows = named<ResultTable>(*m_window, "Predictions");
        QCOMPARE(rows.model()->rowCount(), kRows);
        QCOMPARE(rows.currentIndex().row(), 0);
        QVERIFY(cell(rows, 0, 1).toDouble() < cell(rows, kRows - 1, 1).toDouble());
    }

    void aFolderOfPicturesGetsPredictions() {
        pick("Rows to evaluate", "A folder");
        fill(*m_window, "Folder of pictures", pathText(m_home / "pictures"));
        QVERIFY(!offers(*m_window, "Evaluate"));
        fill(*m_window, "Question for each picture", "Read");
        click(*m_window, "Evaluate");
        const auto& rows = named<ResultTable>(*m_window, "Predictions");
        QCOMPARE(rows.model()->rowCount(), kRows);
        QVERIFY(rows.isColumnHidden(1));
        QCOMPARE(cell(rows, 0, 5),
                 answerOf(m_run.path,
                          {"--prompt=Read",
                           "--image=" + pathText(m_home / fmt::format("pictures/{}.png", cell(rows, 0, 0).toInt()))}));
    }

    void lossesAreHeatWithTheAlternativesUnderThePointer() {
        showTab(*m_window, "Score Rows");
        click(*m_window, "Score All Rows");
        auto& view = named<TokenView>(*m_window, "Loss by token");
        const QWidget& bars = named<QFrame>(*m_window, "Alternatives");
        waitUntil(*m_window, "the alternatives", [&bars] { return bars.accessibleDescription().count(u'\n') >= 5; });
        const QJsonObject expected = commandLine({"score", pathText(m_run.path), "--alternatives=5",
                                                  "--row=" + cell(named<ResultTable>(*m_window, "Loss by row"), 0, 0)});
        QCOMPARE(runCopiedCommand(*m_window, {}, " --json").count("token_losses"), kRows);
        const TokenText& text = view.text();
        const int first = static_cast<int>(
            std::ranges::find_if(text.pieces, [](const TokenPiece& piece) { return piece.origin.supervised; }) -
            text.pieces.begin());
        const int worst = text.heat.worstOf(0, static_cast<int>(text.ids.size())).value();
        QCOMPARE(text.heat.at(worst).loss, expected["token_losses"][worst - text.pieces[first].first].toDouble());
        QVERIFY(bars.accessibleDescription().contains(describeLoss(text.heat.at(worst).loss)));

        const QImage shown = view.viewport()->grab().toImage();
        const auto colourOf = [&](int piece) {
            return shown.pixelColor(view.boxOf(piece).topLeft().toPoint() + QPoint(2, 1));
        };
        QCOMPARE(colourOf(first).rgb(), heatColour(expected["token_losses"][0].toDouble(), view.palette()).rgb());
        QCOMPARE(colourOf(0), view.palette().color(QPalette::Base));

        const QPointF centre = view.boxOf(first).center();
        QMouseEvent move(QEvent::MouseMove, centre, centre, Qt::NoButton, {}, {});
        QCoreApplication::sendEvent(view.viewport(), &move);
        const QJsonValue likeliest = expected["alternatives"][0][0];
        QVERIFY(bars.accessibleDescription()
                    .section(u'\n', 1, 1)
                    .endsWith(readableToken(likeliest["text"].toString().toStdString()) + u' ' +
                              probabilityText(likeliest["probability"].toDouble())));
    }

    void oneEngineFindsTheAlternativesOfAllRowsWhileTheyAreInView() {
        const auto engines = [] {
            std::ifstream children(fmt::format("/proc/self/task/{}/children", getpid()));
            return QSet<int>(std::istream_iterator<int>(children), {});
        };
        showTab(*m_window, "Evaluate");
        const QSet others = engines();
        showTab(*m_window, "Score Rows");
        const QWidget& bars = named<QFrame>(*m_window, "Alternatives");
        QSet<int> started;
        for (int row = 0; row < 2; ++row) {
            const QString before = bars.accessibleDescription();
            QTest::keyClick(&named<ResultTable>(*m_window, "Loss by row"), Qt::Key_Down);
            waitUntil(*m_window, "the alternatives", [&] {
                return bars.accessibleDescription() != before && bars.accessibleDescription().count(u'\n') >= 5;
            });
            started += engines() - others;
        }
        QCOMPARE(started.size(), 1);
        QVERIFY(engines().contains(started));
        showTab(*m_window, "Evaluate");
        waitUntil(*m_window, "the engine's end", [&] { return !engines().contains(started); });
    }

    void heatChangesLightnessOneWayInBothThemes() {
        for (const QPalette& palette : {QPalette(Qt::black, Qt::gray, {}, {}, {}, Qt::black, Qt::white),
                                        QPalette(Qt::white, Qt::gray, {}, {}, {}, Qt::white, Qt::black)}) {
            int before = 0;
            for (const double loss : {0.0, 0.1, 0.5, 1.0, 2.0, 4.0, 8.0}) {
                const int distance =
                    std::abs(qGray(heatColour(loss, palette).rgb()) - qGray(palette.color(QPalette::Base).rgb()));
                QVERIFY(distance > std::exchange(before, distance));
            }
        }
    }

    void aDiffAddsUpToBothTexts() {
        using enum DiffPart::Kind;
        QVERIFY(
            diffText("a big red ring.", "a small blue ring.") ==
            (std::vector<DiffPart>{{Shared, "a "}, {Extra, "big red"}, {Missing, "small blue"}, {Shared, " ring."}}));
        const QStringList words{"a", "ab", " ", " ", "\n", "\r\n", "台", "风", "😀", "é", ","};
        Random random(1, DrawSite::Demo);
        for (int trial = 0; trial < 300; ++trial) {
            std::array<QString, 2> texts;
            for (QString& text : texts)
                for (auto left = random.below(12); left > 0; --left) text += words[random.below(words.size())];
            std::array<QString, 2> joined;
            for (const auto& [kind, text] : diffText(texts[0], texts[1])) {
                if (kind != Missing) joined[0] += text;
                if (kind != Extra) joined[1] += text;
            }
            QVERIFY(joined == texts);
        }
    }
};

QTEST_MAIN(TestUsePage)
#include "test_use_page.moc"
