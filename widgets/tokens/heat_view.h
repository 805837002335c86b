#pragma once

#include "widgets/tokens/token_text.h"

#include <QWidget>

namespace tilewright {

class AlternativeBars;
class TokenView;

/// A sample's tokens coloured by their loss, with a legend, and the alternatives to the token under the pointer or
/// else to the marked one.
///
///     TokenText text = measureSample(sample, weights, tokenizer, tokenFont(font()), false);
///     text.heat = TokenHeat(sample.tokens, scores);
///     view.setText(std::move(text));
class HeatView : public QWidget {
    Q_OBJECT
public:
    /// With room for that many alternatives; recorded losses have none.
    explicit HeatView(int alternatives = 5);

    /// Marks the worst token, unless the tokens are those on show already.
    void setText(TokenText text);

private:
    void showAlternatives(int first, int count);

    TokenView* m_tokens;
    AlternativeBars* m_alternatives;
    int m_marked = 0;
};

} // namespace tilewright
