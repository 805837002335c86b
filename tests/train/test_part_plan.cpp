#include "engine/base/json.h"
#include "engine/ops/tensor_memory.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"
#include "engine/train/fit/state_bytes.h"
#include "engine/train/memory_plan.h"
#include "tests/support/checks.h"

#include <QTest>

using namespace tilewright;

namespace {

constexpr std::int64_t kFree = 15'500'000'000; // of a 16 GiB card, after CUDA's context and a desktop

/// InternVL2.5-8B's shape.
ModelConfig eightBillion() {
    return parseModelConfig(Json::parse(R"({"model_type":"internvl_chat", "select_layer":-1, "ps_version":"v2",
        "vision_config":{"image_size":448, "patch_size":14, "hidden_size":1024, "intermediate_size":4096,
                         "num_hidden_layers":24, "num_attention_heads":16, "qkv_bias":true, "qk_normalization":false,
                         "norm_type":"layer_norm"},
        "llm_config":{"architectures":["InternLM2ForCausalLM"], "model_type":"internlm2", "hidden_size":4096,
                      "intermediate_size":14336, "num_attention_heads":32, "num_key_value_heads":8, "bias":false,
                      "num_hidden_layers":32, "vocab_size":92553, "tie_word_embeddings":false}})"),
                            "config.json");
}

/// InternVL2.5-1B's and -2B's shapes.
ModelConfig smaller(int billions) {
    ModelConfig config = eightBillion();
    DecoderConfig& decoder = config.decoder;
    BlockConfig& block = decoder.block;
    std::tie(block.width, block.hiddenWidth, block.queryHeads, block.keyValueHeads, block.headSize,
             decoder.vocabulary) =
        billions == 1 ? std::tuple(896, 4864, 14, 2, 64, 151674) : std::tuple(2048, 8192, 16, 8, 128, 92553);
    decoder.layers = 24;
    return config;
}

MemoryPlan planOn(const ModelConfig& config, const PartPlans& parts, std::int64_t freeBytes) {
    const PassShape shape{config,
                          trainedPartsOf(parts),
                          2,
                          Backend::FlashGpu,
                          {{false, false, parts[Part::Decoder].fourBitParameters > 0}},
                          true};
    return planMemory(shape, freeBytes - stateBytesOf(parts, config, 2).total(), 0);
}

} // namespace

class TestPartPlan : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void countsWhatInternVlPublishes() {
        const PartPlans parts = planParts({}, eightBillion(), {.name = "lora"}, 0);
        QCOMPARE(parts[Part::Decoder].trainedParameters, 37'748'736);
        QCOMPARE(parts[Part::Encoder].trainedParameters + parts[Part::Projector].trainedParameters, 0);
        QCOMPARE(parts[Part::Encoder].parameters + parts[Part::Projector].parameters + parts[Part::Decoder].parameters,
                 8'075'365'376);
    }

    void fourBitsFitSixteenGigabytes_data() {
        QTest::addColumn<int>("rank");
        QTest::addColumn<int>("tokens");
        QTest::newRow("InternVL's rank and context") << 16 << 8192;
        QTest::newRow("Firefly's rank") << 64 << 4096;
    }

    void fourBitsFitSixteenGigabytes() {
        QFETCH(int, rank);
        QFETCH(int, tokens);
        const ModelConfig config = eightBillion();
        StageSpec stage{.name = "qlora"};
        stage.settings.set(setting::kLoraDecoder.key, rank);
        const PartPlans parts = planParts({}, config, stage, 0);
        const std::int64_t state = stateBytesOf(parts, config, 2).total();
        const MemoryPlan plan = planOn(config, parts, kFree);
        const Workload sample{tokens, 13, tokens - (13 * 256)};
        const Recomputation recomputation = plan.recomputationFor(sample);
        qInfo("state %lld, activations %lld with %d blocks recomputed", static_cast<long long>(state),
              static_cast<long long>(plan.activationBytes(sample, recomputation)), recomputation.decoderBlocks);
        QVERIFY(plan.activationBytes(sample, recomputation) <= plan.freeBytes);
        QVERIFY(stateBytesOf(planParts({}, config, {.name = "lora"}, 0), config, 2).total() > kFree);
    }

    void aDefaultPackGoesThroughSixteenGigabytesInPieces() {
        const ModelConfig config = eightBillion();
        const PartPlans parts = planParts({}, config, {.name = "qlora"}, 0);
        const MemoryPlan plan = planOn(config, parts, kFree);
        const int packTokens = setting::kPackTokens.defaultValue;
        const int packTiles = setting::kPackTiles.defaultValue;
        for (const Workload sample :
             std::vector<Workload>{{64, 0, 60}, {340, 1, 80}, {4096, 12, 1000}, {3500, 13, 150}, {8192, 24, 2000}}) {
            const std::vector pack(std::min(packTokens / sample.tokens, packTiles / std::max(1, sample.tiles)), sample);
            for (const Piece& piece : plan.split(pack))
                QVERIFY(plan.activationBytes(piece.work, piece.recomputation) <= plan.freeBytes);
        }
    }

    void oneSampleOf8192TokensFitsASmallCard_data() {
        QTest::addColumn<int>("billions");
        QTest::addColumn<QString>("stage");
        QTest::addColumn<qint64>("card");
        QTest::newRow("2B LoRA") << 2 << "lora" << qint64{10'000'000'000};
        QTest::newRow("all of the 1B") << 1 << "2" << qint64{24'000'000'000};
    }

    void oneSampleOf8192TokensFitsASmallCard() {
        QFETCH(int, billions);
        QFETCH(QString, stage);
        QFETCH(qint64, card);
        const ModelConfig config = smaller(billions);
        const PartPlans parts = planParts({}, config, {.name = stage.toStdString()}, 0);
        const MemoryPlan plan = planOn(config, parts, card - kGpuContextBytes);
        const std::int64_t state = stateBytesOf(parts, config, 2).total();
        for (const Workload sample : std::vector<Workload>{{8192, 0, 8191}, {8192, 13, 4800}, {8192, 31, 200}}) {
            const Recomputation chosen = plan.recomputationFor(sample);
            const std::int64_t activations = plan.activationBytes(sample, chosen);
            qInfo() << sample.tiles << "tiles: state" << state << "activations" << activations << "recomputed"
                    << chosen.encoderBlocks << chosen.decoderBlocks << "at least"
                    << plan.activationBytes(sample, plan.mostRecomputation(sample));
            QVERIFY(activations <= plan.freeBytes);
        }
    }

    void refusesFullTrainingInFourBits() {
        StageSpec stage{.name = "finetune"};
        stage.settings.set(setting::kFourBitParts.key, "decoder");
        VERIFY_REFUSED(planParts({}, eightBillion(), stage, 0), "cannot train in full in 4 bits");
    }
};

QTEST_APPLESS_MAIN(TestPartPlan)
#include "test_part_plan.moc"
