#include "engine/base/files.h"
#include "engine/base/random.h"
#include "engine/project/setting_list.h"
#include "engine/scores/column_writer.h"
#include "engine/scores/score_column.h"
#include "tests/app/user_job.h"

#include <QMenu>
#include <QPushButton>
#include <QTableView>

#include <cmath>
#include <set>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

/// Cleaning, mixing and exporting a dozen datasets.
class TestMixingJob : public QObject, UserJob {
    Q_OBJECT

    static constexpr std::array kTopics{"birds", "charts", "code",  "dates", "forms",  "maps",
                                        "maths", "menus",  "poems", "signs", "tables", "travel"};

    /// 10 to 65 good rows. Each has an answer that loops, and all but the first a copy of a row of the first.
    [[nodiscard]] std::vector<fs::path> writeDatasets() const {
        Random random(1, DrawSite::Demo);
        const auto words = [&random] {
            std::string text;
            for (int letter = 1; letter < 48; ++letter)
                text += letter % 6 == 0 ? ' ' : static_cast<char>('a' + random.below(26));
            return text;
        };
        std::vector<fs::path> files;
        std::string copied;
        for (const std::string topic : kTopics) {
            std::string rows = copied;
            for (std::size_t row = 0; row < 10 + (5 * files.size()); ++row) {
                const std::string line = chatRow({words() + '?', words()});
                if (copied.empty()) copied = line;
                rows += line;
            }
            std::string loop;
            for (int turn = 0; turn < 12; ++turn) loop += "and then came more " + topic + ' ';
            writeFile(files.emplace_back(at(topic + ".jsonl")), rows + chatRow({words() + '?', loop}));
        }
        return files;
    }

    static void score(const fs::path& project, float value) {
        const auto corpus = Corpus::open(openProject(project), MediaCheck::Headers, {});
        ColumnWriter(*corpus, {scoreFolderToWrite(project), "quality", {1}}, [](int) { return Maker(); }).add(1, value);
    }

private Q_SLOTS:
    void init() {
        QLocale::setDefault(QLocale::English);
        startAfresh();
    }
    void cleanup() { m_window.reset(); }

    void aDozenDatasetsAreCleanedMixedAndExported() {
        drop(writeDatasets());
        waitUntil(*m_window, "all datasets", [this] { return document().project().datasets.size() == kTopics.size(); });
        chooseModel(toQString(m_tiny->project.settings[setting::kModel]));

        showTab(*m_window, "Curate");
        click(*m_window, "List All That Are Flagged");
        awaitText(*m_window, "23 of 473 rows");
        screenshot("mixing-flagged");
        click(*m_window, "Drop the Flagged");
        click(*m_window, "Go On to the Mixture");
        awaitText(*m_window, "An epoch: 450 rows");

        const auto& table = named<QTableView>(*m_window, "Mixture");
        auto& balance =
            await<QPushButton>(*m_window, "Balance", [](const QPushButton& b) { return b.text() == "Balance"; });
        QTimer::singleShot(0, [&balance] { QTest::keyClick(balance.menu(), Qt::Key_E); });
        click(*m_window, "Balance");
        settle();
        QCOMPARE(cell(table, 0, 1) + cell(table, 11, 1), "4 ×0.58 ×"); // 37.5 rows each
        enter(*table.parentWidget()->parentWidget(), "Validation data", "0.1");
        awaitText(*m_window, "45 rows are held out");
        screenshot("mixing-balanced");

        click(*m_window, "Export…");
        click(*m_window, "Export");
        awaitText(*m_window, "Wrote 450 of 473 rows");
        const auto exported = Corpus::open(openProject(at("cleaned")), MediaCheck::Headers, {});
        QCOMPARE(exported->project().datasets.size(), kTopics.size());
        QCOMPARE(exported->project().datasets[11].settings[setting::kRepeat], 0.58);
        std::set<std::string> answers;
        for (std::int64_t row = 0; row < exported->rowCount(); ++row) {
            const std::string answer = exported->sample(row).turns.back().text;
            QVERIFY(answers.insert(answer).second);
            QVERIFY(!answer.starts_with("and then"));
        }
        QCOMPARE(answers.size(), 405U);
    }

    void anAddedDatasetBringsItsScores() {
        const std::string rows = chatRow({"One?", "1"}) + chatRow({"Two?", "2"});
        TinyProject other;
        other.addDataset("chat", rows);
        score(other.save(), 7);
        m_tiny->addDataset("chat", rows);
        score(m_tiny->save(), 3);

        drop({at("project.json")});
        settle();
        QTimer::singleShot(100, [this] { click(*m_window, "Add to the Project"); });
        drop({other.folder / "project.json"});
        waitUntil(*m_window, "both datasets", [this] { return document().corpus()->rowCount() == 4; });
        const std::vector<float> scores = readScoreColumns(*document().corpus()).at(0)->values;
        QVERIFY(std::isnan(scores[0]) && std::isnan(scores[2]));
        QCOMPARE(scores[1], 3.0F);
        QCOMPARE(scores[3], 7.0F);
    }
};

QTEST_MAIN(TestMixingJob)
#include "test_mixing_job.moc"
