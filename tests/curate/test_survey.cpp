#include "engine/curate/survey.h"
#include "engine/project/setting_list.h"
#include "engine/vision/image_file.h"
#include "tests/support/checks.h"
#include "tests/support/texts.h"
#include "tests/support/tiny_data.h"

#include <numeric>
#include <set>

using namespace tilewright;
using namespace tilewright::test;

namespace {

using Rows = std::vector<std::int32_t>;

std::string times(std::string_view unit, int count) {
    std::string text;
    for (int time = 0; time < count; ++time) text += fmt::format(fmt::runtime(unit), time + 1);
    return text;
}

Conversation exchangeOf(const std::string& question, const std::string& answer) {
    return {{{Role::User, question}, {Role::Assistant, answer}}};
}

TextFigures figuresOf(const std::string& answer) {
    return measureText(exchangeOf("Q", answer));
}

/// Black and coloured squares on white.
Image squares(std::uint64_t seed) {
    Random random(seed, DrawSite::Demo);
    Image image{{160, 120}, std::vector<std::uint8_t>(imageBytes({160, 120}), 255)};
    for (int square = 0; square < 12; ++square) {
        const std::int64_t corner = (random.below(100) * 160) + random.below(140);
        const auto red = static_cast<std::uint8_t>(random.below(2) * 200);
        for (std::int64_t at = 0; at < 400; ++at)
            std::ranges::copy(std::array<std::uint8_t, 3>{red, 0, 0},
                              &image.pixels[(corner + (at / 20 * 160) + (at % 20)) * kChannels]);
    }
    return image;
}

} // namespace

class TestSurvey : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aLoopScoresHigherTheLongerItIs() {
        for (const char* unit :
             {"no ", "0", "我不知道", "\n{}. The Two Princes", "It is a cat, and the cat is grey. "}) {
            const float brief = figuresOf("Let me see. " + times(unit, 60)).repetition;
            const float endless = figuresOf("Let me see. " + times(unit, 5000)).repetition;
            QVERIFY2(brief > 0.6F && endless > brief && endless > 0.99F, unit);
        }
    }

    void structureIsNoRepetition() {
        std::string receipt = "```json\n[";
        std::string table = "| item | price |\n";
        for (int item = 0; item < 30; ++item) {
            receipt += fmt::format(
                "{{\n  \"name_of_the_item_on_the_receipt\": \"{}\",\n  \"price_before_any_discount_in_euros\": {}\n}},",
                words(item, 2), item);
            table += fmt::format("+{0:-<40}+{0:-<40}+\n| {1:40} | {2:40} |\n", "", words(item, 2), item);
        }
        for (const std::string& answer : {receipt + "{}]\n```", table}) {
            QCOMPARE_LT(figuresOf(answer).repetition, 0.05F);
            QCOMPARE(figuresOf(answer).duplicateLines, 0.0F);
            QCOMPARE_LT(figuresOf(answer).longestRun, 6);
        }
        QCOMPARE_GT(figuresOf("[" + times("{{\"name\": \"tea\", \"price\": 2}},", 30) + "{}]").repetition, 0.9F);
    }

    void theTagsOfATableAreNoRepetition() {
        const char* cell = "<td style=\"text-align: center; font-weight: bold\">{0}</td>\n";
        const TextFigures table = figuresOf(times(fmt::format("<tr>\n{}</tr>\n", cell), 40));
        QVERIFY(table.repetition < 0.05F && table.duplicateLines == 0);
        QCOMPARE_GT(figuresOf(times("<tr><td>tea</td><td></td></tr>", 40)).repetition, 0.9F);
    }

    void variantsOfATemplateAreNoNearDuplicates() {
        const auto similarity = [](const Conversation& one, const Conversation& other) {
            return TextSketch(wordPairsOf(one)).similarityTo(TextSketch(wordPairsOf(other)));
        };
        const std::string text = words(1, 300);
        const std::string answer = words(2, 100);
        const auto continued = [&](const std::string& question, const std::string& reply) {
            Conversation conversation = exchangeOf(text, answer);
            conversation.turns.insert(conversation.turns.end(), {{Role::User, question}, {Role::Assistant, reply}});
            return conversation;
        };
        const std::vector<std::pair<Conversation, Conversation>> variants{
            {exchangeOf(text + "12 + 7", answer), exchangeOf(text + "13 + 7", answer)},
            {exchangeOf(text, answer + "Total: 19"), exchangeOf(text, answer + "Total: 20")},
            {exchangeOf(text + "Is it red?", "Yes"), exchangeOf(text + "Is it tall?", "Yes")},
            {exchangeOf(text + "Is it red?", "No"), exchangeOf(text + "Is it not red?", "No")},
            {exchangeOf(text + "Is Al above Bo?", "No"), exchangeOf(text + "Is Bo above Al?", "No")},
            {exchangeOf(text, answer), continued("Why?", words(3, 10))},
            {continued("Why?", words(3, 10)), continued("Where?", words(4, 10))},
            {continued("Sure?", "Yes"), continued("Sure?", "No")}};
        for (const auto& [one, other] : variants) QCOMPARE(similarity(one, other), 0.6F);
        QCOMPARE_GT(similarity(exchangeOf(text + "colour", answer), exchangeOf(text + "color", answer)), 0.9F);
        QCOMPARE_GT(similarity(exchangeOf("1. Answer in one word: " + text, "Yes"), exchangeOf(text, "yes.")), 0.9F);
    }

    void formsOfOneTemplateAreNoCopies() {
        TinyProject tiny;
        const Image form = resize(squares(1), {640, 480});
        Image filled = form;
        for (int line = 470; line < 478; ++line) // a stroke of 3 by 8 pixels
            std::fill_n(&filled.pixels[((line * 640L) + 630) * kChannels], 3 * kChannels, 0);
        writePng(tiny.folder / "form.png", form);
        writePng(tiny.folder / "filled.png", filled);
        writeJpeg(tiny.folder / "copy.jpg", resize(filled, {480, 360}), 60);
        std::string rows;
        for (const char* name : {"form.png", "filled.png", "copy.jpg"})
            rows += chatRow({"<image>\nPaid?", "Yes"}, {name});
        tiny.addDataset("rows", rows);
        const Survey survey = surveyCorpus(*tiny.open(), {}, {});
        QCOMPARE(survey.nearDuplicates(0.7F), (Rows{0, 1, 1}));
        QCOMPARE(survey.sharedPictures, (Rows{0, 1, 1}));
    }

    void countsLinesRunsAndLengths() {
        QCOMPARE(figuresOf("one\n  two\nsix\ntwo\r\n").duplicateLines, 0.25F);
        QCOMPARE(figuresOf("1" + times("0", 70) + times("哈", 90)).longestRun, 90);
        QCOMPARE(figuresOf("Wait" + times(".", 900)).longestRun, 900);
        Conversation conversation{{{Role::User, "台风吗"},
                                   {Role::Assistant, " 是的 "},
                                   {Role::User, "Q"},
                                   {Role::Assistant, "Again"},
                                   {Role::User, "Q"},
                                   {Role::Assistant, times("untrained ", 50), {}, true}}};
        QCOMPARE(measureText(conversation),
                 (TextFigures{.longestRun = 1, .longestAnswer = 5, .shortestAnswer = 2, .longestQuestion = 3}));
    }

    void findsUnfilledFieldsOutsideCodeAndMathematics() {
        QCOMPARE(figuresOf("I am {{name}}, by {{ author.name }}。我是{{名字}}").unfilledFields, 3);
        QCOMPARE(figuresOf("`{{name}}`\n```\n<p>{{ title }}</p>\n```\n\\frac{{ab}}{{cd}} + x^{{nm}} {{1}} {{a, b}} {{")
                     .unfilledFields,
                 0);
    }

    void estimatesTheShareOfCommonPairs() {
        for (const int count : {20, 60, 400, 5000}) {
            double error = 0;
            for (int seed = 0; seed < 20; ++seed) {
                const std::string shared = words(seed, count);
                const auto pairsWith = [&](int ending) {
                    return wordPairsOf({{{Role::Plain, shared + words(ending, count / 5)}}});
                };
                const WordPairs one = pairsWith(100 + seed);
                const WordPairs other = pairsWith(200 + seed);
                std::set<std::uint32_t> all(one.answers.begin(), one.answers.end());
                all.insert(other.answers.begin(), other.answers.end());
                error += std::abs(TextSketch(one).similarityTo(TextSketch(other)) -
                                  (count / static_cast<double>(all.size()))) /
                         20;
            }
            QCOMPARE_LT(error, count == 20 ? 1e-6 : 0.07);
        }
    }

    void groupsTextAcrossDatasets() {
        TinyProject tiny;
        const std::string question = words(1, 12);
        const std::string answer = words(2, 80);
        tiny.addDataset("one", chatRow({question, answer}) + "broken\n" + chatRow({words(3, 12), answer}) + "broken\n");
        tiny.addDataset("two", chatRow({question, answer + "Hope that helps!"}) + chatRow({question, answer}) +
                                   chatRow({question, words(4, 80)}));
        const Survey survey = surveyCorpus(*tiny.open(), {}, {});
        QCOMPARE(survey.duplicates, (Rows{0, 1, 2, 3, 4, 0, 6}));
        QCOMPARE(survey.nearDuplicates(0.7F), (Rows{0, 1, 2, 3, 0, 0, 6}));
        QCOMPARE(survey.nearDuplicates(1.0F), survey.duplicates);
        QCOMPARE(survey.sameInputs, (Rows{0, 1, 2, 3, 0, 0, 0}));
    }

    void aSharedInstructionMakesNoDuplicates() {
        TinyProject tiny;
        std::string rows;
        for (int row = 0; row < 50; ++row) rows += chatRow({words(99, 200) + words(row, 6), "yes"});
        tiny.addDataset("rows", rows + chatRow({words(99, 200) + words(7, 6) + "?", "Yes."}));
        Rows expected(51, 7);
        std::iota(expected.begin(), expected.end() - 1, 0);
        QCOMPARE(surveyCorpus(*tiny.open(), {}, {}).nearDuplicates(0.7F), expected);
    }

    void picturesDecideWhetherRowsAreAlike() {
        TinyProject tiny;
        writePng(tiny.folder / "a.png", squares(1));
        writePng(tiny.folder / "same.png", squares(1));
        writeJpeg(tiny.folder / "copy.jpg", resize(squares(1), {100, 75}), 60);
        writePng(tiny.folder / "other.png", squares(2));
        std::string rows;
        for (const char* name : {"a.png", "same.png", "copy.jpg", "other.png"})
            rows += chatRow({"<image>\nIs the left square red?", "Yes"}, {name});
        tiny.addDataset("rows", rows + chatRow({"<image>\nIs the right square red?", "Yes"}, {"a.png"}));
        const Survey survey = surveyCorpus(*tiny.open(), {}, {});
        QCOMPARE(survey.duplicates, (Rows{0, 0, 2, 3, 4}));
        QCOMPARE(survey.nearDuplicates(0.7F), (Rows{0, 0, 0, 3, 4}));
        QCOMPARE(survey.sharedPictures, (Rows{0, 0, 0, 3, 0}));
        QCOMPARE(survey.sameInputs, survey.duplicates);
        QCOMPARE(surveyCorpus(*tiny.open(), {.decodesPictures = false}, {}).sharedPictures, (Rows{0, 1, 2, 3, 0}));

        writePng(tiny.folder / "same.png", squares(2)); // the cache must not outlive the file
        QCOMPARE(surveyCorpus(*tiny.open(), {}, {}).duplicates, (Rows{0, 1, 2, 1, 4}));
    }

    void measuresInkAndBlur() {
        TinyProject tiny;
        writePng(tiny.folder / "sharp.png", squares(1));
        writePng(tiny.folder / "blurred.png", resize(resize(squares(1), {16, 12}), {160, 120}));
        writePng(tiny.folder / "blank.png", {{64, 64}, std::vector<std::uint8_t>(imageBytes({64, 64}), 90)});
        tiny.addDataset("rows", chatRow({"<image>", "A"}, {"sharp.png"}) +
                                    chatRow({"<image><image>", "A"}, {"blurred.png", "sharp.png"}) +
                                    chatRow({"<image><image>", "A"}, {"sharp.png", "blank.png"}));
        const std::vector<PictureFigures> figures = surveyCorpus(*tiny.open(), {}, {}).pictures;
        QVERIFY(figures[0].ink > 0.1F && figures[0].blur < 0.2F);
        QCOMPARE_GT(figures[1].blur, 0.7F);
        QVERIFY(figures[2].ink == 0 && figures[2].blur == figures[0].blur);
    }

    void findsOverlapWithAnEvaluationSet() {
        TinyProject exam;
        writePng(exam.folder / "a.png", squares(1));
        exam.addDataset("exam",
                        chatRow({words(1, 9), words(2, 50)}) + chatRow({"<image>\nHow many?", "12"}, {"a.png"}));
        TinyProject tiny;
        writeJpeg(tiny.folder / "b.jpg", squares(1), 70);
        const std::string reworded = chatRow({"Please: " + words(1, 9), words(2, 48)});
        tiny.addDataset("rows", chatRow({words(5, 9), words(6, 50)}) + reworded + reworded +
                                    chatRow({words(1, 9), "No idea"}) +
                                    chatRow({"<image>\nWhich colours?", "Red"}, {"b.jpg"}) +
                                    chatRow({"<image>\nHow many?", "12"}, {"b.jpg"}));
        const auto evaluation = exam.open();
        const Survey survey = surveyCorpus(*tiny.open(), {.evaluation = evaluation.get()}, {});
        Rows nearest;
        std::vector<bool> sharesPicture;
        for (const EvaluationOverlap& overlap : survey.overlaps) {
            nearest.push_back(overlap.similarity > 0.7F ? overlap.row : -1);
            sharesPicture.push_back(overlap.sharesPicture);
        }
        QCOMPARE(nearest, (Rows{-1, 0, 0, 0, -1, 1}));
        QCOMPARE(sharesPicture, (std::vector{false, false, false, false, true, true}));
        QCOMPARE(survey.nearDuplicates(0.7F), (Rows{0, 1, 1, 3, 4, 5}));
    }

    void threadsChangeNothing() {
        TinyProject tiny;
        std::string rows;
        for (int row = 0; row < 3000; ++row) rows += chatRow({"Q", words(row % 100, 30) + words(row, 2)});
        tiny.addDataset("rows", rows);
        tiny.project.settings.set(setting::kThreads.key, std::int64_t{1});
        const Survey alone = surveyCorpus(*tiny.open(), {}, {});
        tiny.project.settings.set(setting::kThreads.key, std::int64_t{4});
        QVERIFY(surveyCorpus(*tiny.open(), {}, {}).links == alone.links);
        for (std::int32_t row = 0; const std::int32_t first : alone.nearDuplicates(0.7F)) QCOMPARE(first, row++ % 100);
    }
};

QTEST_GUILESS_MAIN(TestSurvey)
#include "test_survey.moc"
