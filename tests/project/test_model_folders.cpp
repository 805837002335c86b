#include "engine/project/metrics.h"
#include "engine/project/model_profile.h"
#include "engine/project/project.h"
#include "engine/project/run_folder.h"
#include "engine/project/setting_list.h"
#include "tests/support/checks.h"

#include <fcntl.h>

#include <cmath>
#include <memory>

using namespace tilewright;
using namespace tilewright::setting;
using test::put;
using test::putJson;
namespace fs = std::filesystem;

class TestModelFolders : public QObject {
    Q_OBJECT

    std::unique_ptr<test::Scratch> m_scratch;
    RunFolder m_run;

    /// The run's base model with this config.
    [[nodiscard]] ModelProfile profileOf(const std::string& config) const {
        putJson(m_run.baseModel() / "config.json", config);
        return readModelProfile({.folder = m_run.baseModel()});
    }

    static ModelLocation locate(const fs::path& model, ModelFiles files = ModelFiles::ConfigAndTokenizer) {
        return locateModel(model.string(), files, {});
    }

private Q_SLOTS:
    void init() {
        m_scratch = std::make_unique<test::Scratch>();
        m_run = {*m_scratch / "run"};
        fs::create_directories(m_run.baseModel());
        Tokenizer::train(std::vector<std::string>{"tiles"}, 256)
            .withSpecialTokens(requiredTokens(loadChatTemplate("internvl2_5")))
            .save(m_run.baseModel());
        writeRunStatus(m_run, {.state = RunState::Stopped});
    }

    void locatesRunsAndCheckpoints() {
        VERIFY_REFUSED(locate(m_run.path), "no checkpoint yet");
        for (const fs::path& folder : {m_run.checkpoint(0, 1000), m_run.checkpoint(1, 10), m_run.checkpoint(1, 9),
                                       m_run.checkpoints() / ".03-step-1.partial"})
            fs::create_directories(folder);
        QCOMPARE(locate(m_run.path / "").folder, m_run.baseModel());
        QCOMPARE(locate(m_run.path).checkpoint, m_run.checkpoint(1, 10));
        QCOMPARE(locate(m_run.checkpoint(0, 1000) / "").folder, m_run.baseModel());
        QCOMPARE(locate(m_run.checkpoint(0, 1000) / "").checkpoint, m_run.checkpoint(0, 1000));
        QVERIFY(locate(m_run.baseModel()).checkpoint.empty());
    }

    void wrongFolderNamesFileAndCause() {
        VERIFY_REFUSED(locate(""), "--model");
        VERIFY_REFUSED(locate(*m_scratch / "gone"), "gone: No such file");
        VERIFY_REFUSED(locate(m_run.statusFile()), "run.json: is a file");
        VERIFY_REFUSED(readModelProfile(locate(m_scratch->path())), "config.json: no such file");
        VERIFY_REFUSED(profileOf("{'model_type': 'llama',}"), "config.json: parse error at line 1");
        VERIFY_REFUSED(locate(m_run.baseModel(), ModelFiles::WithWeights), "model.safetensors: no such file");
        VERIFY_REFUSED(profileOf("{}"), "config.json: model_type is missing");
        VERIFY_REFUSED(profileOf("{'model_type': 'dinov2', 'patch_size': 14}"), "neither an InternVL model nor");
        VERIFY_REFUSED(profileOf("{'model_type': 'llava', 'vision_config': {}}"), "neither an InternVL model nor");
        VERIFY_REFUSED(profileOf("{'model_type': 'internvl', 'vision_config': {'image_size': [448, 224]}}"), "square");
        VERIFY_REFUSED(profileOf("{'model_type': 'internvl', 'vision_config': {'patch_size': 0}}"), "patch_size");
        VERIFY_REFUSED(profileOf("{'model_type': 'internvl', 'downsample_ratio': 0.3}"), "downsample_ratio");
        VERIFY_REFUSED(profileOf("{'model_type': 'internvl', 'max_dynamic_patch': 0}"), "json: max_dynamic_patch");
    }

    void readsTransformersLayout() {
        putJson(m_run.baseModel() / "preprocessor_config.json", "{'min_patches': 2, 'max_patches': 9}");
        const ModelProfile profile = profileOf("{'model_type': 'internvl', 'max_dynamic_patch': 5, 'template': null,"
                                               "'vision_config': {'image_size': [64, 64], 'patch_size': 8}}");
        QCOMPARE(profile.tileSide, 64);
        QCOMPARE(profile.tokensPerTile, 16);
        QCOMPARE(profile.settings[kMinTiles], 2);
        QCOMPARE(profile.settings[kMaxTiles], 5);
        QCOMPARE(profile.settings[kTemplate], "internvl2_5");
        QCOMPARE(profileOf("{'model_type': 'internvl'}").tokensPerTile, 256);
    }

    void readsOriginalLayout() {
        const ModelProfile profile =
            profileOf("{'model_type': 'internvl_chat', 'force_image_size': 448, 'vision_config': {'image_size': 224},"
                      "'template': 'Hermes-2', 'use_thumbnail': false, 'dynamic_image_size': false}");
        QCOMPARE(profile.tileSide, 448);
        QCOMPARE(profile.settings[kTemplate], "Hermes-2");
        QCOMPARE(profile.settings[kThumbnail], false);
        QCOMPARE(profile.settings[kMaxTiles], 1);
    }

    void readsReleasedConfigs() {
        const fs::path folder = test::sharedData("tokenizers");
        if (!fs::exists(folder)) QSKIP("the real configs are absent");
        const ModelProfile internVl = profileOf(readFile(folder / "internvl2-1b-qwen2/config.json"));
        QCOMPARE(internVl.tokensPerTile, 256);
        QCOMPARE(internVl.settings[kTemplate], "Hermes-2");
        QCOMPARE(readModelProfile(locate(folder / "qwen2.5")).settings[kTemplate], "chatml");
    }

    void decoderNeedsAKnownTemplate() {
        put(m_run.baseModel() / "chat_template.jinja", "[INST] {{ content }}");
        const ModelProfile unknown = profileOf("{'model_type': 'llama'}");
        QCOMPARE(unknown.tileSide, 0);
        VERIFY_REFUSED(makeChatEncoder(unknown.tokenizer, unknown.settings), "--template");
    }

    void recognisesOnlyWhatATemplateSpellsOut_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<bool>("isKnown");
        QTest::newRow("as it is") << "" << "" << true;
        QTest::newRow("subscripts") << "turn.role" << "turn['role']" << true;
        QTest::newRow("a comment") << "{% endfor %}" << "{% endfor %}{# {{ 'note' }} #}" << true;
        QTest::newRow("a refusal") << "{% endfor %}" << "{{ raise_exception('no') }}{% endfor %}" << true;
        QTest::newRow("no line break") << "'<|im_end|>' + '\\n'" << "'<|im_end|>'" << false;
        QTest::newRow("another separator") << "+ '\\n' + turn" << "+ '<|im_sep|>' + turn" << false;
        QTest::newRow("thinks") << "assistant\\n'" << "assistant\\n<think>'" << false;
        QTest::newRow("sets reasoning apart")
            << "{% endfor %}"
            << "{% if turn.reasoning_content %}{{ '\\n<think>\\n' + turn.reasoning_content.strip('\\n') + "
               "'\\n</think>\\n\\n' }}{% endif %}{% endfor %}"
            << true;
        QTest::newRow("bare text") << "{% endfor %}" << "{% endfor %}Answer:" << false;
        QTest::newRow("trims") << "turn.content" << "turn.content | trim" << false;
        QTest::newRow("a BOS") << "{% for" << "{{ bos_token }}{% for" << false;
        QTest::newRow("an EOS") << "{% endfor %}" << "{% endfor %}{{ eos_token }}" << false;
        QTest::newRow("an unread escape") << "Be brief" << "Be\\tbrief" << false;
        QTest::newRow("a computed system text") << "brief.<|im_end|>" << "brief.' + today + '<|im_end|>" << false;
        QTest::newRow("cut short") << "assistant\\n' }}" << "assist" << false;
    }
    void recognisesOnlyWhatATemplateSpellsOut() {
        QFETCH(const QString, before);
        QFETCH(const QString, after);
        QFETCH(const bool, isKnown);
        QString source = "{% if messages[0].role != 'system' %}{{ '<|im_start|>system\\nBe brief.<|im_end|>\\n' }}"
                         "{% endif %}{% for turn in messages %}"
                         "{{ '<|im_start|>' + turn.role + '\\n' + turn.content + '<|im_end|>' + '\\n' }}"
                         "{% endfor %}{{ '<|im_start|>assistant\\n' }}";
        QVERIFY(source.contains(before));
        put(m_run.baseModel() / "chat_template.jinja", source.replace(before, after).toStdString());
        const Settings settings = profileOf("{'model_type': 'llama'}").settings;
        QCOMPARE(settings[kTemplate], isKnown ? "chatml" : "");
        QCOMPARE(settings[kSystemText], isKnown ? "Be brief." : "");
    }

    void aCheckpointsSystemTextGoesWithItsTemplate() {
        const ModelProfile profile = profileOf("{'model_type': 'internvl', 'system_message': 'Be brief.'}");
        Settings chosen;
        chosen.set(kTemplate.key, "internvl2_5");
        QCOMPARE(profile.settingsWith(chosen)[kSystemText], "Be brief.");
        chosen.set(kTemplate.key, "chatml");
        QVERIFY(!profile.settingsWith(chosen).has(kSystemText.key));
    }

    void emptySystemTextIsNotUnset() {
        const auto systemText = [this](const std::string& members) {
            const ModelProfile profile = profileOf("{'model_type': 'internvl'" + members + "}");
            return makeChatEncoder(profile.tokenizer, profile.settings).chatTemplate().defaultSystem;
        };
        QVERIFY(systemText("").find("InternVL") != std::string::npos);
        QCOMPARE(systemText(", 'system_message': 'Be brief.'"), "Be brief.");
        QCOMPARE(systemText(", 'system_message': ''"), "");
    }

    void statusSurvivesAndHasAVersion() {
        writeRunStatus(m_run, {RunState::Failed, "disk full", "CPU", {{"1.5", 20}}});
        const RunStatus status = readRunStatus(m_run);
        QCOMPARE(status.state, RunState::Failed);
        QCOMPARE(status.message, "disk full");
        QCOMPARE(status.stages.at(0).name, "1.5");
        QCOMPARE(status.stages.at(0).steps, 20);
        putJson(m_run.statusFile(), "{'version': 4}");
        VERIFY_REFUSED(readRunStatus(m_run), "a newer Tilewright");
        putJson(m_run.statusFile(), "{'version': 1}");
        VERIFY_REFUSED(readRunStatus(m_run), "run.json: key 'state' not found");
    }

    void runWithoutItsEngineHasFailed() {
        writeRunStatus(m_run, {.state = RunState::Running});
        {
            // Unlike a process's own plain lock, this kind is seen from inside the process too.
            const File held = File::create(m_run.lockFile());
            flock lock{.l_type = F_WRLCK, .l_whence = SEEK_SET};
            QCOMPARE(fcntl(held.descriptor(), F_OFD_SETLK, &lock), 0);
            QCOMPARE(readRunStatus(m_run).state, RunState::Running);
        }
        QCOMPARE(readRunStatus(m_run).state, RunState::Failed);
    }

    void metricsTailReadsWholeLinesOnce() {
        MetricsTail tail(m_run.metricsFile());
        QVERIFY(tail.read().steps.empty());
        const File file = File::openToAppend(m_run.metricsFile());
        const std::string second = toJsonLine({.stage = "1", .step = 2, .loss = NAN, .validationLoss = 0.25});
        file.write(toJsonLine({.stage = "1", .step = 1, .loss = 1.5}) + second.substr(0, 9));
        const MetricsTail::Update first = tail.read();
        QCOMPARE(first.steps.size(), 1U);
        QCOMPARE(first.steps[0].loss, 1.5);
        file.write(second.substr(9));
        const MetricsTail::Update next = tail.read();
        QVERIFY(!next.restarted && std::isnan(next.steps.at(0).loss));
        QCOMPARE(next.steps[0].validationLoss, std::optional(0.25));
        file.write(" \r\n");
        QVERIFY(tail.read().steps.empty() && !tail.read().restarted);
        file.write("oops\n");
        VERIFY_REFUSED(tail.read(), "metrics.jsonl:4: ");
    }

    void metricsTailNoticesAResume() {
        const auto line = [](int step, double seconds) {
            return toJsonLine({.stage = "1", .step = step, .seconds = seconds});
        };
        MetricsTail tail(put(m_run.metricsFile(), line(1, 1) + line(2, 1)));
        QCOMPARE(tail.read().steps.size(), 2U);
        put(m_run.metricsFile(), line(1, 1) + line(2, 2) + line(3, 2));
        const MetricsTail::Update update = tail.read();
        QVERIFY(update.restarted);
        QCOMPARE(update.steps.size(), 3U);
    }
};

QTEST_APPLESS_MAIN(TestModelFolders)
#include "test_model_folders.moc"
