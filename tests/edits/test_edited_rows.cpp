#include "tests/support/checks.h"
#include "tests/support/texts.h"

#include "engine/data/edits/operations.h"
#include "engine/data/edits/orphan.h"
#include "engine/project/edit_journal.h"
#include "engine/project/journal_place.h"
#include "engine/project/mapping_settings.h"
#include "engine/project/setting_list.h"
#include "tests/support/tiny_data.h"

#include <random>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

namespace {

using SharedCorpus = std::shared_ptr<const Corpus>;

SharedCorpus edited(const SharedCorpus& corpus, const std::vector<std::int64_t>& rows, const Change& change) {
    Project project = corpus->project();
    project.edits =
        addToJournal(journalOfProject(project.source), project.edits, operationOn(*corpus, rows, change, {}));
    return corpus->replanned(project, {});
}

SharedCorpus undone(const SharedCorpus& corpus) {
    Project project = corpus->project();
    project.edits = setUndone(project.edits->journal, project.edits, project.edits->nextToUndo()->id, true);
    return corpus->replanned(project, {});
}

change::OfTurn rewriting(const Corpus& corpus, std::int64_t row, int turn, const std::string& text) {
    change::OfTurn change = changeOfTurn(corpus.preview(row).conversation, turn);
    change.text = text;
    return change;
}

/// Identical rows share a text; only the test knows which is which.
struct Tracked {
    int serial = 0;
    int text = 0;
};

std::string written(const std::vector<Tracked>& rows, bool isReformatted) {
    std::string text;
    for (const Tracked& row : rows)
        text += jsonLine(
            isReformatted ? fmt::format("{{ 'note': null, 'answer' : '\\u0041{0}',\n 'question': 'Q{0}' }},", row.text)
                          : fmt::format("{{'question':'Q{0}','answer':'A{0}'}}", row.text));
    return isReformatted ? '[' + text.substr(0, text.size() - 2) + ']' : text;
}

} // namespace

class TestEditedRows : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void droppedRowsAreAccountedForWithoutConsent() {
        TinyProject tiny;
        tiny.addDataset("a", chatRow({"One?", "1"}) + "broken\n" + chatRow({"Two?", "2"}) + chatRow({"Three?", "3"}));
        const SharedCorpus plain = tiny.open();
        const SharedCorpus marked = edited(edited(plain, {0}, change::Review{Verdict::Kept}), {0, 2}, change::Tag{"x"});
        QCOMPARE(marked->fingerprint(), plain->fingerprint());
        const SharedCorpus corpus = edited(marked, {1, 2}, change::Review{Verdict::Dropped, "dull"});
        const CorpusTotals totals = corpus->totals({0, 4});
        QCOMPARE(std::tuple(totals.usable, totals.excluded, totals.dropped), std::tuple(2, 2, 2));
        QVERIFY(plain->totals({0, 4}).needsConsent() && !totals.needsConsent());
        QCOMPARE(corpus->findings({2, 3}).at(0).message, "the row was dropped: dull");
        QCOMPARE(corpus->marks(2).tags, std::vector<std::string>{"x"});
        QVERIFY(corpus->fingerprint() != plain->fingerprint() && corpus->differsOnlyInMarks(*plain));
        QCOMPARE(corpus->withDroppedRows()->sample(2).tokens.ids, plain->sample(2).tokens.ids);
        QCOMPARE(undone(corpus)->fingerprint(), plain->fingerprint());
    }

    void anEditKeepsUpWithNewLimitsAndChangesTheFingerprint() {
        TinyProject tiny;
        tiny.addDataset("a", chatRow({"One?", "1", "Two?", "2"}));
        const SharedCorpus plain = tiny.open();
        const SharedCorpus alike = edited(plain, {0}, rewriting(*plain, 0, 3, "3"));
        QVERIFY(&alike->index(0) == &plain->index(0) && !alike->differsOnlyInMarks(*plain));
        QVERIFY(edited(alike, {0}, rewriting(*alike, 0, 3, "4"))->fingerprint() != alike->fingerprint());
        QVERIFY(alike->contentHash(0) != plain->contentHash(0));
        Project limited = edited(plain, {0}, change::Replace{"2", std::string(900, '?')})->project();
        limited.edits = setUndone(limited.edits->journal, limited.edits, limited.edits->entries[0].operation->id, true);
        limited.settings.set(setting::kMaxLength.key, plain->summary(0).load.tokens + 9);
        const SharedCorpus cut = alike->replanned(limited, {});
        QCOMPARE(cut->sample(0).turns.size(), 2);
        QCOMPARE(cut->orphans().size(), 1); // "4" was written over a "3" that is undone
        QVERIFY(cut->orphans()[0].cause == Orphan::Cause::TurnChanged && cut->orphans()[0].text() == "4");
    }

    void aPairsSharedTurnsChangeOnBothSides() {
        TinyProject tiny;
        tiny.addDataset("a", jsonLine("{'question': 'Sum?', 'chosen': 'Same', 'rejected': 'Same'}"));
        SharedCorpus corpus = tiny.open();
        corpus = edited(corpus, {0}, rewriting(*corpus, 0, 0, "Total?"));
        QCOMPARE(corpus->findings({0, 1}).at(0).code, "identical-pair");
        const Sample sample = edited(corpus, {0}, rewriting(*corpus, 0, 1, "Better"))->sample(0);
        QCOMPARE(sample.rejectedTurns.at(0).text + sample.rejectedTurns.at(1).text, "Total?Same");
        QCOMPARE(sample.turns.at(1).text, "Better");
    }

    void anotherMappingOrphansTheEditOfATurn() {
        TinyProject tiny;
        tiny.addDataset("a", jsonLine("{'question': 'Sum?', 'answer': '3', 'hint': 'Add.'}"));
        const SharedCorpus plain = tiny.open();
        Project project = edited(plain, {0}, rewriting(*plain, 0, 1, "4"))->project();
        project.datasets[0].settings.set(setting::kMapSystem.key, "{hint}");
        const SharedCorpus mapped = plain->replanned(project, {});
        QCOMPARE(mapped->sample(0).turns.at(1).text, "Sum?");
        QCOMPARE(mapped->orphans().size(), 1);
        QVERIFY(edited(mapped, {}, change::Dismiss())->orphans().empty());
    }

    void editsDoNotPassToAnotherDatasetOfTheSameFile() {
        TinyProject tiny;
        tiny.addDataset("a", chatRow({"One?", "1"}));
        tiny.project.datasets.push_back({"b", tiny.project.datasets[0].settings});
        Project project = edited(tiny.open(), {0}, change::Review())->project();
        project.datasets.erase(project.datasets.begin());
        const SharedCorpus corpus = Corpus::open(project, MediaCheck::Headers, {});
        QVERIFY(corpus->marks(0).verdict == Verdict::None);
        QVERIFY(corpus->orphans().size() == 1 && corpus->orphans()[0].cause == Orphan::Cause::DatasetGone);
    }

    void anEditFollowsItsRowOrIsOrphaned() {
        TinyProject tiny;
        tiny.addDataset("a", "");
        tiny.addDataset("other", written({{0, 1}, {0, 2}, {0, 3}}, false));
        const SharedCorpus empty = tiny.open();
        std::int64_t followed = 0;
        std::int64_t orphaned = 0;
        for (unsigned seed = 0; seed < 40; ++seed) {
            std::mt19937 random(seed);
            fs::remove(journalOfProject(tiny.project.source));
            std::vector<Tracked> rows;
            rows.reserve(17);
            for (int serial = 0; serial < 16; ++serial) rows.push_back({serial, static_cast<int>(random() % 14)});
            put(tiny.folder / "a.jsonl", written(rows, false));
            SharedCorpus corpus = empty->completed(MediaCheck::Headers, {});
            for (std::int64_t row = 0; row < 16; ++row)
                corpus = edited(corpus, {row}, change::Tag{std::to_string(row)});

            // Swapping two identical rows, or one for a new one, would leave the same file.
            const std::vector<Tracked> before = rows;
            const int removed = static_cast<int>(random() % 7) * 2;
            if (const auto gone = std::ranges::find(rows, removed, &Tracked::text); gone != rows.end())
                rows.erase(gone);
            rows.insert(rows.begin() + random() % 15, {99, (static_cast<int>(random() % 9) * 2) + 1});
            std::array<std::uint32_t, 20> ranks{};
            for (std::uint32_t& rank : ranks) rank = random() % 3;
            std::ranges::stable_sort(rows, {}, [&](const Tracked& row) { return ranks.at(row.text); });
            Project project = corpus->project();
            const fs::path file =
                put(tiny.folder / (seed % 3 == 0 ? "moved/b.json" : "a.jsonl"), written(rows, seed % 2 == 0));
            project.datasets[0].settings.set(setting::kAnnotation.key, file.string());
            if (seed % 3 == 1) std::swap(project.datasets[0].name, project.datasets[1].name);
            std::swap(project.datasets[0], project.datasets[1]);
            corpus = empty->replanned(project, {})->completed(MediaCheck::Headers, {});

            std::int64_t landed = 0;
            for (std::int64_t row = 0; row < corpus->rowCount(); ++row) {
                std::vector<std::string> expected;
                if (const Tracked* own = row < 3 ? nullptr : &rows[row - 3];
                    own != nullptr && std::ranges::count(rows, own->text, &Tracked::text) ==
                                          std::ranges::count(before, own->text, &Tracked::text))
                    expected.push_back(std::to_string(own->serial));
                QVERIFY2(corpus->marks(row).tags == expected, fmt::format("seed {}, row {}", seed, row).c_str());
                landed += std::ssize(expected);
            }
            QCOMPARE(landed + std::ssize(corpus->orphans()), 16);
            followed += landed;
            orphaned += 16 - landed;
        }
        QVERIFY(followed > 400 && orphaned > 40);
    }
};

QTEST_APPLESS_MAIN(TestEditedRows)
#include "test_edited_rows.moc"
