#pragma once

#include <QFrame>

namespace tilewright {

/// A view of pictures that the wheel, + and - zoom, dragging and the arrow keys pan, and Esc or a double click reset.
class ZoomableView : public QFrame {
protected:
    ZoomableView();

    /// The frame that holds the picture at this point. All frames have one size, and share the zoom.
    [[nodiscard]] virtual QRectF frameAt(QPointF point) const = 0;
    /// Where to draw what would fill `frame` without zoom.
    [[nodiscard]] QRectF zoomed(const QRectF& frame) const;
    void resetZoom() { zoomAt({}, 0); }

    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void zoomAt(QPointF anchor, double factor);
    void panBy(QPointF pixels);

    double m_zoom = 1;
    QPointF m_origin; ///< of the zoomed area, in shares of a frame
    QPointF m_dragFrom;
};

/// Shrinks with a filter, which the painter alone would not, and enlarges without one, to show the real pixels.
void drawPixels(QPainter& painter, const QRectF& target, const QImage& image);

} // namespace tilewright
