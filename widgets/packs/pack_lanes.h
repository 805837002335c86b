#pragma once

#include "widgets/packs/pack_tokens.h"
#include "widgets/selection.h"

#include <QFrame>

namespace tilewright {

/// A pack along its tokens: the samples, what the token under the cursor attends to, position ids and loss weights.
/// The wheel zooms and dragging pans.
class PackLanes : public QFrame {
    Q_OBJECT
public:
    explicit PackLanes(Selection& selection);

    /// Null shows `message` instead.
    void setTokens(std::shared_ptr<const PackTokens> pack, const QString& message = {});

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QRectF lanes() const;
    [[nodiscard]] double tokenAt(double x) const;
    [[nodiscard]] QString describeCursor() const;
    /// `heightOf` gives a token's share of the lane, and its colour. A column of pixels shows its highest.
    void paintLane(QPainter& painter, const QRectF& lane, const QString& title,
                   const std::function<std::pair<double, QColor>(std::int64_t)>& heightOf) const;
    void setShown(double first, double count);
    void moveCursor(double token);

    Selection& m_selection;
    std::shared_ptr<const PackTokens> m_pack;
    QString m_message;
    double m_first = 0; ///< the tokens on show
    double m_count = 1;
    std::int64_t m_cursor = 0;
    double m_grabbed = 0; ///< the token that a drag holds
};

} // namespace tilewright
