#include "engine/model/adapter_tensors.h"
#include "engine/model/fresh_weights.h"
#include "engine/model/tuning.h"
#include "engine/ops/tensor_memory.h"
#include "engine/project/tuning_settings.h"
#include "engine/train/fit/state_bytes.h"
#include "engine/train/optimiser.h"
#include "engine/train/pack_runner.h"
#include "tests/support/test_device.h"

#include <QScopeGuard>
#include <QTest>

using namespace tilewright;

namespace {

constexpr std::array kStages{"1", "1.5", "2", "finetune", "lora", "qlora"};

template <class T>
T oneOf(Random& random, std::initializer_list<T> values) {
    return std::data(values)[random.below(std::ssize(values))];
}

BlockConfig drawBlock(Random& random, bool ofDecoder) {
    const int width = oneOf(random, {64, 128, 192});
    const int headSize = oneOf(random, {16, 32});
    return {.width = width,
            .hiddenWidth = width * oneOf(random, {2, 4, 5}),
            .queryHeads = width / headSize,
            .keyValueHeads = width / headSize / (ofDecoder ? oneOf(random, {1, 2}) : 1),
            .headSize = headSize,
            .epsilon = 1e-6,
            .causal = ofDecoder,
            .layerNorm = !ofDecoder,
            .gated = ofDecoder,
            .layerScale = !ofDecoder && oneOf(random, {false, true}),
            .qkvBias = true,
            .activation = oneOf(random, {Activation::Gelu, Activation::QuickGelu}),
            .qkNorm = oneOf(random, {QkNorm::None, QkNorm::None, ofDecoder ? QkNorm::EachHead : QkNorm::AllHeads})};
}

ModelConfig drawModel(Random& random) {
    ModelConfig config{EncoderConfig{.block = drawBlock(random, false),
                                     .layers = oneOf(random, {1, 3, 5}),
                                     .tileSide = oneOf(random, {32, 48}),
                                     .patchSide = 4,
                                     .family = oneOf(random, {EncoderFamily::InternVit, EncoderFamily::Clip})},
                       DecoderConfig{.block = drawBlock(random, true),
                                     .layers = oneOf(random, {1, 3, 5}),
                                     .vocabulary = oneOf(random, {300, 6000}),
                                     .contextLength = 8192,
                                     .tiedHead = oneOf(random, {false, true})}};
    config.decoder.ropeFrequencies.assign(config.decoder.block.headSize / 2, 0.01F);
    return config;
}

/// Pictures, then a prompt, then the answer.
LoadedSample sampleOf(Workload work, const EncoderConfig& encoder, const Device& device) {
    LoadedSample loaded;
    for (int position = 0; position < work.tokens; ++position) {
        const bool isImage = position < work.tiles * encoder.tokensPerTile();
        loaded.sample.tokens.ids.push_back(position % 300);
        loaded.sample.tokens.origins.push_back({.kind = isImage ? TokenKind::ImageContext : TokenKind::Text,
                                                .supervised = position >= work.tokens - work.targets});
    }
    if (work.tiles == 0) return loaded;
    loaded.sample.images.push_back({.plan = {.columns = work.tiles}});
    loaded.tiles = device.staging({work.tiles, encoder.tileSide, encoder.tileSide, 3}, at::kByte).fill_(100);
    return loaded;
}

NamedTensors weightsFor(const ModelConfig& config, const PartPlans& parts) {
    NamedTensors weights = freshWeights(config, "", 1);
    for (const Part part : kParts) {
        if (parts[part].fourBitParameters > 0) markFourBit(weights, config, part);
        if (parts[part].rank > 0)
            addFreshAdapters(weights, config, part, {parts[part].rank, 1}, Random(2, DrawSite::Demo));
    }
    return weights;
}

} // namespace

class TestMemoryEstimate : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void isWithinATenthOfThePeak_data() {
        QTest::addColumn<int>("seed");
        const int cases = std::max(48, qEnvironmentVariableIntValue("TILEWRIGHT_MEMORY_CASES"));
        for (int seed = 0; seed < cases; ++seed) QTest::addRow("%d", seed) << seed;
    }

    void isWithinATenthOfThePeak() {
        QFETCH(int, seed);
        Random random(seed, DrawSite::Demo);
        const Device device = test::testDevice(oneOf(random, {"float32", "bfloat16"}));
        const ModelConfig config = drawModel(random);
        StageSpec stage{.name = kStages.at(seed % kStages.size())};
        if (stage.name.ends_with("lora")) {
            stage.settings.set(setting::kLoraDecoder.key, 4);
            stage.settings.set(setting::kLoraEncoder.key, oneOf(random, {0, 4}));
        }
        const PartPlans parts = planParts({}, config, stage, 0);
        const NamedTensors weights = weightsFor(config, parts);

        Workload work{.tiles = oneOf(random, {0, 1, 6}), .targets = oneOf(random, {8, 200})};
        work.tokens = (work.tiles * config.encoder->tokensPerTile()) + oneOf(random, {20, 400}) + work.targets;
        LoadedSample sample = sampleOf(work, *config.encoder, device);
        if (oneOf(random, {false, false, true})) { // a pair, whose sides part where the answer begins
            TokenSequence& rejected = sample.branches.emplace_back(sample.sample.tokens);
            rejected.ids[work.tokens - work.targets] ^= 1;
            work = {work.tokens + work.targets + 1, work.tiles, 2 * work.targets, work.tokens - work.targets - 1};
        }

        const std::int64_t before = tensorBytes(device);
        Model model(config);
        model.load(weights, device, trainedPartsOf(parts));
        Optimiser optimiser(model.parameters());
        const std::int64_t state = tensorBytes(device) - before;
        PackRunner runner(model, planMemory(model, oneOf(random, {0, 0, 2, 99})),
                          {.adapterDropout = oneOf(random, {0.0, 0.05})});
        resetPeakTensorBytes(device);
        runner.run({sample});
        std::ignore = runner.takeLosses();
        optimiser.update({});

        // Apart, so that a large state cannot hide a wrong count of activations.
        const MemoryPlan& plan = runner.plan();
        const auto ratio = [](std::int64_t planned, std::int64_t measured) {
            return static_cast<double>(planned) / static_cast<double>(measured);
        };
        const double ofState = ratio(stateBytesOf(parts, config, plan.valueBytes).total(), state);
        const double ofActivations =
            ratio(plan.activationBytes(work, plan.recomputationFor(work)), peakTensorBytes(device) - before - state);
        qInfo("planned / measured: state %.3f, activations %.3f", ofState, ofActivations);
        QVERIFY2(std::abs(ofState - 1) < 0.1, qPrintable(QString::number(ofState)));
        QVERIFY2(std::abs(ofActivations - 1) < 0.1, qPrintable(QString::number(ofActivations)));
    }

    void scoringGoesOnInSmallerPieces() {
        Random random(1, DrawSite::Demo);
        const Device device = openDevice("cpu", "float32", 0); // a GPU's limit is set once
        const ModelConfig config = drawModel(random);
        Model model(config);
        model.load(weightsFor(config, {}), device, {});
        const std::vector pack(8, sampleOf({200, 1, 50}, *config.encoder, device));
        PackRunner runner(model, planMemory(model, -1), {});
        resetPeakTensorBytes(device);
        runner.score(pack);
        const double whole = runner.takeLosses().back().mean();

        setMemoryLimit((tensorBytes(device) + peakTensorBytes(device)) / 2);
        const auto lift = qScopeGuard([] { setMemoryLimit(std::nullopt); });
        runner.score(pack);
        const std::vector<SampleLoss> losses = runner.takeLosses();
        QCOMPARE(losses.size(), pack.size());
        for (const SampleLoss& loss : losses) QVERIFY(std::abs(loss.mean() - whole) < 1e-5);
    }
};

QTEST_APPLESS_MAIN(TestMemoryEstimate)
#include "test_memory_estimate.moc"
