#include "engine/train/memory_plan.h"

#include <QTest>

using namespace tilewright;

namespace {

/// InternVL2.5-1B's shape.
MemoryPlan planWith(std::int64_t freeBytes, TrainedParts trained = {true, true, true}) {
    const EncoderConfig encoder{.block = {1024, 4096, 16, 16, 64}, .layers = 24, .tileSide = 448, .patchSide = 14};
    const DecoderConfig decoder{.block = {896, 4864, 14, 2, 64}, .layers = 24, .vocabulary = 151674};
    return {{{encoder, decoder}, trained, 2, Backend::FlashGpu}, freeBytes, 2048, 32768};
}

constexpr std::int64_t kGb = 1'000'000'000;

} // namespace

class TestMemoryPlan : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void keepsAPackWholeWhereItFits() {
        const std::vector<Piece> pieces = planWith(200 * kGb).split(std::vector<Workload>(8, {2000, 6, 300}));
        QCOMPARE(pieces.size(), 1);
        QCOMPARE(pieces[0].recomputation, Recomputation{});
    }

    void cutsAPackBeforeItRecomputes() {
        const std::vector<Piece> pieces = planWith(20 * kGb).split(std::vector<Workload>(8, {2000, 6, 300}));
        QVERIFY(pieces.size() > 1);
        std::size_t next = 0;
        for (const Piece& piece : pieces) {
            QCOMPARE(piece.first, next);
            QCOMPARE(piece.recomputation, Recomputation{});
            next += piece.count;
        }
        QCOMPARE(next, 8);
    }

    void recomputesNoMoreThanItMust() {
        const Workload load{4000, 13, 500};
        for (std::int64_t free = 4 * kGb; free <= 12 * kGb; free += kGb) {
            const MemoryPlan plan = planWith(free);
            Recomputation chosen = plan.recomputationFor(load);
            QVERIFY(plan.activationBytes(load, chosen) <= free);
            --(chosen.encoderBlocks > 0 ? chosen.encoderBlocks : chosen.decoderBlocks);
            QVERIFY(plan.activationBytes(load, chosen) > free);
        }
    }

    void shrinksUntilOneRowIsWhollyRecomputed() {
        MemoryPlan plan = planWith(200 * kGb);
        plan.forcedBlocks = 0;
        const std::vector<Workload> pack(8, {2000, 6, 300});
        Piece piece = plan.split(pack).front();
        while (plan.shrinkBelow(piece)) {
            const Piece smaller = plan.split(pack).front();
            QVERIFY(plan.activationBytes(smaller.work, smaller.recomputation) <=
                    plan.activationBytes(piece.work, piece.recomputation));
            piece = smaller;
        }
        QCOMPARE(piece.count, 1);
        QCOMPARE(piece.recomputation, (Recomputation{24, 24}));
    }

    void setsTextApartWhileTheDecoderIsFrozen() {
        const std::vector<Workload> samples{{300, 1}, {300, 1}, {100, 0}};
        QCOMPARE(planWith(200 * kGb, {.projector = true}).split(samples).size(), 2);
        QCOMPARE(planWith(200 * kGb).split(samples).size(), 1);
    }
};

QTEST_APPLESS_MAIN(TestMemoryPlan)
#include "test_memory_plan.moc"
