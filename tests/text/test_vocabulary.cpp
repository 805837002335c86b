#include "engine/base/parallel.h"
#include "engine/base/random.h"
#include "engine/text/stream_decoder.h"
#include "tests/text/tiny_tokenizer.h"

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

class TestVocabulary : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void refusesTokenizerByCause_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("cause");
        const QString byteLevel = R"({"type": "ByteLevel", "add_prefix_space": false})";
        const auto split = [](const char* pattern, const char* behaviour) {
            return QString(R"({"type": "Split", "pattern": {"Regex": "%1"}, "behavior": "%2"})")
                .arg(pattern, behaviour);
        };
        QTest::newRow("normalizer") << R"("normalizer": null)" << R"("normalizer": {"type": "NFKC"})" << "NFKC";
        QTest::newRow("pre-tokenizer") << byteLevel << R"({"type": "Metaspace"})" << "Metaspace is not implemented";
        QTest::newRow("no byte level") << byteLevel << "null" << "without the pre-tokenizer ByteLevel";
        QTest::newRow("prefix space") << "space\": false" << "space\": true" << "add_prefix_space true";
        QTest::newRow("split behaviour") << byteLevel << split("a", "Removed") << "behavior \"Removed\"";
        QTest::newRow("wrong pattern") << byteLevel << split("(a", "Isolated") << "pattern is wrong";
        QTest::newRow("foreign pattern") << byteLevel << split("[a&&b]", "Isolated") << "uses &&";
        QTest::newRow("decoder") << R"({"type": "ByteLevel"})" << R"({"type": "Fuse"})" << "decoder Fuse";
        QTest::newRow("model") << "BPE" << "Unigram" << "model Unigram";
        QTest::newRow("dropout") << "\"dropout\": null" << "\"dropout\": 0.1" << "dropout 0.1";
        QTest::newRow("unknown token") << "\"dropout\": null" << R"("unk_token": "a")" << "unk_token";
        QTest::newRow("merge") << "a b" << "b a" << "merge 1: \"ba\" is not in the vocabulary";
        QTest::newRow("huge id") << "\"b\": 1" << "\"b\": 4000000000" << "has id 4000000000";
        QTest::newRow("shared id") << "\"b\": 1" << "\"b\": 0" << "\"b\" has id 0";
        QTest::newRow("gap") << "\"id\": 4" << "\"id\": 9" << "\"<tool>\" has id 9";
        QTest::newRow("empty token") << "<tool>" << "" << "added token is empty";
        QTest::newRow("cut short") << "]}\n}" << "" << "JSON";
    }

    void refusesTokenizerByCause() {
        QFETCH(QString, before);
        QFETCH(QString, after);
        QFETCH(QString, cause);
        const Scratch folder;
        writeReplaced(folder / "tokenizer.json", kTinyTokenizer, before, after);
        const QString message = text(errorOf([&] { (void)Tokenizer::load(folder.path()); }));
        QVERIFY2(message.contains("tokenizer.json: ") && message.contains(cause), qPrintable(message));
    }

    void readsVocabularyAndMergesAsSavedOnWindows() {
        const Scratch folder;
        const auto failure = [&] { return text(errorOf([&] { (void)Tokenizer::load(folder.path()); })); };
        QVERIFY(failure().contains("no tokenizer here"));
        writeFile(folder / "tokenizer.model", "");
        QVERIFY(failure().contains("tokenizer.model: not a SentencePiece model"));
        writeFile(folder / "vocab.json", "\uFEFF{\"a\": 0, \"#\": 1, \"#a\": 2}\r\n");
        QVERIFY(failure().contains("no tokenizer_class"));
        writeFile(folder / "tokenizer_config.json", R"({"tokenizer_class": "Qwen2Tokenizer"})");
        writeFile(folder / "merges.txt", "# a\n#a\n");
        QVERIFY(failure().contains("merges.txt: line 2: expected two tokens"));
        writeFile(folder / "merges.txt", "\uFEFF#version: 0.2\r\n# a\r\n\r\n");
        QCOMPARE(Tokenizer::load(folder.path()).encode("#a<|endoftext|>"), (Ids{2, 3}));
    }

    void addsTokensToQwenAsPublished() {
        const fs::path folder = sharedData("tokenizers/qwen2.5");
        if (!fs::exists(folder)) QSKIP("the real Qwen2.5 files are absent");
        const Tokenizer qwen = Tokenizer::load(folder);
        const Tokenizer extended = qwen.withSpecialTokens(Strings{"老牛同学", "imxulin", "[LNTX]"});
        QCOMPARE(extended.size(), 151668);
        QCOMPARE(extended.find("[LNTX]"), 151667);
        Strings tokens;
        for (const TokenId id : extended.encode("[LNTX]大家[LNTX]好，我是老牛同学，他是一位[LNTX]大模型"))
            tokens.emplace_back(extended.bytesOf(id));
        QCOMPARE(tokens, (Strings{"[LNTX]", "大家", "[LNTX]", "好", "，", "我是", "老牛同学", "，", "他", "是一位",
                                  "[LNTX]", "大", "模型"}));
        const ChatEncoder encoder(assembled(qwen), loadChatTemplate("internvl2_5"), Supervision::AllTurns);
        QCOMPARE(encoder.stopToken(), 151645);
        QCOMPARE(encoder.tokenizer().encode("<img></img><IMG_CONTEXT></box>"), (Ids{151665, 151666, 151667, 151673}));
    }

    void specialTokensKeepTheirIds() {
        const Tokenizer plain = tinyTokenizer();
        const Tokenizer marked = plain.withSpecialTokens(Strings{"<new>", "b", "<tool>", "<new>"});
        QCOMPARE(marked.size(), 6);
        QCOMPARE(plain.encode("ab<tool>"), (Ids{2, 4}));
        QCOMPARE(marked.encode("ab<tool><new>"), (Ids{0, 1, 4, 5}));
        QVERIFY(marked.fingerprint() != plain.fingerprint());
        QVERIFY(marked.bytesOf(6).empty() && marked.bytesOf(kIgnoreLabel).empty());
        QVERIFY(text(errorOf([&] { (void)plain.withEndToken("<new>"); })).contains("not in the vocabulary"));
    }

    void savingKeepsIdsAndRoles() {
        const Scratch folder;
        writeFile(folder / "tokenizer.json", kTinyTokenizer);
        writeFile(folder / "tokenizer_config.json",
                  R"({"pad_token": {"content": "<pad>"}, "eos_token": "<old>", "chat_template": "stale"})");
        const Tokenizer tokenizer = Tokenizer::load(folder.path()).withEndToken("<tool>");
        tokenizer.save(folder.path());
        QCOMPARE(Tokenizer::load(folder.path()).fingerprint(), tokenizer.fingerprint());
        const QString config = text(readFile(folder / "tokenizer_config.json"));
        QVERIFY(config.contains(R"("pad_token": "<pad>")") && config.contains(R"("eos_token": "<tool>")"));
        QVERIFY(!config.contains("stale") && !config.contains("image_token"));
    }

    void tokenizersOnSharedThreadsKeepApart() {
        const std::array tokenizers{tinyTokenizer(), Tokenizer::train({}, 256)};
        std::vector<Ids> results(2000);
        parallelFor(2000, 4, [&](std::int64_t index) { results[index] = tokenizers[index % 2].encode("ab"); });
        for (std::size_t index = 0; index < results.size(); ++index)
            QCOMPARE(results[index], index % 2 == 0 ? Ids{2} : (Ids{64, 65}));
    }

    void trainingStopsAtTheSizeOrTheLastPair() {
        const Strings corpus{"aaaa bc", "aaaa"};
        QCOMPARE(Tokenizer::train(corpus, 257).encode("aaaaa"), (Ids{256, 256, 64}));
        QCOMPARE(Tokenizer::train(corpus, 9999).size(), 260);
        QVERIFY(text(errorOf([&] { (void)Tokenizer::train(corpus, 255); })).contains("at least 256"));
    }

    void refusesTextThatIsNotUtf8() {
        QVERIFY(text(errorOf([] { (void)tinyTokenizer().encode("a\xFF"); })).contains("not UTF-8"));
    }

    void streamHoldsBackPartsOfCharacters() {
        const Tokenizer bytes = Tokenizer::train({}, 256);
        StreamDecoder stream(bytes);
        Strings parts;
        for (const TokenId id : bytes.encode("a叒😀")) parts.push_back(stream.push(id));
        QCOMPARE(parts, (Strings{"a", "", "", "叒", "", "", "", "😀"}));

        Random random(1, DrawSite::Demo);
        for (int trial = 0; trial < 500; ++trial) {
            Ids ids;
            std::string streamed;
            for (int count = 0; count < 12; ++count) streamed += stream.push(ids.emplace_back(random.below(256)));
            QCOMPARE(streamed + stream.finish(), bytes.decode(ids));
        }
    }
};

QTEST_APPLESS_MAIN(TestVocabulary)
#include "test_vocabulary.moc"
