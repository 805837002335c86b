#include "engine/base/files.h"
#include "engine/project/setting_list.h"
#include "tests/app/window_test.h"
#include "tests/support/driver.h"
#include "tests/support/tiny_data.h"
#include "widgets/plain_text.h"
#include "widgets/tokens/token_view.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QStatusBar>
#include <QTableView>

#include <algorithm>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;
using State = Document::State;

namespace {

/// The tiny tokenizer has no merge with # in it, so this row's answers take 3 + 1 and 11 + 1 tokens.
std::string twoAnswers() {
    return chatRow({"One?", "###", "Two?", "###########"});
}

constexpr const char* kToolRow = R"({"conversations": [{"from": "human", "value": "Weather?"},)"
                                 R"({"from": "gpt", "value": "###", "weight": 0},)"
                                 R"({"from": "tool", "value": "@"}, {"from": "gpt", "value": "Sunny."}]})"
                                 "\n";

void pick(const QWidget& root, const QString& name, const QString& item) {
    auto& box = named<QComboBox>(root, name);
    waitUntil(root, item, [&] { return box.findText(item) >= 0; });
    QTest::keyClick(&box, Qt::Key_F4);
    QAbstractItemView* list = box.view();
    list->setCurrentIndex(box.model()->index(box.findText(item), 0));
    QTest::keyClick(list, Qt::Key_Return);
}

QStringList lineOf(const QTableView& table, int row) {
    QStringList cells;
    for (int column = 0; column < table.model()->columnCount(); ++column)
        cells << table.model()->index(row, column).data().toString();
    return cells;
}

QPoint placeOf(const TokenView& view, const QString& text) {
    const auto piece = std::ranges::find(view.text().pieces, text, &TokenPiece::text);
    if (piece == view.text().pieces.end()) throw std::runtime_error("no token " + text.toStdString());
    return view.boxOf(static_cast<int>(piece - view.text().pieces.begin())).center().toPoint();
}

} // namespace

class TestTokenPages : public QObject, WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void init() {
        startAfresh();
        m_tiny->addDataset("chat", twoAnswers() + chatRow({"Three?", "#"}));
    }

    void cleanup() {
        const QSize size = m_window->size();
        m_window.reset();
        QCOMPARE(size, kSmallScreen);
    }

    void brokenCharactersAreWrittenAsBytes() {
        QCOMPARE(readableToken("\xbd\xa0 好\n\xe4"), "‹bd a0›·好↵‹e4›");
        QCOMPARE(readableToken("›‹😀"), "›‹😀");
    }

    void aTokenNamesItsTargetAndItsWeightInAStage() {
        m_tiny->project.stages.push_back({.name = "finetune"});
        open();
        const QString hash = QString::number(*tokenizer().find("#"));
        const QString told = pointAt("#");
        QVERIFY(told.startsWith("id " + hash + " · position "));
        QVERIFY2(told.endsWith("bytes 23 · turn 1 · assistant · supervised, loss weight 0.25 · target “#”, id " + hash +
                               ": supervised, loss weight 0.25"),
                 qPrintable(told));

        auto& view = named<TokenView>(*m_window, "Tokens");
        QTest::keyClick(&view, Qt::Key_Left); // the header's end is masked, yet the answer is learned there
        QVERIFY(status().endsWith("masked, loss weight 0 · target “#”, id " + hash + ": supervised, loss weight 0.25"));
        for (std::size_t step = 0; step < view.text().ids.size(); ++step) QTest::keyClick(&view, Qt::Key_Right);
        QVERIFY(status().endsWith("no target: the sample ends here"));

        pick(*m_window, "Stage whose loss weights are shown", "Stage finetune");
        awaitIdle();
        QVERIFY(pointAt("#").endsWith("supervised, loss weight 1"));
    }

    void toolResultsAndSwitchedOffAnswersAreMasked() {
        m_tiny->project.datasets.clear();
        m_tiny->addDataset("tools", kToolRow);
        open();
        QVERIFY(pointAt("#").contains("assistant · switched off in the data · masked"));
        QVERIFY(pointAt("@").contains("turn 2 · tool · masked"));
    }

    void turnsAreComparedAndOnePolicyIsAdopted() {
        open();
        press(Qt::Key_9);
        const auto& left = named<QWidget>(*m_window, "Left policy");
        const auto& right = named<QWidget>(*m_window, "Right policy");
        QVERIFY(awaitText(left, "tokens supervised").startsWith("12 of"));
        QVERIFY(awaitText(right, "tokens supervised").startsWith("16 of"));
        QCOMPARE(usage(left, 1), QStringList({"Supervised", "2", "14", "77.8%"}));
        QCOMPARE(usage(left, 2), QStringList({"Unused: before the last turn", "1", "4", "22.2%"}));
        QCOMPARE(usage(right, 1), QStringList({"Supervised", "3", "18", "100.0%"}));
        QCOMPARE(named<QComboBox>(*m_window, "Comparison").count(), 2); // this tokenizer lacks ChatGLM2's tokens
        QVERIFY(!offers(right, "Use in the Project"));

        click(left, "Use in the Project");
        awaitIdle();
        QCOMPARE(document().corpus()->summary(0).supervisedTokens, 12);
        QVERIFY(!offers(left, "Use in the Project") && offers(right, "Use in the Project"));
        press(Qt::Key_Z);
        QCOMPARE(document().project().settings[setting::kSupervise], "all");

        QTest::keyClick(&named<QSpinBox>(*m_window, "Row"), Qt::Key_Up);
        QCOMPARE(m_window->selection().row(), 1);
        QVERIFY(awaitText(left, "each weighs 0.707").startsWith("2 of"));
    }

    void weightsAreCompared() {
        open();
        press(Qt::Key_9);
        pick(*m_window, "Comparison", "Token against square-root weights");
        awaitIdle();
        const auto& left = named<QWidget>(*m_window, "Left policy");
        const auto& right = named<QWidget>(*m_window, "Right policy");
        QCOMPARE(usage(left, 7), QStringList({"1 to 15", "1", "11.1%", "11.1%"}));
        QCOMPARE(usage(right, 7), QStringList({"1 to 15", "1", "11.1%", "26.1%"})); // √2 of √2 + √16

        pick(left, "Loss weighting", "Sample weights: 1/n");
        click(left, "Use in the Project");
        awaitIdle();
        QCOMPARE(usage(left, 7).last(), "50.0%");
        QCOMPARE(document().project().stages[0].settings[setting::kLossWeighting], "sample");
        QVERIFY(!document().project().settings.has(setting::kTemplate.key));

        pick(right, "Chat template", "llama3");
        QVERIFY(awaitText(right, "<|").contains("llama3"));
        QVERIFY(!offers(right, "Use in the Project"));
    }

    void chatGlm2HasItsOwnComparison() {
        const fs::path model = sharedData("tokenizers/chatglm2");
        if (!fs::exists(model)) QSKIP("ChatGLM2's tokenizer is not beside the checkout");
        m_tiny->project.settings.set(setting::kModel.key, model.string());
        open();
        press(Qt::Key_9);
        awaitIdle();
        const auto stops = [this](const QString& side) {
            return std::ranges::count(named<TokenView>(named<QWidget>(*m_window, side), "Tokens").text().ids, 2);
        };
        QCOMPARE(stops("Left policy"), 1);
        QCOMPARE(stops("Right policy"), 2);
    }

    void typedTextLeadsToItsTokensAndTheirMerges() {
        open();
        press(Qt::Key_0);
        auto& editor = named<QPlainTextEdit>(*m_window, "Text to tokenize");
        editor.insertPlainText("😀\u00a0好");
        QTest::keyClicks(&editor, " the is");
        awaitIdle();
        auto& view = named<TokenView>(*m_window, "Tokens");
        QCOMPARE(view.text().ids, tokenizer().encode("😀\u00a0好 the is"));
        QVERIFY(pointAt("好").endsWith("positions 6–8 · bytes e5 a5 bd"));
        QCOMPARE(editor.extraSelections().value(0).cursor.selectedText(), "好");
        click(*m_window, "Copy Ids");
        QCOMPARE(QGuiApplication::clipboard()->text().count(',') + 1, std::ssize(view.text().ids));

        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, placeOf(view, " the"));
        QCOMPARE(awaitText(*m_window, "starts as"), "“·the” starts as 4 tokens and ends as 1");
        for (int step = 0; step < 3; ++step) click(*m_window, "Next Merge");
        QVERIFY(awaitText(*m_window, "→").endsWith("→ “·the”"));
        QVERIFY(!offers(*m_window, "Next Merge"));
        QCOMPARE(lineOf(named<QTableView>(*m_window, "Merges"), 3)[2].toInt(), tokenizer().encode(" the").at(0));
    }

    void aFolderIsSearchedWithoutAProject() {
        QTimer::singleShot(0, this, [this] { chooseFile(*m_window, m_tiny->folder / "model"); });
        press(Qt::Key_T);
        auto& table = named<QTableView>(*m_window, "Vocabulary");
        const QAbstractItemModelTester tester(table.model());
        const auto search = [&](const QString& query) {
            fill(*m_window, "Search the vocabulary", query);
            awaitIdle();
            return lineOf(table, 0);
        };
        const QString id = QString::number(*tokenizer().find("Ġthe"));
        QCOMPARE(search(" the"), QStringList({id, "·the", "Ġthe", ""}));
        QCOMPARE(search(id)[1], "·the");
        QCOMPARE(search("<img>").last(), "special");
        QTest::keyClick(&table, Qt::Key_Home, Qt::ControlModifier);
        QTest::keyClick(&table, Qt::Key_Return);
        QCOMPARE(named<QPlainTextEdit>(*m_window, "Text to tokenize").toPlainText(), "<img>");
        search("no such token");
        awaitText(*m_window, "No token matches");
    }

    void addedTokensAreTriedSavedAndUsed() {
        open();
        press(Qt::Key_0);
        for (const auto& [text, kind] :
             {std::pair("<b>=x", "special"), {"dropped", "ordinary"}, {"--a b", "ordinary"}}) {
            pick(*m_window, "Kind of the new token", kind);
            fill(*m_window, "New token", text);
            click(*m_window, "Add");
        }
        named<QTableView>(*m_window, "New tokens").selectRow(0);
        click(*m_window, "Remove");
        QTest::keyClicks(&named<QPlainTextEdit>(*m_window, "Text to tokenize"), "--a b<b>=x");
        awaitIdle();
        const std::vector<TokenId> expected{tokenizer().size(), tokenizer().size() + 1};
        QCOMPARE(named<TokenView>(*m_window, "Tokens").text().ids, expected);

        click(*m_window, "Save…");
        click(*m_window, "Save");
        awaitText(*m_window, "2 of them new");
        QVERIFY(!offers(*m_window, "Save"));
        click(*m_window, "Use as the Project's Model");
        awaitIdle();
        QCOMPARE(document().corpus()->model().tokenizer.encode("--a b<b>=x"), expected);
        QCOMPARE(named<QTableView>(*m_window, "New tokens").model()->rowCount(), 0);
    }

    void aTemplateIsChosenCopiedAndEdited() {
        open();
        pick(*m_window, "Chat template", "chatml");
        awaitIdle();
        QVERIFY(shownText().contains("You are a helpful assistant."));
        const auto replace = [this](const QString& from, const QString& to) {
            auto& editor = await<QPlainTextEdit>(*m_window, from, [&from](const QPlainTextEdit& each) {
                return each.isEnabled() && each.toPlainText().contains(from);
            });
            editor.moveCursor(QTextCursor::Start);
            editor.find(from);
            QTest::keyClicks(&editor, to);
            click(*m_window, "Save and Use");
        };
        const auto awaitClosing = [this] {
            waitUntil(*m_window, "no dialog", [] { return QApplication::activeModalWidget() == nullptr; });
            awaitIdle();
        };
        click(*m_window, "Copy and Edit…");
        replace("\"stop\"", "\"halt\"");
        awaitText(*m_window, "Not saved");
        QVERIFY(!fs::exists(m_tiny->folder / "my-chatml.json"));
        fill(*m_window, "File", pathText(m_tiny->folder / "chat.jsonl"));
        replace("\"halt\"", "\"stop\"");
        awaitText(*m_window, "Choose another name");
        fill(*m_window, "File", pathText(m_tiny->folder / "mine.json"));
        replace("a helpful", "a terse");
        awaitClosing();
        QCOMPARE(document().project().settings[setting::kTemplate], (m_tiny->folder / "mine.json").string());
        QVERIFY(shownText().contains("You are a terse assistant."));

        click(*m_window, "Edit…");
        replace("a terse", "a kind");
        awaitClosing();
        QVERIFY(shownText().contains("You are a kind assistant."));
    }

    void anUnknownTemplateIsAskedFor() {
        writeFile(m_tiny->folder / "model/config.json", R"({"model_type": "qwen2"})");
        m_window->open(m_tiny->save());
        const auto& notice = *await<QLabel>(*m_window, "the question", [](const QLabel& label) {
                                  return label.text().startsWith("Which chat template");
                              }).parentWidget();
        pick(notice, "Chat template", "llama3"); // whose tokens it lacks
        awaitText(notice, "not loaded");
        pick(notice, "Chat template", "chatml");
        awaitIdle();
        QVERIFY(shownText().startsWith("<|im_start|>system"));
    }

private:
    [[nodiscard]] Tokenizer tokenizer() const { return Tokenizer::load(m_tiny->folder / "model"); }
    [[nodiscard]] QString status() const { return m_window->statusBar()->currentMessage(); }

    [[nodiscard]] static QStringList usage(const QWidget& side, int row) {
        return lineOf(named<QTableView>(side, "Use of the whole data"), row);
    }

    [[nodiscard]] QString shownText() const {
        const TokenText& text = named<TokenView>(*m_window, "Tokens").text();
        return toQString(text.tokenizer.decode(text.ids));
    }

    /// What the status bar says of the first token with that text.
    [[nodiscard]] QString pointAt(const QString& text) const {
        auto& view = named<TokenView>(*m_window, "Tokens");
        QTest::mouseMove(view.viewport(), {1, 1});
        waitUntil(*m_window, "no status", [this] { return status().isEmpty(); });
        QTest::mouseMove(view.viewport(), placeOf(view, text));
        waitUntil(*m_window, "a status", [this] { return !status().isEmpty(); });
        return status();
    }

    void press(Qt::Key key) const { QTest::keyClick(m_window.get(), key, Qt::ControlModifier); }

    /// Unlike settle(), also in a state that asks the user for something.
    void awaitIdle() const {
        waitUntil(*m_window, "the end of all work", [this] {
            return !document().loading().isRunning() && !document().verifying().isRunning() &&
                   std::ranges::none_of(m_window->findChildren<BackgroundJob*>(), &BackgroundJob::isRunning);
        });
    }

    void open() const {
        m_window->open(m_tiny->save());
        awaitIdle();
        QCOMPARE(document().state(), State::Ready);
    }
};

QTEST_MAIN(TestTokenPages)
#include "test_token_pages.moc"
