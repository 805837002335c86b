#pragma once

#include "engine/base/files.h"
#include "engine/text/chat_encoder.h"
#include "tests/support/scratch.h"

#include <QTest>

namespace tilewright::test {

using Ids = std::vector<TokenId>;
using Strings = std::vector<std::string>;

inline constexpr const char* kTinyTokenizer = R"({
  "added_tokens": [{"id": 4, "content": "<tool>", "special": false}],
  "normalizer": null,
  "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false},
  "decoder": {"type": "ByteLevel"},
  "model": {"type": "BPE", "dropout": null, "vocab": {"a": 0, "b": 1, "ab": 2, "Ġ": 3}, "merges": ["a b"]}
})";

inline QString text(std::string_view utf8) {
    return QString::fromStdString(std::string(utf8));
}

inline void writeReplaced(const std::filesystem::path& path, QString contents, const QString& before,
                          const QString& after) {
    QVERIFY2(contents.contains(before), qPrintable(before));
    writeFile(path, contents.replace(before, after).toStdString());
}

inline Tokenizer tinyTokenizer() {
    const Scratch folder;
    writeFile(folder / "tokenizer.json", kTinyTokenizer);
    return Tokenizer::load(folder.path());
}

inline Tokenizer assembled(const Tokenizer& tokenizer) {
    return tokenizer.withSpecialTokens(requiredTokens(loadChatTemplate("chatml")));
}

} // namespace tilewright::test
