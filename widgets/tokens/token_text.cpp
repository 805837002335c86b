#include "widgets/tokens/token_text.h"

#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QFontDatabase>
#include <QFontMetricsF>
#include <QHash>
#include <QLocale>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tilewright {
namespace {

constexpr int kMostIdsNamed = 8;
constexpr std::size_t kMostBytesNamed = 16;
constexpr std::size_t kLongestCharacter = 4;
constexpr double kBarePadding = 10;

/// Shapes each distinct string once.
class Ruler {
public:
    explicit Ruler(const QFont& font) : m_metrics(font) {}

    double widthOf(const QString& text) {
        double& width = m_known[text];
        if (width == 0) width = std::max(3.0, std::round(m_metrics.horizontalAdvance(text))); // none is unseen
        return width;
    }

private:
    QFontMetricsF m_metrics;
    QHash<QString, double> m_known;
};

TokenText measure(const TokenSequence& tokens, const Tokenizer& tokenizer, const QFont& font, bool markSpaces) {
    TokenText text{.tokenizer = tokenizer,
                   .ids = tokens.ids,
                   .pieces = splitIntoPieces(tokens, tokenizer),
                   .font = font,
                   .marksSpaces = markSpaces};
    Ruler ruler(font);
    for (const TokenPiece& piece : text.pieces) text.widths.push_back(ruler.widthOf(visibleText(piece, markSpaces)));
    return text;
}

/// An image's context tokens are all the same, so one stands for them.
std::span<const TokenId> distinctTokens(const TokenText& text, const TokenPiece& piece) {
    return std::span(text.ids).subspan(piece.first, piece.origin.kind == TokenKind::ImageContext ? 1 : piece.count);
}

QString lossText(float weight) {
    return tr("%1, loss weight %2").arg(weight > 0 ? tr("supervised") : tr("masked"), weightText(weight));
}

QString describeTarget(const TokenText& text, std::size_t position) {
    if (position == text.ids.size()) return tr("no target: the sample ends here");
    const TokenId id = text.ids[position];
    return tr("target “%1”, id %2: %3")
        .arg(readableToken(text.tokenizer.bytesOf(id)), QString::number(id), lossText(text.weights[position]));
}

QString describeScore(const TokenText& text, int position) {
    const TokenScore& score = text.heat.at(position);
    QStringList lines{describeLoss(score.loss)};
    for (const auto& [id, probability] : score.alternatives)
        lines << QStringLiteral("“%1” %2").arg(readableToken(text.tokenizer.bytesOf(id)), probabilityText(probability));
    return lines.join(u'\n');
}

} // namespace

TokenText measureSample(const Sample& sample, std::vector<float> weights, const Tokenizer& tokenizer, const QFont& font,
                        bool markSpaces) {
    TokenText text = measure(sample.tokens, tokenizer, font, markSpaces);
    text.weights = std::move(weights);
    for (TokenPiece& piece : text.pieces)
        piece.isSwitchedOff = piece.origin.turn >= 0 && sample.turns[piece.origin.turn].isSwitchedOff;
    if (sample.tileCount() == 0) return text;
    const auto context = std::ranges::count(sample.tokens.origins, TokenKind::ImageContext, &TokenOrigin::kind);
    text.tokensPerTile = std::max(1, static_cast<int>(context) / sample.tileCount());
    for (const TokenPiece& piece : text.pieces)
        for (int offset = 0; piece.origin.kind == TokenKind::ImageContext && offset < piece.count;
             offset += text.tokensPerTile)
            text.tileStarts.push_back(piece.first + offset);
    return text;
}

TokenText measureBareTokens(std::vector<TokenId> ids, const Tokenizer& tokenizer, const QFont& font) {
    const std::vector<AddedToken> added = tokenizer.addedTokens();
    std::vector<TokenOrigin> origins;
    origins.reserve(ids.size());
    for (const TokenId id : ids) { // the roles only lend their colours
        const bool isAdded = std::ranges::binary_search(added, id, {}, &AddedToken::id);
        origins.push_back({.role = isAdded ? Role::System : Role::User, .kind = TokenKind::Text});
    }
    TokenText text = measure({std::move(ids), std::move(origins)}, tokenizer, font, true);
    text.isBare = true;
    Ruler ruler(idFont(font));
    for (std::size_t piece = 0; piece < text.pieces.size(); ++piece)
        text.widths[piece] =
            kBarePadding + std::max(text.widths[piece], ruler.widthOf(idsOf(text, text.pieces[piece])));
    return text;
}

QFont tokenFont(const QFont& surrounding) {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(surrounding.pointSizeF());
    return font;
}

QFont idFont(QFont tokens) {
    tokens.setPointSizeF(0.85 * tokens.pointSizeF());
    return tokens;
}

QString roleText(Role role) {
    switch (role) {
    case Role::System: return tr("system");
    case Role::User: return tr("user");
    case Role::Assistant: return tr("assistant");
    case Role::Tool: return tr("tool");
    case Role::Plain: return tr("text");
    }
    return {};
}

QString weightText(double weight) {
    return QLocale().toString(weight, 'g', weight < 100 ? 3 : 8);
}

QString readableToken(std::string_view bytes) {
    QString text;
    std::string broken;
    const auto writeBroken = [&] {
        if (!broken.empty()) text += u'‹' + hexBytes(std::exchange(broken, {})) + u'›';
    };
    while (!bytes.empty()) {
        const std::size_t longest = std::min(bytes.size(), kLongestCharacter);
        std::size_t length = 1;
        while (length <= longest && !QByteArrayView(bytes.substr(0, length)).isValidUtf8()) ++length;
        if (length > longest) {
            broken += bytes.front();
            length = 1;
        } else {
            writeBroken();
            text += visibleText({.text = toQString(bytes.substr(0, length))}, true);
        }
        bytes.remove_prefix(length);
    }
    writeBroken();
    return text;
}

QString hexBytes(std::string_view bytes) {
    const QString hex = QByteArrayView(bytes.substr(0, kMostBytesNamed)).toByteArray().toHex(' ');
    return bytes.size() > kMostBytesNamed ? hex + QStringLiteral(" …") : hex;
}

QString idsOf(const TokenText& text, const TokenPiece& piece) {
    QStringList ids;
    for (const TokenId id : distinctTokens(text, piece)) {
        if (ids.size() == kMostIdsNamed) return ids.join(' ') + QStringLiteral(" …");
        ids << QString::number(id);
    }
    return ids.join(' ');
}

QString describePiece(const TokenText& text, const TokenPiece& piece) {
    const auto& [pieceText, first, count, origin, isSwitchedOff] = piece;
    std::string bytes;
    for (const TokenId id : distinctTokens(text, piece)) bytes += text.tokenizer.bytesOf(id);
    QString token =
        tr("id %1 · %2 · bytes %3")
            .arg(idsOf(text, piece),
                 count == 1 ? tr("position %1").arg(first) : tr("positions %1–%2").arg(first).arg(first + count - 1),
                 hexBytes(bytes));
    if (text.isBare) return token;
    if (const auto worst = text.heat.worstOf(first, count)) return token + u'\n' + describeScore(text, *worst);
    QStringList part{origin.turn < 0 ? tr("from the template") : tr("turn %1").arg(origin.turn), roleText(origin.role)};
    if (origin.image >= 0) part << tr("image %1").arg(origin.image);
    if (isSwitchedOff) part << tr("switched off in the data");
    part << lossText(text.weights[first]);
    return QStringList{token, part.join(QStringLiteral(" · ")), describeTarget(text, first + count)}.join('\n');
}

} // namespace tilewright
