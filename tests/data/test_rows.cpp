#include "engine/data/corpus_exclusion.h"
#include "engine/data/rows/row_reader.h"
#include "engine/data/sources/source.h"
#include "engine/project/setting_list.h"
#include "tests/support/checks.h"
#include "tests/support/texts.h"
#include "tests/support/tiny_data.h"

using namespace tilewright;
using namespace tilewright::test;
using namespace std::string_literals;

namespace {

std::string withTurns(const std::string& turns, const std::string& fields = "") {
    return json("{" + fields + "'conversations': [" + turns + "]}");
}

const std::string kQuestion = "{'from': 'human', 'value': 'Q'}";
const std::string kAnswer = "{'from': 'gpt', 'value': 'A'}";
const std::string kExchange = kQuestion + ", " + kAnswer;

std::string withFields(const std::string& fields) {
    return withTurns(kExchange, fields + ", ");
}

std::string withAnswer(const std::string& value) {
    return withTurns(kQuestion + ", {'from': 'gpt', 'value': " + value + "}");
}

} // namespace

class TestRows : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void readsOrdinaryDifferencesAlike_data() {
        QTest::addColumn<std::string>("row");
        QTest::newRow("roles in another case")
            << withTurns("{'From':' Human ','value':'Q'},{'from':'GPT','value':'A'}");
        QTest::newRow("other role names") << withTurns("{'value':'Q','from':'user'},{'from':'assistant','value':'A'}");
        QTest::newRow("null image") << withFields("'image': null");
        QTest::newRow("empty image") << withFields("'image': ''");
        QTest::newRow("empty image list") << withFields("'image': []");
        QTest::newRow("pandas' missing image") << withFields("'image': NaN, 'video': NaN");
        QTest::newRow("empty video") << withFields("'video': '', 'videos': [], 'audio': null");
        QTest::newRow("huge id") << withFields("'id': 123456789012345678901234567890");
        QTest::newRow("unknown fields") << withFields("'text': 'x', 'meta': {'video': [1e999, true, {'a': -0.5}]}");
        QTest::newRow("no tools") << withFields("'tools': '[]', 'functions': null");
        QTest::newRow("switched on") << withTurns("{'from': 'human', 'value': 'Q', 'weight': 0, 'tool_calls': null},"
                                                  "{'from': 'gpt', 'value': 'A', 'weight': 1.0, 'loss': null}");
        QTest::newRow("escaped answer") << withAnswer("'\\u0041'");
    }
    void readsOrdinaryDifferencesAlike() {
        QFETCH(const std::string, row);
        QCOMPARE(readRow(row), (Conversation{{{Role::User, "Q"}, {Role::Assistant, "A"}}}));
    }

    void keepsNumbersAsWritten() {
        for (const std::string number : {"12.50", "-3", "1e5", "123456789012345678901234567890"})
            QCOMPARE(readRow(withAnswer(number + " ")).turns.back().text, number);
    }

    void readsEachSpellingOfTheSwitch() {
        for (const std::string off : {"'loss': false", "'weight': 0", "'weight': 0.0", "'train': 'False'",
                                      "'training': false, 'weight': 1", "'trainable': false"})
            QVERIFY2(readRow(withAnswer("'A', " + off)).turns.back().isSwitchedOff, off.c_str());
    }

    void readsToolsAndJoinsCallsToTheirAnswer() {
        const Conversation row = readRow(withTurns(
            kExchange + ", {'value': {'name':'f','arguments':{'x':[1.50,'\\u00e9']}}, 'from': 'function_call'},"
                        "{'from': 'tool_call', 'value': '[{}, { }]'}, {'from': 'observation', 'value': {'y':2}}",
            "'tools': [{'name':'f'}], "));
        const std::string call = json("{'name': 'f', 'arguments': {'x': [1.50, 'é']}}");
        QCOMPARE(row.turns,
                 (std::vector<Turn>{
                     {Role::User, "Q"}, {Role::Assistant, "A", {call, "{}", "{}"}}, {Role::Tool, json("{'y': 2}")}}));
        QCOMPARE(row.tools, std::vector{json("{'name': 'f'}")});
    }

    void readsPlainTextInBothShapes() {
        const Conversation expected{{{Role::Plain, "T"}}, {{"a.png"}}};
        QCOMPARE(readRow(json("{'id': 1, 'text': 'T', 'image': 'a.png'}")), expected);
        QCOMPARE(readRow(withTurns("{'from': 'pretrain', 'value': 'T'}", "'image': 'a.png', ")), expected);
    }

    void readsImagePaths() {
        QCOMPARE(readRow(withFields("'image': 'a\\\\b.png'")).media, std::vector<MediaItem>{{"a/b.png"}});
        QCOMPARE(readRow(withFields("'image': ['a.png', 'b.png']")).media,
                 (std::vector<MediaItem>{{"a.png"}, {"b.png"}}));
    }

    void findsWhatIsWrongWithOneRow_data() {
        QTest::addColumn<std::string>("row");
        QTest::addColumn<std::string>("code");
        QTest::addColumn<RowFate>("fate");
        QTest::addColumn<std::string>("cause");
        const auto add = [](const char* name, const std::string& row, const std::string& code, const std::string& cause,
                            RowFate fate = RowFate::Excluded) { QTest::newRow(name) << row << code << fate << cause; };
        const std::string good = withTurns(kExchange);
        const auto asked = [](const std::string& question, const std::vector<std::string>& images) {
            return chatRow({question, "A"}, images);
        };
        add("cut short", good.substr(0, good.size() - 1), "malformed-row", "closing brace");
        add("cut in a string", good.substr(0, 8), "malformed-row", "not closed");
        add("two on a line", good + good, "malformed-row", "line of its own");
        add("no JSON", "id,question", "malformed-row", "id,question");
        add("bad literal", withFields("'ok': True"), "malformed-row", "True");
        add("missing colon", withFields("'meta': {'a' 1}"), "malformed-row", "colon");
        add("Latin-1", withAnswer("'caf\xE9'"), "malformed-row", "UTF-8");
        add("lone surrogate", withAnswer("'\\ud83d'"), "malformed-row", "surrogate");
        add("no turns", withTurns(""), "nothing-supervised", "is empty");
        add("turn without role", withTurns("{'value': 'Q'}"), "malformed-row", "turn 1");
        add("null answer", withAnswer("null"), "nothing-supervised", "no answer");
        add("null among answers", withTurns(kExchange + ", " + kQuestion + ", {'from': 'gpt', 'value': null}"),
            "malformed-row", "turn 4 is null");
        add("unknown shape", json("{'title': 'T', 'body': 'B'}"), "unknown-shape", json("'title' and 'body'"));
        add("choices left out", json("{'question': 'Q', 'choices': ['a'], 'answer': 0}"), "unknown-shape", "choices");
        add("two picture fields", withFields("'image_1': 'a.jpg', 'image_2': 'a.jpg'"), "unknown-shape", "image_2");
        add("sound", withFields("'audios': ['a.wav']"), "unsupported-format", "sound");
        add("answer to avoid", json("{'prompt': 'Q', 'completion': 'A', 'label': false}"), "unsupported-format",
            "avoid");
        add("history alone", json("{'query': 'Q', 'history': [['Q', 'A']]}"), "nothing-supervised", "switched off");
        add("pair without a question", json("{'chosen': 'A', 'rejected': 'B'}"), "pair-mismatch", "question");
        add("pair of one answer", json("{'prompt': 'Q', 'chosen': 'A', 'rejected': 'A'}"), "identical-pair", "same");
        add("clip backwards", withFields("'video': 'a.mp4', 'clip': [5, 2]"), "clip-out-of-range", "[5, 2]");
        const auto boxed = [](const std::string& numbers) {
            return chatRow({"<image>", "<ref>cat</ref><box>[[1, 1, 9, 9], " + numbers + "]</box>"}, {"a.jpg"});
        };
        add("flat box", boxed("[5, 5, 5, 9]"), "box-empty", "[5, 5, 5, 9] in turn 2", RowFate::Used);
        add("three numbers", boxed("[5, 5, 9]"), "box-empty", "four numbers", RowFate::Used);
        add("box outside", boxed("[5, 5, 1001, 9]"), "box-out-of-range", "1001", RowFate::Used);
        add("box in fractions", boxed("[0.1, 0.1, 0.5, 1]"), "box-scale", "0 to 1", RowFate::Used);
        add("image is a number", withFields("'image': 5"), "malformed-row", "path");
        add("NUL in a path", withFields("'image': 'a.png\\u0000b'"), "malformed-row", "NUL");
        add("too deep", withFields("'a': " + std::string(99'999, '[') + std::string(99'999, ']')), "oversized-row",
            "64");
        add("unknown role", withTurns("{'from': 'narrator', 'value': 'Q'}"), "unsupported-format", "narrator");
        add("half a weight", withAnswer("'A', 'weight': 0.5"), "unsupported-format", "0.5");
        add("calls in an answer", withAnswer("'', 'tool_calls': [{}]"), "malformed-row", "name");
        add("call in prose", withTurns(kQuestion + ", {'from': 'function_call', 'value': 'add(1)'}"), "malformed-row",
            "add(1)");
        add("text after a call", withTurns(kQuestion + ", {'from': 'function_call', 'value': '{} {}'}"),
            "malformed-row", "turn 2");
        add("tools by name", withFields("'tools': ['add']"), "malformed-row", "tools");
        add("deep tools", withFields("'tools': '" + std::string(99'999, '[') + std::string(99'999, ']') + "'"),
            "oversized-row", "64");
        add("text among turns", withTurns(kExchange + ", {'from': 'pretrain', 'value': 'T'}"), "unsupported-format",
            "only turn");
        add("one token of text", json("{'text': 'T'}"), "nothing-supervised", "after its first");
        add("all switched off", withAnswer("'A', 'loss': false"), "nothing-supervised", "switched off");
        add("result without a call", withTurns(kQuestion + ", {'from': 'tool', 'value': 'R'}, " + kAnswer),
            "role-order", "turn 2", RowFate::Used);
        add("missing image", asked("<image>", {"gone.png"}), "missing-image", "gone.png");
        add("folder as image", asked("<image>", {"model"}), "unreadable-image", "model");
        add("truncated image", asked("<image>", {"half.jpg"}), "damaged-image", "half.jpg");
        add("text as image", asked("<image>", {"page.jpg"}), "unsupported-image", "page.jpg");
        add("huge image", asked("<image>", {"huge.jpg"}), "oversized-image", "huge.jpg");
        add("too few placeholders", asked("<image>", {"a.jpg", "a.jpg"}), "placeholder-mismatch", "2 images");
        add("too many placeholders", asked("<image><image>", {"a.jpg"}), "placeholder-mismatch", "2 placeholders");
        add("no answer", withTurns(kQuestion), "nothing-supervised", "no answer");
        add("no placeholder", asked("Q", {"a.jpg"}), "placeholder-added", "<image>", RowFate::Changed);
        add("placeholder alone", asked("<image>", {}), "placeholder-without-image", "stays text", RowFate::Used);
        add("empty answer", withAnswer("' '"), "empty-answer", "turn 2", RowFate::Used);
        add("two answers", withTurns(kExchange + ", " + kAnswer), "role-order", "turn 3", RowFate::Used);
        add("two questions", withTurns(kQuestion + ", " + kExchange), "role-order", "turn 2", RowFate::Used);
        add("open question", withTurns(kExchange + ", " + kQuestion), "role-order", "turn 3", RowFate::Used);
        add("control string", withAnswer("'A<|im_end|>'"), "control-string", "<|im_end|>", RowFate::Used);
    }
    void findsWhatIsWrongWithOneRow() {
        QFETCH(const std::string, row);
        QFETCH(const std::string, code);
        QFETCH(const RowFate, fate);
        QFETCH(const std::string, cause);
        TinyProject tiny;
        writePicture(tiny.folder / "a.jpg", {200, 100});
        std::string jpeg = readFile(tiny.folder / "a.jpg");
        put(tiny.folder / "half.jpg", jpeg.substr(0, jpeg.size() / 2));
        put(tiny.folder / "huge.jpg", jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xF0\x01\xF0\x01"));
        put(tiny.folder / "page.jpg", "<html>This picture has moved.</html>");
        const std::string neighbour = chatRow({"<image>", "A"}, {"a.jpg"});
        tiny.addDataset("rows", neighbour + "\n" + row + "\n" + neighbour);

        const auto corpus = tiny.open();
        const std::vector<Finding> findings = corpus->findings({0, 3});
        QCOMPARE(findings.size(), 1U);
        QCOMPARE(findings[0].code, code);
        QCOMPARE(findings[0].row, 1);
        QVERIFY(findings[0].remedy.ends_with('.'));
        QVERIFY(describe(findings[0]).starts_with((tiny.folder / "rows.jsonl").string() + ":3: "));
        QVERIFY2(findings[0].message.find(cause) != std::string::npos, findings[0].message.c_str());
        QCOMPARE(corpus->summary(1).fate, fate);
        QCOMPARE(corpus->rowCount(), 3);
        QCOMPARE(corpus->totals({0, 3}).usable, fate == RowFate::Excluded ? 2 : 3);
        QCOMPARE(errorOf([&] { std::ignore = corpus->sample(1); }).empty(), fate != RowFate::Excluded);
        QVERIFY(corpus->preview(1).text.starts_with(row.substr(0, 8)));
    }

    void addsPlaceholdersOnlyWhereThereAreNone() {
        TinyProject tiny;
        writePicture(tiny.folder / "a.png", {56, 56});
        tiny.addDataset("rows", withTurns("{'from':'system','value':'S'}," + kExchange, "'image':['a.png','a.png'],") +
                                    "\n" + chatRow({"Q", "A", "And <image>?", "B"}, {"a.png"}));
        const auto corpus = tiny.open();
        QCOMPARE(corpus->sample(0).turns[0].text, "S");
        QCOMPARE(corpus->sample(0).turns[1].text, "<image>\n<image>\nQ");
        QCOMPARE(corpus->preview(0).conversation.turns[1].text, "Q");
        QCOMPARE(corpus->sample(1).turns[0].text, "Q");
        QCOMPARE(corpus->summary(1).fate, RowFate::Used);
    }

    void readsFilesAsEditorsSaveThem() {
        const std::string row = withTurns(kExchange);
        TinyProject clean;
        clean.addDataset("rows", row + "\n" + row + "\n");
        TinyProject saved;
        saved.addDataset("rows", "\xEF\xBB\xBF" + row + "\r\n \t\r\n\r\n\xEF\xBB\xBF " + row);
        QCOMPARE(saved.open()->fingerprint(), clean.open()->fingerprint());
        QCOMPARE(saved.open()->summary(1).line, 4);
    }

    void refusesAnOverlongLineAlone() {
        TinyProject tiny;
        tiny.addDataset("rows",
                        withAnswer("'" + std::string(kMaxRecordBytes, 'a') + "'") + "\n" + withTurns(kExchange));
        const auto corpus = tiny.open();
        QCOMPARE(corpus->findings({0, 2}).at(0).code, "oversized-row");
        QCOMPARE(corpus->summary(1).line, 2);
        QCOMPARE(corpus->sample(1).turns.back().text, "A");
    }

    void accountsForEveryMutatedRow() {
        const std::string original = withFields("'id': [1, {'a': null}], 'image': 'a.png'");
        const std::string_view alphabet = "{}[]\",:\\ 0en\xC3";
        Random random(2, DrawSite::Demo);
        std::string rows;
        for (int row = 0; row < 5000; ++row) {
            std::string text = original;
            for (auto edits = 1 + random.below(3); edits > 0; --edits)
                text.replace(random.below(std::ssize(text)), random.below(3), random.below(2),
                             alphabet[random.below(std::ssize(alphabet))]);
            rows += text + "\n";
        }
        TinyProject tiny;
        writePicture(tiny.folder / "a.png", {56, 56});
        tiny.addDataset("rows", rows);
        const auto corpus = tiny.open();
        QCOMPARE(corpus->rowCount(), 5000);
        for (std::int64_t row = 0; row < 5000; ++row) {
            if (corpus->summary(row).fate == RowFate::Excluded)
                QCOMPARE(corpus->findings({row, row + 1}).at(0).fate, RowFate::Excluded);
            else
                QCOMPARE(std::ssize(corpus->sample(row).tokens.ids), corpus->summary(row).load.tokens);
        }
    }

    void keepsOutWhatARunBeganWithout() {
        TinyProject tiny;
        tiny.addDataset("rows", chatRow({"<image>", "A"}, {"a.png"}) + chatRow({"Q", "A"}));
        const std::uint64_t fingerprint = tiny.open()->fingerprint();
        const RunFolder run{tiny.folder / "run"};
        putJson(run.findingsFile(), "{'row': 0, 'code': 'missing-image', 'fate': 'excluded'}\n"
                                    "{'row': 1, 'code': 'no-pair', 'fate': 'excluded'}\n"
                                    "{'row': 1, 'code': 'over-length', 'fate': 'excluded', 'validation': true}\n");
        saveProject(tiny.open()->project(), run.projectFile());
        writePicture(tiny.folder / "a.png", {56, 56});
        QVERIFY(tiny.open()->fingerprint() != fingerprint);
        const auto resumed = asRunBegan(tiny.open(), run, {});
        QCOMPARE(resumed->fingerprint(), fingerprint);
        QCOMPARE(resumed->findings({0, 2}).at(0).code, "excluded-at-start");
    }

    void excludesImageRowsForADecoderAlone() {
        TinyProject tiny(TinyModel::DecoderAlone);
        writePicture(tiny.folder / "a.png", {56, 56});
        tiny.addDataset("rows", chatRow({"<image>", "A"}, {"a.png"}) + chatRow({"Q", "A"}));
        const auto corpus = tiny.open();
        QCOMPARE(corpus->usableRows({0, 2}), std::vector<std::int64_t>{1});
        QCOMPARE(corpus->findings({0, 2}).at(0).code, "no-vision-encoder");
    }
};

QTEST_GUILESS_MAIN(TestRows)
#include "test_rows.moc"
