#include "engine/base/files.h"
#include "engine/base/parallel.h"
#include "engine/base/random.h"
#include "engine/vision/image_file.h"
#include "engine/vision/media_reader.h"
#include "engine/vision/tiles.h"
#include "tests/support/scratch.h"

#include <QTest>
#include <hwy/targets.h>

#include <sys/stat.h>

#include <optional>

using namespace tilewright;
using Kind = ImageError::Kind;

namespace {

Image noise(ImageSize size) {
    Random random(size.area(), DrawSite::Demo);
    Image image{size, std::vector<std::uint8_t>(imageBytes(size))};
    for (std::uint8_t& value : image.pixels) value = static_cast<std::uint8_t>(random.next());
    return image;
}

/// The rule as upstream states it: every grid, by ascending size.
TilePlan referenceGrid(ImageSize image, const TileConfig& config) {
    TilePlan best;
    double nearest = INFINITY;
    for (int count = config.minTiles; count <= config.maxTiles; ++count) {
        for (int columns = 1; columns <= count; ++columns) {
            const int rows = count / columns;
            if (rows * columns != count) continue;
            const double distance = std::abs((1.0 * image.width / image.height) - (1.0 * columns / rows));
            const bool fillsHalf = static_cast<double>(image.area()) > 0.5 * config.tileSide * config.tileSide * count;
            if (distance < nearest || (distance == nearest && fillsHalf)) best = {columns, rows, count > 1};
            nearest = std::min(nearest, distance);
        }
    }
    return best;
}

/// Nothing if the picture is read, or if the message does not name the file.
std::optional<Kind> refusalOf(const std::filesystem::path& path) {
    try {
        std::ignore = openMedia(MediaSource{path}, MediaKind::Image)->read(0, 0);
    } catch (const ImageError& error) {
        if (std::string_view(error.what()).starts_with(path.string())) return error.kind();
    }
    return std::nullopt;
}

} // namespace

class TestVision : public QObject {
    Q_OBJECT

    test::Scratch m_scratch;

    std::filesystem::path save(const std::string& bytes) {
        std::filesystem::remove(m_scratch / "picture"); // overwriting would wait for the disk
        File::create(m_scratch / "picture").write(bytes);
        return m_scratch / "picture";
    }

    std::string jpegOf(const Image& image) {
        writeJpeg(m_scratch / "made.jpg", image, 90);
        return readFile(m_scratch / "made.jpg");
    }

private Q_SLOTS:
    void plansThePublishedGrids_data() {
        QTest::addColumn<QSize>("image");
        QTest::addColumn<int>("maxTiles");
        QTest::addColumn<QSize>("grid");
        QTest::addColumn<int>("tiles");
        QTest::newRow("just under half of 2x2") << QSize(633, 633) << 12 << QSize(1, 1) << 1;
        QTest::newRow("just over half of 2x2") << QSize(634, 634) << 12 << QSize(2, 2) << 5;
        QTest::newRow("just over half of 3x3") << QSize(951, 951) << 12 << QSize(3, 3) << 10;
        QTest::newRow("exactly half of 4x2") << QSize(1792, 448) << 16 << QSize(4, 1) << 5;
        QTest::newRow("screen") << QSize(1920, 1080) << 12 << QSize(4, 2) << 9;
        QTest::newRow("small") << QSize(100, 75) << 12 << QSize(4, 3) << 13;
        QTest::newRow("strip") << QSize(5000, 100) << 12 << QSize(12, 1) << 13;
        QTest::newRow("tie of two ratios, large") << QSize(1250, 1000) << 6 << QSize(3, 2) << 7;
        QTest::newRow("tie of two ratios, small") << QSize(500, 400) << 6 << QSize(1, 1) << 1;
    }

    void plansThePublishedGrids() {
        QFETCH(QSize, image);
        QFETCH(int, maxTiles);
        const TilePlan plan = planTiles({image.width(), image.height()}, {.maxTiles = maxTiles});
        QTEST(QSize(plan.columns, plan.rows), "grid");
        QTEST(plan.tileCount(), "tiles");
    }

    void plansAsTheFullSearchDoes() {
        Random random(1, DrawSite::Demo);
        const auto upTo = [&](int most) { return 1 + static_cast<int>(random.below(most)); };
        for (int trial = 0; trial < 50'000; ++trial) {
            const int unit = upTo(300); // small ratios give many ties
            const ImageSize image{unit * upTo(24), unit * upTo(24)};
            const TileConfig config{.minTiles = trial % 2 == 0 ? 1 : upTo(12), .maxTiles = upTo(40)};
            QVERIFY2(planTiles(image, config) == referenceGrid(image, config), qPrintable(QString::number(trial)));
        }
    }

    void leavesOutTheThumbnailOnRequest() { QCOMPARE(planTiles({800, 600}, {.useThumbnail = false}).tileCount(), 12); }

    void sharesTheBudget() {
        QCOMPARE(shareTileBudget({}, 1), TileConfig{});
        QCOMPARE(shareTileBudget({}, 5).maxTiles, 2);
        QCOMPARE(shareTileBudget({}, 13).maxTiles, 1);
        QCOMPARE(planTiles({900, 300}, shareTileBudget({.minTiles = 4}, 4)), (TilePlan{3, 1, true}));
    }

    void resizesAlikeOnEveryInstructionSet() {
        const std::vector<std::pair<ImageSize, ImageSize>> jobs{{{131, 97}, {301, 200}}, {{400, 333}, {70, 90}},
                                                                {{45, 700}, {66, 33}},   {{250, 90}, {101, 47}},
                                                                {{64, 64}, {64, 70}},    {{3, 2}, {5, 90}}};
        const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
        for (const auto& [from, to] : jobs) {
            const Image expected = resize(noise(from), to);
            for (const std::int64_t target : targets) {
                hwy::SetSupportedTargetsForTest(target);
                const Image resized = resize(noise(from), to);
                hwy::SetSupportedTargetsForTest(0);
                QVERIFY2(resized == expected, hwy::TargetName(target));
            }
        }
    }

    void cutsTheGridRowByRowAndThenTheThumbnail() {
        constexpr int kSide = 20;
        const Image image = noise({3 * kSide, 2 * kSide});
        std::vector<std::uint8_t> tiles(7 * tileBytes(kSide));
        cutTiles(image, {3, 2, true}, kSide, tiles);
        for (int tile = 0; tile < 6; ++tile) {
            for (int y = 0; y < kSide; ++y) {
                const int pixel = ((((tile / 3) * kSide) + y) * image.size.width) + ((tile % 3) * kSide);
                QVERIFY(std::ranges::equal(std::span(tiles).subspan(imageBytes({kSide, (tile * kSide) + y}), kSide * 3),
                                           std::span(image.pixels).subspan(pixel * 3, kSide * 3)));
            }
        }
        QVERIFY(std::ranges::equal(std::span(tiles).last(tileBytes(kSide)), resize(image, {kSide, kSide}).pixels));
    }

    void refusesRoomOfTheWrongSize() {
        std::vector<std::uint8_t> room(tileBytes(8));
        QVERIFY_THROWS_EXCEPTION(Error, cutTiles(noise({9, 9}), {2, 1, false}, 8, room));
        QVERIFY_THROWS_EXCEPTION(Error, degradeAsJpeg(room, 9, 80));
        QVERIFY_THROWS_EXCEPTION(Error, std::ignore = resize(noise({9, 9}), {0, 4}));
        QVERIFY_THROWS_EXCEPTION(Error, std::ignore = planTiles({0, 4}, {}));
    }

    void readsBackWhatItWrote() {
        const Image image = noise({257, 190});
        writePng(m_scratch / "named.jpg", image);
        QCOMPARE(readImage(m_scratch / "named.jpg"), image);

        writeJpeg(m_scratch / "named.png", image, 100);
        const Image lossy = readImage(m_scratch / "named.png");
        QCOMPARE(readImageSize(m_scratch / "named.png"), image.size);
        // Colour noise survives only without chroma subsampling.
        QVERIFY(
            std::ranges::equal(lossy.pixels, image.pixels, [](int one, int two) { return std::abs(one - two) < 6; }));
    }

    void findsEveryCutThatLosesPixels() {
        const Image image = noise({24, 24});
        writePng(m_scratch / "made.png", image);
        // What follows the pixels is an end marker of 2 bytes, or an end chunk of 12.
        for (const auto& [bytes, end] :
             {std::pair(jpegOf(image), 2), std::pair(readFile(m_scratch / "made.png"), 12)}) {
            const Image whole = readImage(save(bytes));
            QCOMPARE(readImage(save(bytes.substr(0, bytes.size() - end))), whole);
            for (std::size_t kept = 4; kept < bytes.size() - end; ++kept)
                QCOMPARE(refusalOf(save(bytes.substr(0, kept))), Kind::Damaged);
        }
    }

    void findsADownloadPaddedWithZeros() {
        std::string jpeg = jpegOf(noise({64, 64}));
        std::fill(jpeg.begin() + (std::ssize(jpeg) / 2), jpeg.end(), '\0');
        QCOMPARE(refusalOf(save(jpeg)), Kind::Damaged);
    }

    void toleratesStrayBytesInAJpeg() {
        std::string jpeg = jpegOf(noise({64, 64}));
        const Image clean = readImage(save(jpeg));
        QCOMPARE(readImage(save(jpeg + "a trailer")), clean);
        QCOMPARE(readImage(save(jpeg.insert(jpeg.find("\xFF\xDB"), "stray"))), clean);
    }

    void refusesAHugePictureFromItsHeader() {
        std::string jpeg = jpegOf(noise({8, 8}));
        jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xEA\x60\xEA\x60");
        QCOMPARE(refusalOf(save(jpeg)), Kind::TooLarge);
        QVERIFY(test::errorOf([&] { std::ignore = readImageSize(save(jpeg)); }).find("60000x60000") !=
                std::string::npos);
    }

    void tellsTheKindsOfFailureApart() {
        QCOMPARE(refusalOf(m_scratch / "absent.png"), Kind::Missing);
        QCOMPARE(refusalOf(save("") / "below-a-file.png"), Kind::Missing);
        QCOMPARE(refusalOf(m_scratch.path()), Kind::Unreadable);
        QCOMPARE(mkfifo((m_scratch / "pipe").c_str(), 0600), 0);
        QCOMPARE(refusalOf(m_scratch / "pipe"), Kind::Unreadable);
        QCOMPARE(refusalOf(save("")), Kind::Damaged);
        QCOMPARE(refusalOf(save("<html>404 Not Found</html>")), Kind::Unsupported);
        QCOMPARE(refusalOf(save("BMW and other words")), Kind::Unsupported);
    }

    void loadsTheModuleFromManyThreadsAtOnce() {
        const QByteArray bmp =
            QByteArray::fromHex("424d 1e000000 00000000 1a000000 0c000000 0100 0100 0100 1800 030201 00");
        const auto path = save(bmp.toStdString());
        std::vector<Image> images(16);
        parallelFor(std::ssize(images), 8, [&](std::int64_t index) { images[index] = readImage(path); });
        for (const Image& image : images) QCOMPARE(image, (Image{{1, 1}, {1, 2, 3}}));
    }
};

QTEST_APPLESS_MAIN(TestVision)
#include "test_vision.moc"
