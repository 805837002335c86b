#include "engine/project/setting_list.h"
#include "tests/app/window_test.h"
#include "tests/support/driver.h"
#include "widgets/packs/buffer_view.h"
#include "widgets/packs/pack_tokens.h"
#include "widgets/packs/packer_comparison.h"
#include "widgets/tiles/grid_reasons.h"
#include "widgets/tiles/tile_view.h"
#include "widgets/tokens/token_view.h"

#include <QComboBox>
#include <QMenu>
#include <QTabBar>
#include <QTableWidget>

#include <cmath>

using namespace tilewright;
using namespace tilewright::test;

namespace {

enum Row : std::uint8_t { Wide, TwoPictures, SmallSquare, LargeSquare };

} // namespace

class TestTilesAndPacks : public QObject, WindowTest {
    Q_OBJECT

    void openAt(Row row) {
        m_window->open(m_tiny->save());
        settle();
        m_window->selection().setRow(row);
        settle();
    }
    void showOfImage(const QString& mode) const {
        named<QComboBox>(*m_window, "What is shown of the image").setCurrentText(mode);
        settle();
    }
    void showOfPacks(int tab) const {
        QTest::keyClick(m_window.get(), Qt::Key_5, Qt::ControlModifier);
        auto& tabs = named<QTabBar>(*m_window, "What is shown of the packs");
        QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(tab).center());
        settle();
    }
    [[nodiscard]] std::shared_ptr<const StagePacks> packsBy(const char* packer) const {
        m_tiny->project.settings.set(setting::kPacker.key, std::string(packer));
        return std::make_shared<const StagePacks>(planStagePacks(m_tiny->open(), 0));
    }

private Q_SLOTS:
    void init() {
        QLocale::setDefault(QLocale::English);
        startAfresh();
        writePicture(at("wide.png"), {168, 56});
        writePicture(at("small.png"), {56, 56});
        writePicture(at("large.png"), {112, 112});
        std::string rows = chatRow({"<image>\nWhat?", "A gradient."}, {"wide.png"}) +
                           chatRow({"<image><image>\nAlike?", "No."}, {"wide.png", "large.png"}) +
                           chatRow({"<image>\nAnd?", "Small."}, {"small.png"}) +
                           chatRow({"<image>\nAnd?", "Large."}, {"large.png"});
        for (std::size_t row = 0; row < 60; ++row)
            rows += row % 3 == 0 ? chatRow({"<image>", "So."}, {"large.png"})
                                 : chatRow({"Say", std::string(1 + row * 37 % 150, 'x')});
        m_tiny->addDataset("mixed", rows).set(setting::kAugment.key, true);
        m_tiny->project.settings.set(setting::kPackTokens.key, 400);
        m_tiny->project.settings.set(setting::kPackTiles.key, 10);
        m_tiny->project.settings.set(setting::kPackBuffers.key, 3);
    }

    void cleanup() { m_window.reset(); }

    void aTileAndItsTokensLightEachOther() {
        openAt(TwoPictures);
        auto& tiles = named<TileView>(*m_window, "Image and tiles");
        auto& tokens = named<TokenView>(*m_window, "Tokens");
        QTest::mouseMove(m_window->windowHandle(), tiles.mapTo(m_window.get(), tiles.pictureArea().center().toPoint()));
        QTRY_COMPARE(tokens.litTile(), 1);

        const TokenText& text = tokens.text();
        QCOMPARE(text.tileStarts.size(), 9U);
        const auto second = std::ranges::find(text.pieces, text.tileStarts[4], &TokenPiece::first);
        tokens.mark(second->first);
        const QRectF box = tokens.boxOf(static_cast<int>(second - text.pieces.begin()));
        const QPoint inThirdOfFive = box.center().toPoint();
        QTest::mouseMove(m_window->windowHandle(), tokens.viewport()->mapTo(m_window.get(), inThirdOfFive));
        QTRY_COMPARE(tiles.litTile(), 6);
        QCOMPARE(tiles.image().source.path.filename(), "large.png");
    }

    void theViewMenuLeadsToEachView() {
        openAt(Wide);
        const auto choose = [this](const QString& title, int entry) {
            for (const QMenu* menu : m_window->findChildren<QMenu*>())
                if (menu->title() == title) menu->actions().at(entry)->trigger();
        };
        choose("Pack Views", 2);
        QCOMPARE(named<QTabBar>(*m_window, "What is shown of the packs").currentIndex(), 2);
        choose("Tile Views", 1);
        QCOMPARE(named<QComboBox>(*m_window, "What is shown of the image").currentText(), "Why this grid");
    }

    void saysWhyAGridWon() {
        openAt(LargeSquare);
        showOfImage("Why this grid");
        awaitText(*m_window, "2 × 2 is nearest to the image's ratio of 1.00. Of equally near grids");
        const auto& table = named<QTableWidget>(*m_window, "Grids");
        QCOMPARE(table.rowCount(), 35);
        QStringList first;
        for (int row = 0; row < 4; ++row) first << table.item(row, 0)->text() + ' ' + table.item(row, 3)->text();
        QCOMPARE(first, (QStringList{"2 × 2 chosen", "1 × 1 as near, smaller", "3 × 3 as near, too large",
                                     "3 × 4 further off"}));
    }

    void saysWhenTheLimitWasSharedOrLowered() {
        m_tiny->project.settings.set(setting::kPackTiles.key, 5);
        const auto corpus = m_tiny->open();
        const QString reason = GridReasons(*corpus, TwoPictures, corpus->images(TwoPictures)[1]).reason();
        QVERIFY(reason.contains("2 images share its limit of 12"));
        QVERIFY(reason.contains("lowered"));
        QVERIFY(!GridReasons(*corpus, Wide, corpus->images(Wide)[0]).reason().contains("lowered"));
    }

    void anotherLimitCostsWhatSettingItGives() {
        openAt(Wide);
        showOfImage("Other limits");
        auto& table = named<QTableWidget>(*m_window, "Grids");
        QCOMPARE(table.item(table.currentRow(), 1)->text(), "3 × 1");
        table.setCurrentCell(0, 0);
        m_tiny->project.settings.set(setting::kMaxTiles.key, 1);
        const auto lowered = m_tiny->open();
        const QString cost = awaitText(*m_window, "With a limit of 1,");
        QVERIFY(cost.contains("this row has " + countText(lowered->summary(Wide).load.tokens) + " (−"));
        QVERIFY(cost.contains("and 25 (−79%) tiles")); // of 119
    }

    void eachEpochAugmentsAnew() {
        openAt(Wide);
        showOfImage("Before and after");
        const auto& view = named<QWidget>(*m_window, "A tile before and after augmentation");
        const QString first = view.accessibleDescription();
        QVERIFY(first.contains("Values change by") && !first.contains("0.00"));
        QTest::keyClick(&named<QWidget>(*m_window, "Epoch"), Qt::Key_Up);
        QTRY_VERIFY(view.accessibleDescription() != first);
    }

    void theReplayEndsInTheTrainersPacks() {
        const auto real = packsBy("internvl");
        BufferReplay replay(packsBy("best"), 1);
        int byTokens = 0;
        int byTiles = 0;
        while (!replay.isAtEnd()) {
            replay.advance();
            for (int buffer = 0; buffer <= replay.arrival().refusals; ++buffer) {
                const auto& [contents, excess] = replay.buffers().at(buffer);
                Load total = replay.sample().loads.front();
                for (const Load load : contents.loads) total = total + load;
                QCOMPARE(excess, (Load{std::max(0, total.tokens - 400), std::max(0, total.tiles - 10)}));
                QCOMPARE(excess == Load{}, buffer == replay.arrival().refusals);
                byTokens += excess.tokens > 0 ? 1 : 0;
                byTiles += excess.tiles > 0 ? 1 : 0;
            }
        }
        QVERIFY(byTokens > 0 && byTiles > 0);
        StreamingBuffers packer = replay.packer();
        packer.flush();
        QCOMPARE(packer.emitted().members, real->epoch.packs.members);
        QCOMPARE(packer.emitted().starts, real->epoch.packs.starts);
        QCOMPARE(BufferReplay(real, 64).packer().emitted().members, replay.packer().emitted().members);
        QCOMPARE(comparePackers(*packsBy("best"))[1].statistics.tokenFill, real->statistics.tokenFill);
    }

    void theBuffersStepAndPlay() {
        openAt(Wide);
        showOfPacks(2);
        awaitText(*m_window, "opens buffer 0.");
        for (const char* button : {"Next", "Next", "Back"}) click(*m_window, button);
        awaitText(*m_window, "2 of 64");
        QTest::keyClick(&named<QWidget>(*m_window, "Samples that have arrived"), Qt::Key_End);
        click(*m_window, "Back");
        click(*m_window, "Play");
        awaitText(*m_window, "It is the last");
        click(*m_window, "Show Row");
        QCOMPARE(m_window->selection().row(), m_window->findChild<BufferView*>()->replay()->sample().rows.front());
    }

    void aPackShowsItsPositionsAndWeights() {
        openAt(LargeSquare);
        showOfPacks(1);
        const auto tokens = std::ssize(document().corpus()->sample(LargeSquare).tokens.ids);
        auto& lanes = named<QWidget>(*m_window, "Attention, position ids and loss weights of the selected pack");
        QVERIFY(lanes.accessibleDescription().contains(QString("row 3 · position %1 ·").arg(tokens - 1)));

        const PackTokens pack = readPackTokens(*packsBy("best"), 0);
        QVERIFY(pack.spans.size() > 1);
        for (const SampleSpan& span : pack.spans) {
            QCOMPARE(pack.tokens[span.begin].position, 0);
            QVERIFY(pack.attends(span.end - 1, span.begin) && !pack.attends(span.begin, span.begin + 1));
            QVERIFY(!pack.attends(span.begin, span.begin - 1));
            double squares = 0; // under square-root weights they sum to 1 in each sample
            for (std::int64_t token = span.begin; token < span.end; ++token)
                squares += std::pow(pack.tokens[token].weight, 2);
            QVERIFY(std::abs(squares - 1) < 1e-4);
        }
    }

    void aPairsSidesShareTheQuestionOnly() {
        m_tiny->project.datasets.clear();
        m_tiny->addDataset("pairs", "{\"question\": \"Which?\", \"chosen\": \"This.\", \"rejected\": \"No other.\"}\n");
        m_tiny->project.stages = {{.name = "preference"}};
        const PackTokens pack = readPackTokens(*packsBy("best"), 0);
        const auto [begin, sharedEnd, rejectedBegin, end] = pack.spans.at(0);
        QCOMPARE(std::ssize(pack.tokens), end);
        QVERIFY(sharedEnd < rejectedBegin && rejectedBegin < end);
        QCOMPARE(pack.tokens[rejectedBegin].position, sharedEnd);
        QVERIFY(pack.attends(end - 1, sharedEnd - 1) && !pack.attends(end - 1, sharedEnd));
    }
};

QTEST_MAIN(TestTilesAndPacks)
#include "test_tiles_and_packs.moc"
