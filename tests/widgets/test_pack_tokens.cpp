#include "engine/model/batch.h"
#include "tests/support/tiny_data.h"
#include "widgets/packs/pack_tokens.h"

#include <QTest>

#include <numeric>

using namespace tilewright;
using namespace tilewright::test;

namespace {

Batch batchOf(const PackTokens& pack, LossWeighting weighting) {
    std::vector<LoadedSample> samples;
    for (const std::int64_t row : pack.contents.rows) {
        LoadedSample& loaded = samples.emplace_back(LoadedSample::of(pack.corpus->sample(row), std::nullopt, {}));
        if (!loaded.sample.rejected.ids.empty()) loaded.branches.push_back(loaded.sample.rejected);
    }
    return makeBatch(samples, {.weighting = weighting}, {});
}

template <class T>
std::vector<T> valuesOf(const at::Tensor& tensor) {
    return {tensor.const_data_ptr<T>(), tensor.const_data_ptr<T>() + tensor.numel()};
}

/// For each row of the batch, the rows that it attends to.
std::vector<std::vector<std::int64_t>> keysOf(const ops::Segments& segments) {
    std::vector<std::int64_t> keyRows(std::reduce(segments.keyLengths.begin(), segments.keyLengths.end()));
    std::iota(keyRows.begin(), keyRows.end(), 0);
    if (segments.keyRows.defined()) keyRows = valuesOf<std::int64_t>(segments.keyRows);
    std::vector<std::vector<std::int64_t>> keys;
    auto first = keyRows.begin();
    for (std::size_t segment = 0; segment < segments.lengths.size(); ++segment) {
        const int all = segments.keyLengths[segment];
        for (int seen = all - segments.lengths[segment] + 1; seen <= all; ++seen)
            keys.emplace_back(first, first + seen);
        first += all;
    }
    return keys;
}

void compare(const PackTokens& pack, const Batch& batch) {
    QVERIFY(pack.spans.size() > 2);
    const auto ids = valuesOf<std::int64_t>(batch.ids);
    const auto positions = valuesOf<float>(batch.positions);
    const auto keys = keysOf(batch.segments);
    QCOMPARE(pack.tokens.size(), ids.size());
    for (std::int64_t query = 0; query < std::ssize(ids); ++query) {
        QCOMPARE(pack.tokens[query].id, ids[query]);
        QCOMPARE(static_cast<float>(pack.tokens[query].position), positions[query]);
        std::vector<std::int64_t> seen;
        for (std::int64_t key = 0; key < std::ssize(ids); ++key)
            if (pack.attends(query, key)) seen.push_back(key);
        QCOMPARE(seen, keys[query]);
    }
}

} // namespace

/// The Inside tab cannot use LibTorch, so it is held here to what the trainer gives the model.
class TestPackTokens : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void samplesAreAsInTheBatch() {
        TinyProject tiny;
        writePicture(tiny.folder / "a.png", {112, 56});
        tiny.addDataset("mixed", chatRow({"<image>\nWhat?", "A gradient.", "Sure?", "Yes."}, {"a.png"}) +
                                     chatRow({"Say", "This."}) + chatRow({"More", "And a little more."}));
        const PackTokens pack = readPackTokens(planStagePacks(tiny.open(), 0), 0);
        const Batch batch = batchOf(pack, LossWeighting::Square);
        compare(pack, batch);
        std::vector<float> weights(pack.tokens.size());
        const auto ofLosses = valuesOf<float>(batch.weights);
        for (std::size_t loss = 0; const std::int64_t row : valuesOf<std::int64_t>(batch.targetRows))
            weights.at(row + 1) = ofLosses.at(loss++);
        for (std::size_t token = 0; token < weights.size(); ++token)
            QCOMPARE(pack.tokens[token].weight, weights[token]);
    }

    void pairsAreAsInTheBatch() {
        TinyProject tiny;
        tiny.addDataset("pairs", R"({"question": "Which?", "chosen": "This.", "rejected": "No other."}
{"question": "Alike?", "chosen": "It is red.", "rejected": "It is a blue one."}
{"question": "Short?", "chosen": "Yes, it is.", "rejected": "Yes"}
)");
        tiny.project.stages = {{.name = "preference"}};
        const PackTokens pack = readPackTokens(planStagePacks(tiny.open(), 0), 0);
        compare(pack, batchOf(pack, LossWeighting::Token));
    }
};

QTEST_GUILESS_MAIN(TestPackTokens)
#include "test_pack_tokens.moc"
