// The part of TokenView that ties an image's box of tokens to its tiles.

#include "widgets/tokens/token_view.h"

#include <QPainter>

#include <algorithm>

namespace tilewright {

void TokenView::lightTile(std::optional<int> tile) {
    m_litTile = tile && *tile < std::ssize(m_text.tileStarts) ? tile : std::nullopt;
    if (m_litTile) scrollTo(pieceOf(m_text.tileStarts[*m_litTile]));
    viewport()->update();
}

void TokenView::pointAtTile(std::optional<int> tile) {
    if (std::exchange(m_litTile, tile) == tile) return;
    viewport()->update();
    Q_EMIT tilePointedAt(tile);
}

QRectF TokenView::boxOfTile(int tile) const {
    const int index = pieceOf(m_text.tileStarts[tile]);
    const TokenPiece& piece = m_text.pieces[index];
    const QRectF box = boxOf(index);
    const double perToken = box.width() / piece.count;
    return {box.left() + perToken * (m_text.tileStarts[tile] - piece.first), box.top(), perToken * m_text.tokensPerTile,
            box.height()};
}

std::optional<int> TokenView::tileAt(QPoint point) const {
    const std::optional<int> index = pieceAt(point);
    if (!index || m_text.tileStarts.empty() || m_text.pieces[*index].origin.kind != TokenKind::ImageContext)
        return std::nullopt;
    const TokenPiece& piece = m_text.pieces[*index];
    const double share = (point.x() - boxOf(*index).left()) / boxOf(*index).width();
    const int position = piece.first + std::clamp(static_cast<int>(share * piece.count), 0, piece.count - 1);
    return static_cast<int>(std::ranges::upper_bound(m_text.tileStarts, position) - m_text.tileStarts.begin()) - 1;
}

QString TokenView::describeTile(std::optional<int> tile) const {
    if (!tile) return {};
    const int first = m_text.tileStarts[*tile];
    return tr("Tile %1: positions %2–%3").arg(*tile).arg(first).arg(first + m_text.tokensPerTile - 1) + u'\n';
}

void TokenView::paintLitTile(QPainter& painter) const {
    if (!m_litTile) return;
    const QRectF box = boxOfTile(*m_litTile);
    QColor light = palette().color(QPalette::Highlight);
    painter.setPen(QPen(light, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    light.setAlphaF(0.4F);
    painter.setBrush(light);
    painter.drawRect(box);

    const QString text = describeTile(m_litTile).trimmed();
    QRectF tag({}, fontMetrics().size(Qt::TextSingleLine, text) + QSize(10, 2));
    const bool hasRoomAbove = box.top() > tag.height() + 2;
    tag.moveTopLeft({std::max(0.0, std::min(box.left() - 1, viewport()->width() - tag.width())),
                     hasRoomAbove ? box.top() - tag.height() - 1 : box.bottom() + 1});
    painter.fillRect(tag, palette().highlight());
    painter.setFont(font());
    painter.setPen(palette().color(QPalette::HighlightedText));
    painter.drawText(tag, Qt::AlignCenter, text);
}

} // namespace tilewright
