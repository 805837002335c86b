#include "engine/base/random.h"
#include "engine/data/rows/box_check.h"
#include "engine/data/rows/boxes.h"
#include "engine/data/rows/placeholder_check.h"
#include "engine/data/rows/row_fields.h"
#include "engine/data/rows/row_reader.h"
#include "engine/project/settings.h"
#include "tests/support/checks.h"
#include "tests/support/texts.h"

using namespace tilewright;
using namespace tilewright::test;

namespace {

using Mapping = std::vector<std::pair<std::string, std::string>>;

RowFormat formatOf(const Mapping& mapping) {
    Settings settings;
    for (const auto& [key, value] : mapping) settings.set(key, value);
    return RowFormat(settings);
}

/// Such as "U:question|A:answer / U:question|A:worse @a.png".
std::string outline(const Conversation& conversation) {
    const auto sideOf = [](const std::vector<Turn>& turns) {
        std::string side;
        for (const Turn& turn : turns) {
            side += std::string(side.empty() ? "" : "|") + "SUATP"[static_cast<int>(turn.role)];
            side += (turn.isSwitchedOff ? "-" : ":") + turn.text;
            for (const std::string& call : turn.calls) side += "+" + call;
        }
        return side;
    };
    std::string text = sideOf(conversation.turns);
    if (!conversation.rejected.empty()) text += " / " + sideOf(conversation.rejected);
    for (const MediaItem& item : conversation.media)
        text += (item.facts.kind == MediaKind::Image ? " @" : " #") + item.location;
    return text;
}

struct Example {
    const char* name;
    std::string row;
    std::string outline;
    Mapping mapping;
};

const std::string kUser = "{'role': 'user', 'content': 'Q'}";
const std::string kBetter = "{'role': 'assistant', 'content': 'A'}";
const std::string kWorse = "{'role': 'assistant', 'content': 'B'}";
const std::string kPair = "U:Q|A:A / U:Q|A:B";

std::string asking(const std::string& content, const std::string& fields = "") {
    return "{" + fields + "'messages': [{'role': 'User', 'content': " + content + "}, " + kBetter + "]}";
}

std::string answering(const std::string& content) {
    return "{'messages': [" + kUser + ", {'role': 'assistant', 'content': " + content + "}]}";
}

const std::vector<Example> kExamples{
    {"bare list", "[" + kUser + ", " + kBetter + "]", "U:Q|A:A"},
    {"turns in columns", "{'conversations': {'from': ['human', 'gpt'], 'value': ['Q', 'A']}}", "U:Q|A:A"},
    {"system beside the turns", asking("'Q'", "'system': 'S', "), "S:S|U:Q|A:A"},
    {"parts", asking("[{'type': 'image_url', 'image_url': {'url': 'a.png'}}, {'type': 'text', 'text': 'Q'}]"),
     "U:<image>\nQ|A:A @a.png"},
    {"parts with a column",
     asking("[{'type': 'image', 'text': null}, {'type': 'text', 'text': 'Q'}]",
            "'images': [{'bytes': 'AAAA', 'path': 'a.png'}], "),
     "U:<image>\nQ|A:A @data:application/octet-stream;base64,AAAA"},
    {"parts without types", asking("[{'video': ['1.jpg', '2.jpg']}, {'image': 'file:///a.png'}, {'text': 'Q'}]"),
     "U:<video>\n<image>\nQ|A:A #1.jpg\n2.jpg @/a.png"},
    {"XTuner's placeholder",
     asking("[{'type': 'image_url', 'image_url': 'a.png'}, {'type': 'text', 'text': 'Q<IMG_CONTEXT>'}]"),
     "U:Q<image>|A:A @a.png"},
    {"media by placeholder", asking("'<image><video><image>'", "'videos': ['v.mp4'], 'images': ['a.png', 'b.png'], "),
     "U:<image><video><image>|A:A @a.png #v.mp4 @b.png"},
    {"lists of frames", asking("'<video><video>'", "'videos': [['1.png'], 'v.gif'], "),
     "U:<video><video>|A:A #1.png #v.gif"},
    {"picture under another name", asking("'Q'", "'image_path': 'd\\\\a.JPG', "), "U:Q|A:A @d/a.JPG"},
    {"picture for a placeholder", asking("'<image>'", "'scan': 'a.pdf', "), "U:<image>|A:A @a.pdf"},
    {"a text's source", "{'text': 'T', 'file_name': 'a.pdf'}", "P:T"},
    {"calls", answering("null, 'tool_calls': [{'id': 'c', 'function': {'name': 'f', 'arguments': '{\\'x\\':1.50}'}}]"),
     "U:Q|A:+{'name': 'f', 'arguments': {'x': 1.50}}"},
    {"reasoning", answering("'A', 'reasoning_content': 'R', 'loss_weight': 0.0"), "U:Q|A-<think>\nR\n</think>\n\nA"},
    {"answer in parts", answering("[{'type': 'text', 'value': 'A'}]"), "U:Q|A:A"},
    {"JSON answer", answering("{'z': 12.50,'a':{'y':'\\u00e9\\n','b':[true,null]}}"),
     "U:Q|A:{'a': {'b': [true, null], 'y': 'é\\n'}, 'z': 12.50}"},
    {"regions are no parts", answering("[{'type': 'text', 'text': 'T', 'box': 1}]"),
     "U:Q|A:[{'box': 1, 'text': 'T', 'type': 'text'}]"},
    {"chosen key order",
     answering("{'b': 1, 'a': 2, 'why': 3}"),
     "U:Q|A:{'why': 3, 'a': 2, 'b': 1}",
     {{"key_order", "why"}}},
    {"Alpaca", "{'instruction': 'Q', 'input': 'I', 'output': 3.30, 'history': [['q', 'a']], 'system': 'S'}",
     "S:S|U:q|A:a|U:Q\nI|A:3.30"},
    {"cells",
     "{'': '0', 'system': '', 'query': 'Q', 'response': '[1]', 'history': '[(`it\\\\`s`, \\'\\\\xe9\\')]', 'images': "
     "''}",
     "U:it`s|A:é|U:Q|A:[1]"},
    {"NumPy's list", "{'query': 'Q', 'response': 'A', 'images': '[`a.png`\\n `b.png`]'}",
     "U:<image>\n<image>\nQ|A:A @a.png @b.png"},
    {"image tags", "{'query': '<img>https://a.invalid/1</img>Q <img>x</img>', 'response': 'A'}",
     "U:<image>Q <img>x</img>|A:A @https://a.invalid/1"},
    {"response alone", "{'response': 'T'}", "P:T"},
    {"Firefly", "{'system': 'S', 'conversation': [{'human': 'Q', 'assistant': 'A'}]}", "S:S|U:Q|A:A"},
    {"caption", "{'file_name': 'a.png', 'text': 'T'}", "U:<image>\n|A:T @a.png"},
    {"label", "{'image': {'path': 'a.png'}, 'label': false}", "U:<image>\n|A:false @a.png"},
    {"text beside a question", "{'text': 'T', 'question': 'Q', 'answer': 'A'}", "P:T"},
    {"open question", "{'image': 'a.png', 'question': 'Q', 'answer': null}", "U:<image>\nQ @a.png"},
    {"pair of texts", "{'prompt': 'Q', 'chosen': 'A', 'rejected': 'B'}", kPair},
    {"pair of messages", "{'conversations': [" + kUser + "], 'chosen': " + kBetter + ", 'rejected': " + kWorse + "}",
     kPair},
    {"pair of endings", "{'prompt': [" + kUser + "], 'chosen': [" + kBetter + "], 'rejected': [" + kWorse + "]}",
     kPair},
    {"pair of conversations",
     "{'prompt': 'P', 'chosen': [" + kUser + ", " + kBetter + "], 'rejected': [" + kUser + ", " + kWorse + "]}", kPair},
    {"pair of transcripts",
     R"({'chosen': '\n\nHuman: Q\n\nR\n\nAssistant: A', 'rejected': 'Human: Q\n\nR\n\nAssistant: B'})",
     "U:Q\n\nR|A:A / U:Q\n\nR|A:B"},
    {"objects",
     "{'query': '<ref-object>?', 'response': '<bbox><bbox>', 'images': ['a.png'], 'objects': {'ref': ['cat'], "
     "'bbox': [[0, 0.25, 0.5, 1], [0.1, 0.2]], 'bbox_type': 'norm1'}}",
     "U:<image>\n<ref>cat</ref>?|A:<box>[[0, 250, 500, 1000]]</box><box>[[100, 200]]</box> @a.png"},
    {"rejected response", asking("'Q'", "'rejected_response': 'B', "), kPair},
    {"a reviewer's verdict", asking("'Q'", "'rejected': false, "), "U:Q|A:A"},
    {"MPO", "{'image': 'a.png', 'question': 'Q', 'answer': 'x', 'chosen': 'A', 'rejected': 'B'}",
     "U:<image>\nQ|A:A / U:<image>\nQ|A:B @a.png"},
    {"named columns",
     "{'input': 'Q', 'text': 'A', 'output': 'x'}",
     "U:Q|A:A",
     {{"row_columns", "prompt=input, response=text"}}},
    {"named text", "{'content': 'T'}", "P:T", {{"row_columns", "prompt=content"}}},
    {"named tags",
     "{'log': [{'who': 'model', 'says': 'Q'}, {'who': 'me', 'says': 'A'}]}",
     "U:Q|A:A",
     {{"row_columns", "messages=log"},
      {"row_tags", "role_tag=who, content_tag=says, user_tag=model, assistant_tag=me"}}},
    {"mapped",
     "{'id': 7, 'a.b': 'Q', 'meta': '{\\'c\\': [\\'x\\', \\'y\\']}', 'sum': 12.50, 'history': 'none'}",
     "S:S|U:<image>\n{Q} y|A:12.50 @scans/7.png",
     {{"map_question", "{{{a.b}}} {meta.c.1}{hint?}"},
      {"map_answer", "{sum}"},
      {"map_system", "S"},
      {"map_images", "scans/{id}.png"}}},
    {"mapped object",
     "{'photo': 'a', 'total': 1.0, 'items': [{'name': 'n', 'id': 1}]}",
     "U:<image>\nQ|A:{'items': [{'name': 'n'}], 'total': 1.0} @a",
     {{"map_question", "Q"}, {"map_answer", "{total, items.name}"}, {"map_images", "photo"}}},
    {"mapped prompt", "{'image': 'a.png', 'text': 'T'}", "U:<image>\nQ|A:T @a.png", {{"map_question", "Q"}}},
    {"mapped text", "{'a': 'T', 'b': 'U'}", "P:T U", {{"map_answer", "{a} {b}"}}},
    {"mapped pair",
     "{'q': 'Q', 'a': 'A', 'b': 'B'}",
     kPair,
     {{"map_question", "{q}"}, {"map_answer", "{a}"}, {"map_rejected", "{b}"}}},
    {"mapped list",
     "{'on': 'x', 'qa': [{'s': 'S', 'q': 'Q', 'a': 'A'}, {'q': 'R', 'a': 'B'}]}",
     "S:S|U:xQ|A:A|U:xR|A:B",
     {{"map_each", "qa"}, {"map_question", "{on}{q}"}, {"map_answer", "{qa.a}"}, {"map_system", "{s}"}}},
};

} // namespace

class TestFormats : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void reads_data() {
        QTest::addColumn<int>("index");
        for (int index = 0; const Example& example : kExamples) QTest::newRow(example.name) << index++;
    }
    void reads() {
        QFETCH(const int, index);
        const Example& example = kExamples[index];
        std::vector<Problem> notes;
        const Conversation conversation = readRow(json(example.row), formatOf(example.mapping), &notes);
        QCOMPARE(outline(conversation).c_str(), json(example.outline).c_str());
        QVERIFY(notes.empty());
    }

    void readsStatedFacts() {
        const auto factsOf = [](const std::string& fields) {
            return readRow(json(asking("'Q'", fields))).media.back().facts;
        };
        const MediaFacts sized{.statedWidth = 30, .statedHeight = 40};
        QVERIFY(factsOf("'image': 'a', 'width': 30, 'height': '40', 'clip': 'x', ") == sized);
        QVERIFY(factsOf("'image': ['a', 'b'], 'width_list': [1, 30], 'height_list': [2, 40], ") == sized);
        QVERIFY(factsOf("'image': 'a', 'image_wh': [[30, 40]], ") == sized);
        QVERIFY(factsOf("'image': 'a', 'width': 'wide', 'height': 1e99, ") == MediaFacts());
        QVERIFY(factsOf("'video': 'a', 'clip': [1, 2.5], ") == (MediaFacts{MediaKind::Video, {1, 2.5}}));
    }

    void notesMediaThatItDoesNotRead() {
        std::vector<Problem> notes;
        QCOMPARE(readRow(json(asking("'Q'", "'source': 'a.png', ")), {}, &notes).media.size(), 0U);
        QCOMPARE(readRow(json(asking("'Q'", "'image': [null, 'a.png'], ")), {}, &notes).media.size(), 1U);
        QCOMPARE(readRow(json(asking("'Q'", "'image': [null], ")), {}, &notes).media.size(), 0U);
        QCOMPARE(notes.size(), 2U);
        QCOMPARE(notes[0].code, ProblemCode::UnreadMedia);
        QCOMPARE(notes[1].code, ProblemCode::EmptyMediaEntry);
    }

    void addsPlaceholdersOfEachKindToBothSides() {
        Conversation row =
            readRow(json(asking("'<image>Q'", "'image': 'a', 'video': 'v', 'rejected_response': 'B', ")));
        QVERIFY(addMissingPlaceholders(row));
        QCOMPARE(outline(row), "U:<video>\n<image>Q|A:A / U:<video>\n<image>Q|A:B #v @a");
        row = readRow(json(asking("'<image><video>'", "'video': 'v', ")));
        VERIFY_REFUSED(addMissingPlaceholders(row), "0 images");
    }

    void refusesWrongMappings() {
        VERIFY_REFUSED(formatOf({{"map_question", "{a"}}), "map_question");
        VERIFY_REFUSED(formatOf({{"map_answer", "a}"}}), "map_answer");
        VERIFY_REFUSED(formatOf({{"row_columns", "question=q"}}), "prompt, query");
        VERIFY_REFUSED(formatOf({{"map_each", "list"}}), "needs");
        const std::string row = json("{'title': 'T', 'body': 'B'}");
        VERIFY_REFUSED(readRow(row, formatOf({{"map_answer", "{titel}"}})),
                       json("'titel', which the row lacks; its fields are 'title' and 'body'"));
        VERIFY_REFUSED(readRow(row, formatOf({{"row_columns", "messages=log"}})), "log");
        QCOMPARE(formatOf({}).fingerprint(), 0U);
        QVERIFY(formatOf({{"map_question", "a"}}).fingerprint() != formatOf({{"map_answer", "a"}}).fingerprint());
    }

    void listsAndPicksFields() {
        const std::string row = json("{'z': 1.50, 'pic': 'a.png', 'items': [{'n': 1}, {'n': 2, 'm': null}]}");
        std::string paths;
        for (const RowField& field : fieldsOf(row))
            paths += field.path + (field.isList ? "[] " : " ") + (field.isMedia ? "@ " : "");
        QCOMPARE(paths, "z pic @ items[] items.n items.m ");
        QCOMPARE(fieldText(row, "items.n"), std::optional<std::string>("[1, 2]"));
        QVERIFY(!fieldText(row, "items.1.m"));
        const std::vector<std::string> chosen{"items.n", "z"};
        const std::vector<std::string> order{"z"};
        QCOMPARE(canonicalJson(JsonTree(row).root(), order, chosen),
                 json("{'z': 1.50, 'items': [{'n': 1}, {'n': 2}]}"));
        QCOMPARE(textOf(JsonTree(json(" 'a\\nb'")).root()), "a\nb");
        VERIFY_REFUSED(JsonTree("1, 2"), "not valid JSON");
    }

    void refusesTooManyValues() {
        std::string row = "[0";
        for (std::size_t value = 0; value < kMaxRowValues; ++value) row += ",0";
        VERIFY_REFUSED(readRow(row + "]"), "more than 4000000 values");
    }

    void findsBoxes() {
        const Boxes found = findBoxes("<ref>cat</ref><box>[[1, 2, 3, 4], [5, 6, 7, 8]]</box><box>(0,0),(9,9)</box> and "
                                      "<box>[1,2,3,4]</box> <box>[]</box> <|box_start|>(1,1),(2,2)<|box_end|>");
        QVERIFY(
            (found.boxes ==
             std::vector<Box>{
                 {"cat", 1, 2, 3, 4}, {"cat", 5, 6, 7, 8}, {"cat", 0, 0, 9, 9}, {"", 1, 2, 3, 4}, {"", 1, 1, 2, 2}}));
        QVERIFY(found.unreadable == std::vector<std::string_view>{"[]"});

        std::vector<Problem> problems;
        checkBoxes(
            readRow(json(asking("'<box>[[0, 0, 1500, 900]]</box>'", "'image': 'a', 'width': 1600, 'height': 900, "))),
            problems);
        QCOMPARE(problems.at(0).code, ProblemCode::BoxScale);
    }

    /// Merges the examples and swaps their keys. Any exception but RowError fails the test.
    void readsOrRefusesEveryMutation() {
        Random random(3, DrawSite::Demo);
        const auto anyExample = [&random]() -> const Example& {
            return kExamples[random.below(std::ssize(kExamples))];
        };
        const auto anyWord = [&random](const std::string& row) {
            const std::size_t end = std::min(row.find("':", random.below(std::ssize(row))), row.rfind('\''));
            const std::size_t start = row.rfind('\'', end - 1);
            return std::pair(start, end - start);
        };
        int usable = 0;
        for (int round = 0; round < 20'000; ++round) {
            const Example& example = anyExample();
            const std::string& donor = anyExample().row;
            std::string row = example.row;
            if (random.below(2) == 0) row.replace(row.size() - 1, 1, ", " + donor.substr(1));
            const auto [from, length] = anyWord(donor);
            const auto [at, replaced] = anyWord(row);
            row.replace(at, replaced, donor, from, length);
            Conversation conversation;
            try {
                conversation = readRow(json(row), formatOf(example.mapping));
                addMissingPlaceholders(conversation);
            } catch (const RowError&) {
                continue;
            }
            ++usable;
            QVERIFY2(!conversation.turns.empty(), row.c_str());
            const auto images = std::ranges::count(conversation.media, MediaKind::Image,
                                                   [](const MediaItem& item) { return item.facts.kind; });
            QVERIFY2(conversation.media.empty() || countPlaceholders(conversation.turns) == images, row.c_str());
            const std::string canonical = canonicalJson(JsonTree(json(row)).root(), {});
            QCOMPARE(canonicalJson(JsonTree(canonical).root(), {}), canonical);
        }
        QVERIFY(usable > 1000);
    }
};

QTEST_APPLESS_MAIN(TestFormats)
#include "test_formats.moc"
