#include "widgets/tokens/token_view.h"

#include "widgets/colours.h"
#include "widgets/panel_parts.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

namespace tilewright {
namespace {

constexpr int kMargin = 6;
constexpr int kLineGap = 3;

Hue hueOf(const TokenPiece& piece) {
    if (piece.isSwitchedOff) return Hue::Grey;
    switch (piece.origin.role) {
    case Role::System: return Hue::Purple;
    case Role::User: return Hue::Blue;
    case Role::Tool: return Hue::Vermillion;
    default: return Hue::Green;
    }
}

} // namespace

void paintTokenBox(QPainter& painter, const QRectF& box, const TokenPiece& piece, bool alternate,
                   const QPalette& palette) {
    const TokenOrigin& origin = piece.origin;
    const Hue hue = origin.image >= 0 ? Hue::Orange : hueOf(piece);
    painter.fillRect(box, tintOf(hue, palette, (origin.supervised ? 0.34F : 0.09F) + (alternate ? 0.11F : 0)));
    if (origin.kind == TokenKind::ImageContext)
        painter.fillRect(box, QBrush(tintOf(hue, palette, 0.5F), Qt::BDiagPattern));
    if (origin.supervised) painter.fillRect(box.adjusted(0, box.height() - 2, 0, 0), palette.text());
    if (piece.isSwitchedOff && origin.kind == TokenKind::Text)
        painter.fillRect(QRectF(box.left(), box.center().y(), box.width(), 1), tintOf(hue, palette, 0.8F));
}

TokenView::TokenView() {
    setAccessibleName(tr("Tokens"));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn); // its coming and going would break the lines anew
    describeUnderPointer(viewport(),
                         [this](QPoint point) { return describeTile(tileAt(point)) + describe(pieceAt(point)); });
}

void TokenView::setText(TokenText text) {
    if (text.ids != m_text.ids) verticalScrollBar()->setValue(0);
    m_text = std::move(text);
    m_current.reset();
    m_marked.reset();
    m_litTile.reset();
    m_lineHeight = ((m_text.isBare ? 2 : 1) * QFontMetrics(m_text.font).height()) + 4 + kLineGap;
    m_gutterWidth =
        m_text.isBare ? kMargin : fontMetrics().horizontalAdvance(roleText(Role::Assistant)) + (4 * kMargin);
    breakLines();
}

void TokenView::breakLines() {
    m_layout = TokenLayout(m_text.pieces, m_text.widths, viewport()->width() - m_gutterWidth - kMargin);
    const int linesInView = (viewport()->height() - kMargin) / m_lineHeight;
    verticalScrollBar()->setRange(0, std::max(0, m_layout.lineCount() - linesInView));
    verticalScrollBar()->setPageStep(linesInView);
    viewport()->update();
}

QRectF TokenView::boxOf(int piece) const {
    const int top = kMargin + ((m_layout.lineOf(piece) - verticalScrollBar()->value()) * m_lineHeight);
    return QRectF(m_gutterWidth + m_layout.leftOf(piece), top, m_text.widths[piece], m_lineHeight - kLineGap);
}

std::optional<int> TokenView::pieceAt(QPoint point) const {
    return m_layout.pieceAt(verticalScrollBar()->value() + ((point.y() - kMargin) / m_lineHeight),
                            point.x() - m_gutterWidth);
}

QString TokenView::describe(std::optional<int> piece) const {
    return piece ? describePiece(m_text, m_text.pieces[*piece]) : QString();
}

int TokenView::pieceOf(int position) const {
    const auto piece = std::ranges::partition_point(
        m_text.pieces, [position](const TokenPiece& each) { return each.first + each.count <= position; });
    return static_cast<int>(piece - m_text.pieces.begin());
}

void TokenView::mark(int position) {
    if (pieceOf(position) == std::ssize(m_text.pieces)) return;
    m_marked = pieceOf(position);
    scrollTo(*m_marked);
    viewport()->update();
}

void TokenView::scrollTo(int piece) {
    QScrollBar* bar = verticalScrollBar();
    const int line = m_layout.lineOf(piece);
    bar->setValue(std::min(line, std::max(bar->value(), line - bar->pageStep() + 1)));
}

void TokenView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    const int top = verticalScrollBar()->value();
    const int end = std::min(m_layout.lineCount(), top + (viewport()->height() / m_lineHeight) + 1);
    for (int line = top; line < end; ++line) paintLine(painter, line);
    for (const auto& [piece, brush] : {std::pair(m_marked, palette().text()), {m_current, palette().highlight()}}) {
        painter.setPen(QPen(brush, 2));
        if (piece) painter.drawRect(boxOf(*piece).adjusted(-1, 0, 1, 0));
    }
    paintLitTile(painter);
}

void TokenView::paintTurnMark(QPainter& painter, int line) const {
    const int first = m_layout.firstPieceOf(line);
    const bool opensTurn = startsTurn(m_text.pieces, first);
    const QRectF firstBox = boxOf(first);
    const QRectF rule(m_gutterWidth - kMargin - 3, firstBox.top(), 3, firstBox.height());
    painter.fillRect(rule.adjusted(0, opensTurn ? 0 : -kLineGap, 0, 0),
                     colourOf(hueOf(m_text.pieces[first]), palette()));
    if (!opensTurn && line != verticalScrollBar()->value()) return;
    painter.setFont(font());
    painter.setPen(mutedText(palette()));
    painter.drawText(QRectF(0, rule.top(), rule.left() - kMargin, rule.height()), Qt::AlignRight | Qt::AlignVCenter,
                     roleText(m_text.pieces[first].origin.role));
}

void TokenView::paintLine(QPainter& painter, int line) const {
    const int end = m_layout.firstPieceOf(line + 1);
    if (m_text.isBare) {
        for (int index = m_layout.firstPieceOf(line); index < end; ++index) paintBarePiece(painter, index);
        return;
    }
    paintTurnMark(painter, line);
    painter.setFont(m_text.font);
    const int baseline = 2 + painter.fontMetrics().ascent();
    for (int index = m_layout.firstPieceOf(line); index < end; ++index) {
        const TokenPiece& piece = m_text.pieces[index];
        const QRectF box = boxOf(index);
        const bool hasHeat = !m_text.heat.isEmpty();
        if (const auto worst = m_text.heat.worstOf(piece.first, piece.count))
            painter.fillRect(box.adjusted(0, 0, -1, 0), heatColour(m_text.heat.at(*worst).loss, palette()));
        else if (!hasHeat || piece.origin.kind == TokenKind::ImageContext)
            paintTokenBox(painter, box, hasHeat ? TokenPiece{.isSwitchedOff = true} : piece, index % 2 == 1, palette());
        const bool recedes = (hasHeat || piece.origin.kind == TokenKind::Markup) && !piece.origin.supervised;
        painter.setPen(recedes ? mutedText(palette()) : palette().color(QPalette::Text));
        painter.drawText(box.topLeft() + QPointF(0, baseline), visibleText(piece, m_text.marksSpaces));
    }
}

void TokenView::paintBarePiece(QPainter& painter, int index) const {
    const TokenPiece& piece = m_text.pieces[index];
    const QRectF box = boxOf(index).adjusted(1, 0, -1, 0);
    paintTokenBox(painter, box, piece, true, palette());
    const double half = box.height() / 2;
    painter.setFont(m_text.font);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(box.adjusted(0, 2, 0, -half), Qt::AlignCenter | Qt::TextDontClip, visibleText(piece, true));
    painter.setFont(idFont(m_text.font));
    painter.setPen(mutedText(palette()));
    painter.drawText(box.adjusted(0, half, 0, 0), Qt::AlignCenter, idsOf(m_text, piece));
}

void TokenView::pointAt(std::optional<int> piece) {
    if (std::exchange(m_current, piece) == piece) return;
    viewport()->update();
    setAccessibleDescription(describe(piece));
    const TokenPiece pointed = piece ? m_text.pieces[*piece] : TokenPiece{.count = 0};
    Q_EMIT tokensPointedAt(pointed.first, pointed.count);
    if (pointed.origin.image >= 0) Q_EMIT imagePointedAt(pointed.origin.image);
}

void TokenView::resizeEvent(QResizeEvent* /*event*/) {
    breakLines();
}

void TokenView::mouseMoveEvent(QMouseEvent* event) {
    pointAt(pieceAt(event->pos()));
    pointAtTile(tileAt(event->pos()));
}

void TokenView::mousePressEvent(QMouseEvent* event) {
    if (const auto piece = pieceAt(event->pos())) Q_EMIT tokenChosen(m_text.pieces[*piece].first);
}

void TokenView::leaveEvent(QEvent* /*event*/) {
    pointAt(std::nullopt);
    pointAtTile(std::nullopt);
}

void TokenView::keyPressEvent(QKeyEvent* event) {
    if (event == QKeySequence::Copy) {
        QString text;
        for (const TokenPiece& piece : m_text.pieces)
            text += piece.text.repeated(piece.origin.kind == TokenKind::ImageContext ? piece.count : 1);
        QGuiApplication::clipboard()->setText(text);
    } else if ((event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) && !m_text.pieces.empty()) {
        const std::optional<int> from = m_current ? m_current : m_marked;
        const int next = from ? *from + (event->key() == Qt::Key_Left ? -1 : 1)
                              : m_layout.firstPieceOf(verticalScrollBar()->value());
        const int piece = std::clamp(next, 0, static_cast<int>(m_text.pieces.size()) - 1);
        pointAt(piece);
        scrollTo(piece);
        showStatusTip(this, describe(piece));
        Q_EMIT tokenChosen(m_text.pieces[piece].first);
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

} // namespace tilewright
