#pragma once

#include "widgets/tokens/token_text.h"

#include <QAbstractScrollArea>

namespace tilewright {

/// The box behind a token. Neighbours differ in `alternate`, which shows where one ends.
void paintTokenBox(QPainter& painter, const QRectF& box, const TokenPiece& piece, bool alternate,
                   const QPalette& palette);

/// Draws only the lines in view, so the length of a sample does not slow it.
class TokenView : public QAbstractScrollArea {
    Q_OBJECT
public:
    TokenView();

    void setText(TokenText text);
    [[nodiscard]] const TokenText& text() const { return m_text; }
    /// In the viewport.
    [[nodiscard]] QRectF boxOf(int piece) const;
    /// Outlines the token at `position` until another is marked, and scrolls to it.
    void mark(int position);
    /// Lights a tile's share of its image's box, and scrolls to it. Tiles count over the sample's images.
    void lightTile(std::optional<int> tile);
    [[nodiscard]] std::optional<int> litTile() const { return m_litTile; }

Q_SIGNALS:
    void tilePointedAt(std::optional<int> tile);
    void imagePointedAt(int image);
    /// With a count of 0 when the pointer leaves the tokens.
    void tokensPointedAt(int first, int count);
    /// By a click or an arrow key.
    void tokenChosen(int position);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] std::optional<int> pieceAt(QPoint point) const;
    [[nodiscard]] QString describe(std::optional<int> piece) const;
    void breakLines();
    void pointAt(std::optional<int> piece);
    void pointAtTile(std::optional<int> tile);
    [[nodiscard]] int pieceOf(int position) const;
    [[nodiscard]] QRectF boxOfTile(int tile) const;
    [[nodiscard]] std::optional<int> tileAt(QPoint point) const;
    [[nodiscard]] QString describeTile(std::optional<int> tile) const;
    void paintLitTile(QPainter& painter) const;
    void scrollTo(int piece);
    void paintTurnMark(QPainter& painter, int line) const;
    void paintLine(QPainter& painter, int line) const;
    void paintBarePiece(QPainter& painter, int index) const;

    TokenText m_text;
    TokenLayout m_layout;
    int m_lineHeight = 1;
    int m_gutterWidth = 0;
    std::optional<int> m_current;
    std::optional<int> m_marked;
    std::optional<int> m_litTile;
};

} // namespace tilewright
