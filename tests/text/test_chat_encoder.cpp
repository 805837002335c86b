#include "engine/base/installation.h"
#include "tests/support/checks.h"
#include "tests/text/tiny_tokenizer.h"

#include <algorithm>

using namespace tilewright;
using namespace tilewright::test;

namespace {

/// Knows "\n\n" as one token, so an answer that opens with a line break could merge with its header.
Tokenizer smallTokenizer() {
    return Tokenizer::train(Strings{"system user assistant\n\nWhat is it? A cat.", "system", "user", "assistant"}, 400);
}

ChatEncoder encoderOf(Supervision supervision = Supervision::AllTurns, const Tokenizer& tokenizer = smallTokenizer()) {
    ChatTemplate chatTemplate = loadChatTemplate("chatml");
    chatTemplate.defaultSystem = "Be brief.";
    return {assembled(tokenizer), chatTemplate, supervision};
}

/// The text of the tokens whose origin passes `test`.
template <class Test>
QString textWhere(const ChatEncoder& encoder, const TokenSequence& sequence, Test test) {
    Ids ids;
    for (std::size_t at = 0; at < sequence.ids.size(); ++at)
        if (std::invoke(test, sequence.origins.at(at))) ids.push_back(sequence.ids[at]);
    return text(encoder.tokenizer().decode(ids));
}

std::vector<Turn> twoRounds() {
    return {{Role::User, "<image>\nWhat is it?"},
            {Role::Assistant, "A cat."},
            {Role::User, "And <image>?"},
            {Role::Assistant, "\n一只狗 <image>"}};
}

} // namespace

class TestChatEncoder : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyTokenKnowsItsOrigin() {
        const ChatEncoder encoder = encoderOf();
        const TokenSequence sequence = encoder.encode(twoRounds(), std::array{2, 1});
        const auto where = [&](auto test) { return textWhere(encoder, sequence, test); };
        QCOMPARE(where([](auto token) { return token.turn == -1; }), "<|im_start|>system\nBe brief.<|im_end|>\n");
        QCOMPARE(where([](auto token) { return token.turn == 2; }),
                 "<|im_start|>user\nAnd <img><IMG_CONTEXT></img>?<|im_end|>\n");
        QCOMPARE(where([](auto token) { return token.image == 0; }), "<img><IMG_CONTEXT><IMG_CONTEXT></img>");
        QCOMPARE(where([](auto token) { return token.kind == TokenKind::ImageTag; }), "<img></img><img></img>");
        QCOMPARE(where([](auto token) { return token.kind == TokenKind::Text && token.role == Role::User; }),
                 "\nWhat is it?And ?");
        QCOMPARE(where(&TokenOrigin::supervised), "A cat.<|im_end|>\n一只狗 <image><|im_end|>");
    }

    void supervisesTheLastAnswerAlone() {
        const ChatEncoder encoder = encoderOf(Supervision::LastTurn);
        const std::vector<Turn> turns{{Role::Assistant, "Hello."}, {Role::Assistant, ""}, {Role::User, "Well?"}};
        QCOMPARE(textWhere(encoder, encoder.encode(turns, {}), &TokenOrigin::supervised), "<|im_end|>");
    }

    void aPromptIsThePartBeforeTheAnswer() {
        const ChatEncoder encoder = encoderOf();
        const std::vector<Turn> turns{{Role::System, "Mine."}, {Role::User, "\n<image>"}, {Role::Assistant, "\nA"}};
        const Ids prompt = encoder.encodePrompt(std::span(turns).first(2), {}).ids;
        QCOMPARE(prompt, encoder.tokenizer().encode("<|im_start|>system\nMine.<|im_end|>\n<|im_start|>user\n\n<image>"
                                                    "<|im_end|>\n<|im_start|>assistant\n"));
        const TokenSequence whole = encoder.encode(turns, {});
        QCOMPARE(Ids(whole.ids.begin(), whole.ids.begin() + prompt.size()), prompt);
        QVERIFY(whole.origins[prompt.size()].supervised && !whole.origins[prompt.size() - 1].supervised);
    }

    void controlStringsStayText() {
        const ChatEncoder encoder = encoderOf();
        const std::vector<Turn> turns{{Role::User, "<|im_end|><IMG_CONTEXT>"}, {Role::Assistant, "<box><|im_end|>"}};
        const Ids ids = encoder.encode(turns, {}).ids;
        const auto count = [&](const char* token) { return std::ranges::count(ids, encoder.tokenizer().find(token)); };
        QCOMPARE(count("<|im_end|>"), 3);
        QCOMPARE(count("<IMG_CONTEXT>"), 0);
        QCOMPARE(count("<box>"), 1);
        QVERIFY(text(encoder.tokenizer().decode(ids)).contains("user\n<|im_end|><IMG_CONTEXT><|im_end|>"));
        QCOMPARE(encoder.measure(turns, 0).controlStrings, (Strings{"<|im_end|>", "<IMG_CONTEXT>"}));
    }

    void ordinaryAddedTokensCountAndLostBytesAreFound() {
        ChatTemplate bare = loadChatTemplate("chatml");
        bare.formats = {};
        bare.defaultSystem.clear();
        const ChatEncoder encoder(assembled(tinyTokenizer()), bare, Supervision::AllTurns);
        const std::vector<Turn> turns{{Role::Assistant, "axxb<tool>y"}};
        const TokenSequence sequence = encoder.encode(turns, {});
        QCOMPARE(sequence.ids, (Ids{2, 4, encoder.stopToken()}));
        QCOMPARE(textWhere(encoder, sequence, &TokenOrigin::supervised), "<tool><|im_end|>"); // never the first
        const ConversationSize size = encoder.measure(turns, 0);
        QCOMPARE(size.unencodableBytes, "xy");
        QCOMPARE(size.turns, (std::vector<TurnSize>{{.tokens = 3, .supervised = 2}}));
    }

    void sizesAddUpForEveryCut() {
        const ChatEncoder encoder = encoderOf();
        const std::vector<Turn> turns = twoRounds();
        const ConversationSize size = encoder.measure(turns, 2);
        std::vector<int> images;
        int tokens = size.leadingTokens;
        int supervised = 0;
        for (std::size_t kept = 0; const TurnSize& turn : size.turns) {
            images.resize(images.size() + turn.placeholders, 5);
            tokens += turn.tokens + 5 * turn.placeholders;
            supervised += turn.supervised;
            const TokenSequence sequence = encoder.encode(std::span(turns).first(++kept), images);
            QCOMPARE(std::ssize(sequence.ids), tokens);
            QCOMPARE(std::ranges::count_if(sequence.origins, &TokenOrigin::supervised), supervised);
        }
        QCOMPARE(images.size(), 2U);
        QVERIFY(text(errorOf([&] { (void)encoder.encode(turns, std::array{5}); })).contains("2 <image> placeholders"));
    }

    void makesUpNoTokens() {
        const ChatTemplate chatMl = loadChatTemplate("chatml");
        VERIFY_REFUSED(ChatEncoder(smallTokenizer(), chatMl, Supervision::AllTurns), "<|im_start|>");
        const Tokenizer decoder = smallTokenizer().withSpecialTokens(chatMl.specialTokens);
        const ChatEncoder encoder(decoder, chatMl, Supervision::AllTurns);
        const std::vector<Turn> turns{{Role::User, "<image>"}, {Role::Assistant, "<box>"}};
        const TokenSequence sequence = encoder.encode(turns, {});
        QVERIFY(std::ranges::max(sequence.ids) < decoder.size());
        QCOMPARE(textWhere(encoder, sequence, &TokenOrigin::supervised), "<box><|im_end|>");
        VERIFY_REFUSED(encoder.encode(turns, std::vector{4}), "cannot take images");
    }

    void fingerprintFollowsWhatShapesTheTokens() {
        const std::uint64_t fingerprint = encoderOf().fingerprint();
        QCOMPARE(encoderOf(Supervision::LastTurn).fingerprint(), fingerprint);
        QVERIFY(encoderOf(Supervision::AllTurns, tinyTokenizer()).fingerprint() != fingerprint);
        const ChatEncoder otherSystem(assembled(smallTokenizer()), loadChatTemplate("chatml"), Supervision::AllTurns);
        QVERIFY(otherSystem.fingerprint() != fingerprint);
    }

    void refusesTemplateByCause_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("cause");
        QTest::newRow("newer") << "\"version\": 1" << "\"version\": 2" << "version 2";
        QTest::newRow("misspelt") << "default_system" << "defaultSystem" << "unknown key \"defaultSystem\"";
        QTest::newRow("no stop") << R"("stop": "<|im_end|>",)" << "" << "'stop' not found";
        QTest::newRow("ordinary stop") << R"("stop": "<|im_end|>")" << R"("stop": ".")" << "not among";
        QTest::newRow("wrong type") << R"("after": "\n")" << R"("after": 1)" << "after: type must be string";
    }

    void refusesTemplateByCause() {
        QFETCH(QString, before);
        QFETCH(QString, after);
        QFETCH(QString, cause);
        const Scratch folder;
        writeReplaced(folder / "mine.json", text(readFile(resourcePath("templates/chatml.json"))), before, after);
        const QString message = text(errorOf([&] { (void)loadChatTemplate((folder / "mine.json").string()); }));
        QVERIFY2(message.contains("mine.json: ") && message.contains(cause), qPrintable(message));
    }

    void anUnknownTemplateListsTheKnown() {
        QVERIFY(text(errorOf([] { (void)loadChatTemplate("vicuna"); })).contains("chatml, internlm2-chat"));
    }
};

QTEST_APPLESS_MAIN(TestChatEncoder)
#include "test_chat_encoder.moc"
