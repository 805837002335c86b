#include "engine/project/setting_list.h"
#include "tests/app/window_test.h"
#include "tests/support/checks.h"
#include "tests/support/driver.h"
#include "tests/support/tiny_data.h"
#include "widgets/edits/edit_request.h"
#include "widgets/plain_text.h"
#include "widgets/settings/settings_panel.h"
#include "widgets/tokens/token_view.h"

#include <QApplication>
#include <QPlainTextEdit>
#include <QTableView>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

namespace {

void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(QApplication::focusWidget(), key, modifiers);
}

void type(const QString& text) {
    for (const QChar letter : text) QTest::keyClick(QApplication::focusWidget(), letter.toLatin1());
}

std::string numberedRows(int count) {
    std::string rows;
    for (int row = 0; row < count; ++row) rows += chatRow({"Which colour?", "Colour " + std::to_string(row)});
    return rows;
}

} // namespace

class TestEditWindow : public QObject, WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void init() { startAfresh(); }

    void cleanup() { m_window.reset(); }

    void reviewByKeysIsUndoneInOneStackAlsoAfterReopening() {
        m_tiny->addDataset("a", numberedRows(6));
        open(m_tiny->save());
        type("kdn"); // faster than the corpus follows
        type("tchart");
        press(Qt::Key_Return);
        settle();
        press(Qt::Key_Down, Qt::ShiftModifier);
        type("d");
        QCOMPARE(verdicts(), "KD-DD-");
        QCOMPARE(m_window->selection().row(), 5);
        QCOMPARE(corpus().marks(3).tags, std::vector<std::string>{"chart"});
        QVERIFY(!m_window->isWindowModified());

        Project limited = document().project();
        limited.settings.set(setting::kMaxLength.key, 500);
        document().edit("limit", limited);
        type("k");
        for (int step = 0; step < 3; ++step) press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(verdicts(), "KD----");
        QVERIFY(!document().isModified());

        open(at("project.json"));
        press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(verdicts(), "KD-DD-");
        for (int step = 0; step < 4; ++step) press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(verdicts(), "------");
    }

    void aSelectionOutlastsAnEditAndAStrayKey() {
        m_tiny->addDataset("a", numberedRows(5));
        open(m_tiny->save());
        type("n");
        press(Qt::Key_Down, Qt::ShiftModifier);
        type("tchart");
        press(Qt::Key_Return);
        settle();
        type("4d");
        QCOMPARE(verdicts(), "-DD--");
    }

    void typingShowsTheTokensAndBecomesAnEdit() {
        m_tiny->addDataset("a", chatRow({"One?", "Left", "Two?", "Right\r\n"}) + numberedRows(1));
        open(m_tiny->save());
        const Sample before = corpus().sample(0);
        type("e");
        QTRY_VERIFY(named<QPlainTextEdit>(*m_window, "Text of the turn").hasFocus());
        type("zzz");
        awaitText(*m_window, "(+3) tokens");
        const std::vector<TokenId> shown = named<TokenView>(*m_window, "Tokens after the edit").text().ids;
        QVERIFY(!corpus().isEdited(0));
        press(Qt::Key_Return, Qt::ControlModifier);
        QCOMPARE(corpus().sample(0).turns.at(3).text, "Right\r\nzzz");
        QCOMPARE(corpus().sample(0).tokens.ids, shown);

        type("e"); // the list has the keyboard again
        QTRY_VERIFY(named<QPlainTextEdit>(*m_window, "Text of the turn").hasFocus());
        type("never");
        press(Qt::Key_Escape);
        QCOMPARE(corpus().sample(0).tokens.ids, shown);

        press(Qt::Key_E, Qt::ControlModifier);
        press(Qt::Key_Up);
        press(Qt::Key_Up);
        press(Qt::Key_Space);
        QVERIFY(corpus().sample(0).turns.at(1).isSwitchedOff);
        press(Qt::Key_Return);
        type("most");
        m_window->selection().setRow(1);
        QCOMPARE(corpus().sample(0).turns.at(1).text, "Leftmost");
        QVERIFY(!corpus().isEdited(1));
        for (int step = 0; step < 3; ++step) document().undoStack().undo();
        QVERIFY(corpus().sample(0).tokens.origins == before.tokens.origins);
    }

    void replacingInManyRowsIsPreviewedAndOneStep() {
        m_tiny->addDataset("a", numberedRows(2500));
        open(m_tiny->save());
        type("r");
        click(*m_window, "Regular expression");
        fill(*m_window, "Find", "(");
        awaitText(*m_window, "the regular expression is wrong");
        QVERIFY(!offers(*m_window, "Replace"));
        fill(*m_window, "Find", "Colour (\\d*[1-9])$");
        fill(*m_window, "Replace with", "No. $1");
        awaitText(*m_window, "2,250 matches in 2,250 rows");
        QCOMPARE(named<QTableView>(*m_window, "Preview of the replacement").model()->index(0, 2).data(), "No. 1");
        QTest::keyClick(&named<QLineEdit>(*m_window, "Find"), Qt::Key_Return);
        QCOMPARE(corpus().sample(2499).turns.at(1).text, "No. 2499");
        QCOMPARE(document().undoStack().count(), 1);
    }

    void aFindingsRowsAreMendedOrDropped() {
        m_tiny->addDataset("a", chatRow({"A?", "a<|im_end|>"}) + chatRow({"B?", "b<|im_end|>"}) + "broken\n" +
                                    numberedRows(1));
        open(m_tiny->save());
        press(Qt::Key_2, Qt::ControlModifier);
        click(*m_window, "Remove the control strings (2 rows)");
        QCOMPARE(corpus().sample(1).turns.at(1).text, "b");
        m_window->selection().setRow(2);
        click(*m_window, "Drop all with malformed-row (1 row)");
        awaitText(*m_window, "No row has a problem after the edits.");
        QCOMPARE(verdicts(), "--D-");
    }

    void editsOfABareDatasetSurviveAndGoWithSaveAs() {
        const fs::path rows = put(at("data/rows.jsonl"), numberedRows(3));
        open(rows);
        type("d");
        fs::rename(rows, at("data/renamed.jsonl"));
        open(at("data/renamed.jsonl"));
        QCOMPARE(verdicts(), "D--");
        QCOMPARE(std::distance(fs::directory_iterator(at("data")), {}), 1);
        document().save(at("mine.json"));
        type("nd");
        open(at("mine.json"));
        QCOMPARE(verdicts(), "DD-");

        put(at("data/renamed.jsonl"), numberedRows(3).substr(numberedRows(1).size()));
        press(Qt::Key_F5);
        QCOMPARE(verdicts(), "D-");
        click(*m_window, "Orphaned Edits (1)…");
        QCOMPARE(named<QTableView>(*m_window, "Orphaned edits").model()->index(0, 3).data(),
                 "the row was changed or removed");
        click(*m_window, "Dismiss All");
        QVERIFY(corpus().orphans().empty());
    }

    void anAddedDatasetBringsItsEditsOnce() {
        const fs::path added = put(at("data/a.jsonl"), numberedRows(3));
        open(added);
        type("nd");
        m_tiny->addDataset("a", numberedRows(3)); // the same name and rows
        const fs::path project = m_tiny->save();
        for (int time = 0; time < 2; ++time) { // the first is not saved
            open(project);
            QCOMPARE(verdicts(), "---");
            m_window->findChild<SettingsPanel*>()->addDatasets({added});
            QTRY_COMPARE_WITH_TIMEOUT(verdicts(), "----D-", kPatienceMs);
            QCOMPARE(document().project().edits->entries.size(), 1);
        }
    }

    void typingReachesNoOtherRowAndOutlastsTheWindow() {
        m_tiny->addDataset("a", numberedRows(2));
        open(m_tiny->save());
        type("e");
        auto& editor = named<QPlainTextEdit>(*m_window, "Text of the turn");
        QTRY_VERIFY(editor.hasFocus());
        m_window->selection().setRow(1);
        type("x"); // before that row is on show
        QVERIFY(!corpus().isEdited(0));

        type("y");
        QWidget other;
        other.show();
        other.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&other));
        m_window->close();
        QCOMPARE(Corpus::open(openProject(at("project.json")), MediaCheck::Cached, {})->sample(1).turns.at(1).text,
                 "Colour 1y");
    }

    void twoWindowsSeeEachOthersEdits() {
        m_tiny->addDataset("a", numberedRows(3));
        open(m_tiny->save());
        const auto first = std::move(m_window);
        open(at("project.json"));
        type("nd");
        first->document().save(at("project.json")); // knowing of no edit
        Q_EMIT first->selection().editRequested({first->document().corpus(), {2}, change::Review{Verdict::Kept}});
        QTRY_COMPARE_WITH_TIMEOUT(verdicts(), "-DK", kPatienceMs);
    }

private:
    [[nodiscard]] const Corpus& corpus() const {
        settle();
        return *document().corpus();
    }

    [[nodiscard]] QString verdicts() const {
        const Corpus& settled = corpus();
        QString letters;
        for (std::int64_t row = 0; row < settled.rowCount(); ++row)
            letters += QString("-KD").at(static_cast<int>(settled.marks(row).verdict));
        return letters;
    }

    /// In a new window, without closing the old one in good order.
    void open(const fs::path& data) {
        showWindow();
        document().setModel(at("model"));
        m_window->open(data);
        settle();
        QTest::keyClick(m_window.get(), Qt::Key_1, Qt::ControlModifier);
    }
};

QTEST_MAIN(TestEditWindow)
#include "test_edit_window.moc"
