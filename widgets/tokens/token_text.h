#pragma once

#include "engine/data/sample.h"
#include "widgets/tokens/token_heat.h"
#include "widgets/tokens/token_layout.h"

#include <QFont>

namespace tilewright {

/// Tokens, measured and ready to draw. The functions that make it are safe on any thread.
struct TokenText {
    Tokenizer tokenizer;
    std::vector<TokenId> ids;
    std::vector<float> weights; ///< in the loss, by position; 0 for a masked token
    std::vector<TokenPiece> pieces;
    std::vector<double> widths;
    TokenHeat heat;              ///< if there is any, it colours the tokens in place of their roles
    std::vector<int> tileStarts; ///< the position of each tile's first token
    int tokensPerTile = 0;
    QFont font;
    bool marksSpaces = false;
    bool isBare = false; ///< no sample, so it has no turns and no weights, and its ids are written out
};

[[nodiscard]] TokenText measureSample(const Sample& sample, std::vector<float> weights, const Tokenizer& tokenizer,
                                      const QFont& font, bool markSpaces);
[[nodiscard]] TokenText measureBareTokens(std::vector<TokenId> ids, const Tokenizer& tokenizer, const QFont& font);

[[nodiscard]] QFont tokenFont(const QFont& surrounding);
/// For the ids under bare tokens.
[[nodiscard]] QFont idFont(QFont tokens);

[[nodiscard]] QString roleText(Role role);
[[nodiscard]] QString weightText(double weight);
/// A token by itself, with marks for blanks. Bytes that are no whole character are written as ‹e4›.
[[nodiscard]] QString readableToken(std::string_view bytes);
[[nodiscard]] QString hexBytes(std::string_view bytes);
[[nodiscard]] QString idsOf(const TokenText& text, const TokenPiece& piece);
/// A line on what the piece is, one on its part in the sample, and one on the token that it predicts. With
/// heat, its loss and alternatives take the place of the last two.
[[nodiscard]] QString describePiece(const TokenText& text, const TokenPiece& piece);

} // namespace tilewright
