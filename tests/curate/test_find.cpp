#include "engine/curate/duplicate_groups.h"
#include "engine/curate/field_profile.h"
#include "engine/curate/filter.h"
#include "engine/curate/row_order.h"
#include "engine/curate/survey.h"
#include "engine/data/edits/operations.h"
#include "engine/project/edit_journal.h"
#include "engine/project/rule_settings.h"
#include "tests/support/checks.h"
#include "tests/support/texts.h"
#include "tests/support/tiny_data.h"

#include <cmath>
#include <numeric>

using namespace tilewright;
using namespace tilewright::test;

namespace {

using Rows = std::vector<std::int64_t>;

Rows found(const FigureTable& table, const std::string& text) {
    const Filter filter(json(text), table);
    return filter.rowsOf(table.deepened(filter.depth(), {}), {});
}

FigureTable edited(const TinyProject& tiny, const FigureTable& table, const Rows& rows, const Change& change) {
    Project project = table.corpus()->project();
    project.edits =
        addToJournal(tiny.folder / "journal", project.edits, operationOn(*table.corpus(), rows, change, {}));
    return table.following(table.corpus()->replanned(project, {}), {});
}

} // namespace

class TestFind : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void filtersTakeTheirRowsAndNameTheirFaults() {
        TinyProject tiny;
        writePicture(tiny.folder / "small.png", {10, 60});
        tiny.addDataset("a b",
                        chatRow({"Café <b>?", "Sorry, no."}) + chatRow({"<image>\nsorry", "0000"}, {"small.png"}));
        tiny.addDataset("c", chatRow({"Hi {{name}}", "Yes\nNo", "More", "a.c"}) + "broken\n");
        tiny.project.filters = {{"mine", "sorry or hi"}, {"loop", "filter:loop"}};
        const auto scores = std::make_shared<ScoreColumn>("loss", std::vector{0.4F, NAN, -2.0F, NAN});
        const FigureTable table(Corpus::open(openProject(tiny.save()), MediaCheck::Headers, {}), {scores});
        const std::vector<std::pair<std::string, Rows>> cases{{"", {0, 1, 2, 3}},
                                                              {"SORRY", {0, 1}},
                                                              {"CAFÉ <b>", {0}},
                                                              {"exact:Sorry", {0}},
                                                              {"answer:sorry", {0}},
                                                              {"question:sorry", {1}},
                                                              {"/^no$/i", {2}},
                                                              {"/^no$/", {}},
                                                              {".", {0, 2}},
                                                              {"'sorry, no'", {0}},
                                                              {"file:small", {1}},
                                                              {"dataset:'a b' -tiles>0", {0}},
                                                              {"turns=3..4", {2}},
                                                              {"loss<=0.4", {0, 2}},
                                                              {"loss<0.4", {2}},
                                                              {"loss:none", {1, 3}},
                                                              {"loss!=-2", {0}},
                                                              {"not (sorry or row=3)", {2}},
                                                              {"row=0 or row>0 and hi", {0, 2}},
                                                              {"is:excluded finding:malformed-row", {3}},
                                                              {"filter:mine row>0", {1, 2}},
                                                              {"rule:tiny-image,unfilled-field", {1, 2}},
                                                              {"side>0", {1}},
                                                              {"character_run>=4", {1}}};
        for (const auto& [text, rows] : cases) QVERIFY2(found(table, text) == rows, text.c_str());
        const std::vector<std::pair<std::string, std::string>> faults{
            {"tokns>3", "no figure 'tokns'"},
            {"tokens>many", "'many' is not a number"},
            {"tokens > 3", "needs a figure"},
            {"(a", "has no )"},
            {"a)", "has no ("},
            {"a or", "missing at the end"},
            {"/(/", "regular expression"},
            {"'a", "no closing"},
            {"rule:loops", "no rule 'loops'"},
            {"dataset:d", "there are: a b, c"},
            {"http://x", "in quotes"},
            {"filter:loop", "names itself"},
            {"rule:evaluation-overlap", "needs an evaluation"}};
        for (const auto& [text, cause] : faults) VERIFY_REFUSED(found(table, text), cause);
        QCOMPARE(Filter("sorry tokens>1", table).depth(), SurveyDepth::Index);
        QCOMPARE(Filter("rule:repetition", table).depth(), SurveyDepth::Text);
    }

    void oneOfEachGroupStays() {
        TinyProject tiny;
        const std::string copy = chatRow({"Q", words(1)});
        tiny.addDataset("rows", chatRow({"Q", words(1) + "{{name}}"}) + copy + copy + copy + chatRow({"P", "x"}) +
                                    chatRow({"P", "y"}));
        FigureTable table = FigureTable(tiny.open()).deepened(SurveyDepth::Similarity, {});
        const auto flagged = [&table](std::string_view names, const Rows& gone = {}) {
            const RuleFlags flags(table, rulesNamed(names), {}, gone);
            Rows rows;
            for (std::int64_t row = 0; row < table.rowCount(); ++row)
                if (flags.of(row).any()) rows.push_back(row);
            return rows;
        };
        QCOMPARE(flagged("duplicate"), (Rows{2, 3}));
        QCOMPARE(flagged("duplicate", {1}), (Rows{3}));
        QCOMPARE(flagged("near-duplicate"), (Rows{1, 2, 3}));
        QCOMPARE(flagged("duplicate,near-duplicate,unfilled-field"), (Rows{0, 2, 3}));
        const RuleFlags flags(table, rulesNamed("conflict,duplicate"), {});
        QCOMPARE(groupsOf(flags, Rule::Conflict, Rows{5}).rows, (Rows{4, 5}));
        QCOMPARE(differenceOf(table, 5, 4), "answer");
        QCOMPARE(flags.why(3, Rule::Duplicate), "the same as row 1 (rows, line 2)");

        const auto survey = table.survey();
        table = edited(tiny, table, {0, 1, 4}, change::Review{Verdict::Dropped});
        QCOMPARE(flagged("near-duplicate,conflict"), (Rows{3}));
        table = edited(tiny, table, {3}, change::Review{Verdict::Kept});
        QCOMPARE(flagged("near-duplicate"), (Rows{2}));
        QCOMPARE(found(table, "verdict:dropped tokens>0 w"), (Rows{0, 1}));
        QVERIFY(table.survey() == survey);
    }

    void anEditedRowIsMeasuredAsANewSurveyWould() {
        TinyProject tiny;
        const std::string copy = chatRow({"Q", words(1)});
        tiny.addDataset("rows", copy + copy + chatRow({"Q", words(1) + "{{name}}"}) + chatRow({"R", words(2)}));
        FigureTable table = FigureTable(tiny.open()).deepened(SurveyDepth::Similarity, {});
        for (const auto& [row, text] : {std::pair{0, words(3)}, {2, words(1)}, {1, words(1) + "more"}, {0, words(1)}}) {
            change::OfTurn change = changeOfTurn(table.corpus()->preview(row).conversation, 1);
            change.text = text;
            table = edited(tiny, table, {row}, change);
            QCOMPARE(table.depth(), SurveyDepth::Similarity);
            const Survey fresh = surveyCorpus(*table.corpus(), {}, {});
            QVERIFY(table.survey()->text == fresh.text);
            QCOMPARE(table.survey()->duplicates, fresh.duplicates);
            QCOMPARE(table.survey()->nearDuplicates(0.7F), fresh.nearDuplicates(0.7F));
        }
    }

    void theEvaluationSetIsASetting() {
        TinyProject tiny;
        tiny.addDataset("rows", chatRow({"Q", "A"}) + chatRow({words(1), "A"}));
        tiny.project.settings.set(setting::kEvaluationSet.key,
                                  put(tiny.folder / "test.jsonl", chatRow({words(1), "B"}) + "?\n").string());
        const FigureTable table = FigureTable(tiny.open()).deepened(SurveyDepth::Similarity, {});
        QCOMPARE(found(table, "rule:evaluation-overlap"), (Rows{1}));
        QVERIFY(table.evaluationWarning().find("1 of 2 evaluation rows") != std::string::npos);
    }

    void theProfileSelectsOddRows() {
        TinyProject tiny;
        std::string rows;
        for (int row = 0; row < 100; ++row) {
            std::string answer = fmt::format("{{'date': '{}', {}'items': [{{'price': '{}.50'}}, {{'price': {}}}]}}",
                                             row == 3 ? "1/2/2024" : "2024-01-02", row == 5 ? "" : "'shop': 'A Shop', ",
                                             row * row, row == 7 ? "3" : "'3.00'");
            if (row == 9) answer.pop_back();
            rows += chatRow({"Read it", row == 11 ? "```json\n" + json(answer) + "\n```" : json(answer)});
        }
        tiny.addDataset("forms", rows);
        tiny.addDataset("prose", chatRow({"Q", "A"}));
        const FigureTable table(tiny.open());
        QVERIFY(profileFields(*table.corpus(), {}).at(1).empty());
        QCOMPARE(found(table, "field:*=odd"), (Rows{3, 5, 7, 9}));
        QCOMPARE(found(table, "field:date=9/9/9999"), (Rows{3}));
        QCOMPARE(found(table, "field:shop=missing"), (Rows{5}));
        QCOMPARE(found(table, "field:items[].price=number"), (Rows{7}));
        QCOMPARE(found(table, "field:$=broken"), (Rows{9}));
        VERIFY_REFUSED(found(table, "field:dat"), "the field 'dat'");
    }

    void sortsAndBinsAgreeWithThePlainWay() {
        for (const double scale : {1e-4, 0.37, 1e3}) {
            Random random(7, DrawSite::Demo);
            std::vector<float> values(3000);
            for (float& value : values)
                value = random.below(20) == 0
                            ? NAN
                            : static_cast<float>(static_cast<double>(random.below(500) - 100) * scale);
            const Figure figure{.isWhole = false, .of = [&values](std::int64_t row) { return values[row]; }};
            Rows rows(values.size());
            std::iota(rows.begin(), rows.end(), 0);
            Rows expected = rows;
            std::ranges::stable_sort(
                expected, {}, [&](std::int64_t row) { return std::isnan(values[row]) ? INFINITY : -values[row]; });
            sortRows(rows, figure, Direction::Descending);
            QCOMPARE(rows, expected);
            const Histogram histogram = histogramOf(rows, figure, 20);
            QCOMPARE(histogram.missing, std::ranges::count_if(values, [](float value) { return std::isnan(value); }));
            for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin)
                QCOMPARE(histogram.counts[bin], std::ranges::count_if(values, [&](float value) {
                             return value >= static_cast<float>(histogram.edges[bin]) &&
                                    value < static_cast<float>(histogram.edges[bin + 1]);
                         }));
        }
    }
};

QTEST_GUILESS_MAIN(TestFind)
#include "test_find.moc"
