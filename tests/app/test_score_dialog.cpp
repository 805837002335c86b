#include "engine/base/files.h"
#include "engine/scores/score_column.h"
#include "tests/app/jobs_driver.h"
#include "tests/app/window_test.h"
#include "widgets/curate/curate_page.h"

#include <QComboBox>
#include <QDialog>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QSpinBox>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTreeWidget>

using namespace tilewright;
using namespace tilewright::test;

namespace {

/// Gives the row that says "answer N" the score N, and the one with 9 a refusal.
struct MockJudge : QTcpServer {
    QByteArrayList requests;
    int holdsFrom = 100; ///< from this N on it does not answer
    std::map<int, QTcpSocket*> held;

    MockJudge() {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::newConnection, this, [this] {
            QTcpSocket* socket = nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, this, [this, socket] { answer(*socket); });
        });
    }

    [[nodiscard]] QString address() const { return QStringLiteral("http://127.0.0.1:%1/v1").arg(serverPort()); }

    void answer(QTcpSocket& socket) {
        if (!socket.peek(socket.bytesAvailable()).endsWith("}\n")) return;
        requests << socket.readAll();
        const int number = QRegularExpression("answer (\\d)").match(QString(requests.last())).captured(1).toInt();
        if (number < holdsFrom)
            reply(socket, number);
        else
            held[number] = &socket;
    }

    static void reply(QTcpSocket& socket, int number) {
        socket.write("HTTP/1.0 200 OK\r\n\r\n"
                     R"({"choices": [{"message": {"content": ")" +
                     (number == 9 ? "<b>No.</b>" : "Score: " + QByteArray::number(number)) + R"("}}]})");
        socket.disconnectFromHost();
    }
};

void choose(const QWidget& root, const QString& name, const QString& part) {
    auto& box = named<QComboBox>(root, name);
    box.setCurrentIndex(box.findText(part, Qt::MatchContains));
}

void aim(const QDialog& dialog, const MockJudge& judge) {
    choose(dialog, "Score by", "address");
    fill(dialog, "Address", judge.address());
    fill(dialog, "Model", "judge");
}

} // namespace

class TestScoreDialog : public QObject, WindowTest {
    Q_OBJECT

    [[nodiscard]] CuratePage& page() const { return *m_window->findChild<CuratePage*>(); }

    const QDialog& openDialog(const std::string& moreRows = {}) {
        std::string rows;
        for (int number = 0; number < 10; ++number) rows += chatRow({"Well?", "answer " + std::to_string(number)});
        m_tiny->addDataset("rows", rows + moreRows);
        m_window->open(m_tiny->save());
        waitUntil(*m_window, "the rows", [this] { return isSettled(); });
        showTab(*m_window, "Curate");
        click(page(), "Scores…");
        return await<QDialog>(page(), "the dialog", [](const QDialog& any) { return any.windowTitle() == "Scores"; });
    }

    void awaitShown(const std::vector<std::int64_t>& rows) const {
        waitUntil(*m_window, "the filtered rows", [&] { return page().shownRows() == rows; });
    }

    /// The page's list stays put while scores come, so this asks until they have.
    void awaitLowRows(const QDialog& dialog, const std::vector<std::int64_t>& rows) const {
        waitUntil(dialog, "the low rows", [&] {
            click(dialog, "Show the Rows Under 7");
            QTest::qWait(100);
            return page().shownRows() == rows;
        });
    }

private Q_SLOTS:
    void init() { startAfresh(); }

    void fillsStopsAndResumes() {
        MockJudge judge;
        judge.holdsFrom = 2;
        const QDialog& dialog = openDialog();
        aim(dialog, judge);
        fill(dialog, "Key", "secret-of-the-test");
        click(dialog, "Edit the Prompts…");
        named<QPlainTextEdit>(dialog, "Prompt").setPlainText("My own: {conversation}");
        click(dialog, "Save");
        click(dialog, "Start");
        awaitLowRows(dialog, {0, 1});
        QTest::qWait(1100); // the time left is told from a second's pace
        MockJudge::reply(*judge.held.at(2), 2);
        awaitLowRows(dialog, {0, 1, 2});
        awaitText(dialog, " left");
        click(dialog, "Stop");
        awaitText(dialog, "Stopped.");

        judge.holdsFrom = 100;
        click(dialog, "Start");
        awaitText(dialog, "Scored 6 rows. Answered before: 3. Answered without a score: 1.");
        awaitLowRows(dialog, {0, 1, 2, 3, 4, 5, 6});
        QVERIFY(judge.requests.last().contains("Bearer secret-of-the-test") &&
                judge.requests.last().contains("My own"));
        click(dialog, "Replies Without a Score…");
        QVERIFY(named<QPlainTextEdit>(dialog, "Replies Without a Score").toPlainText().contains("<b>No.</b>"));

        fill(dialog, "Address", "http://127.0.0.1:1/v1");
        QVERIFY(named<QLineEdit>(dialog, "Key").text().isEmpty());
        document().save(at("copy.json"));
        QCOMPARE(readScoreColumns(*document().corpus(), at("copy.json.scores")).size(), 1U);
    }

    void anUnsavedPromptOutlivesItsWindow() {
        const auto prompt = [this]() -> QPlainTextEdit& {
            const QDialog& dialog = openDialog();
            choose(dialog, "Score by", "address");
            click(dialog, "Edit the Prompts…");
            return named<QPlainTextEdit>(dialog, "Prompt");
        };
        prompt().setPlainText("Half written");
        showWindow();
        m_tiny->project.datasets.clear();
        QCOMPARE(prompt().toPlainText(), "Half written");
    }

    void theCopiedCommandsFillTheSameColumnsAndHoldNoKey() {
        MockJudge judge;
        const QDialog& dialog = openDialog();
        aim(dialog, judge);
        fill(dialog, "Key", "secret-of-the-test");
        const QString variable = QStringLiteral("KEY_HTTP_127_0_0_1_%1").arg(judge.serverPort());
        QVERIFY(runCopiedCommand(dialog, variable + "=from-the-shell ").contains("Scored 9 rows."));
        QVERIFY(!QGuiApplication::clipboard()->text().contains("secret"));
        QVERIFY(judge.requests.last().contains("Bearer from-the-shell"));
        click(dialog, "Start");
        awaitText(dialog, "Answered before: 10.");

        writeFile(at("clip.csv"), "row,clip,other\n2,0.1,1\n4,0.9,0\n");
        choose(dialog, "Score by", "file");
        named<QWidget>(dialog, "File").findChild<QLineEdit*>()->setText(pathText(at("clip.csv")));
        fill(dialog, "Field of the scores", "clip");
        runCopiedCommand(dialog);
        QCOMPARE(readScoreColumns(*document().corpus(), at("project.json.scores")).size(), 2U);
    }

    void asksBeforeSendingPicturesFromElsewhere() {
        const Scratch elsewhere;
        writePicture(elsewhere / "private.png", {56, 56});
        MockJudge judge;
        const QDialog& dialog = openDialog(chatRow({"<image>\nWell?", "answer 5"}, {elsewhere / "private.png"}));
        aim(dialog, judge);
        choose(dialog, "Rows with pictures", "pictures too");
        click(dialog, "Start");
        awaitText(dialog, "private.png");
        QVERIFY(judge.requests.isEmpty());
        click(dialog, "Send Them Too");
        awaitText(dialog, "Scored 10 rows.");
        QCOMPARE(judge.requests.join().count("data:image/jpeg"), 1);
    }

    void importsScoresTheShownRowsAndDeletes() {
        m_tiny->project.settings.set("model", std::string(TILEWRIGHT_STORED_MODEL));
        const QDialog& dialog = openDialog();
        writeFile(at("clip.csv"), "row,clip\n2,0.1\n4,0.9\n5,0.2\n77,1\n");
        choose(dialog, "Score by", "file");
        named<QWidget>(dialog, "File").findChild<QLineEdit*>()->setText(pathText(at("clip.csv")));
        click(dialog, "Start");
        awaitText(dialog, "line 5: there is no row 77");
        const auto& columns = named<QTreeWidget>(dialog, "Columns of scores");
        waitUntil(dialog, "the column", [&] { return columns.topLevelItemCount() == 1; });
        page().setFilter("clip<0.5");
        awaitShown({2, 5});

        click(page(), "Scores…");
        choose(dialog, "Score by", "loss");
        choose(dialog, "Rows", "2 shown");
        click(dialog, "Start");
        awaitText(dialog, "Scored 2 rows.");
        waitUntil(dialog, "both columns", [&] { return columns.topLevelItemCount() == 2; });
        page().setFilter("loss:none");
        awaitShown({0, 1, 3, 4, 6, 7, 8, 9});

        choose(dialog, "Score by", "this computer");
        named<QWidget>(dialog, "Judge").findChild<QLineEdit*>()->setText(TILEWRIGHT_STORED_MODEL);
        named<QSpinBox>(dialog, "Longest reply").setValue(2);
        click(dialog, "Start");
        awaitText(dialog, "Answered without a score: 2.");

        click(dialog, "Delete…");
        click(dialog, "Delete");
        QVERIFY(!std::filesystem::exists(at("project.json.scores/clip")));
    }
};

QTEST_MAIN(TestScoreDialog)
#include "test_score_dialog.moc"
