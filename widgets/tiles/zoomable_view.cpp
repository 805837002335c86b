#include "widgets/tiles/zoomable_view.h"

#include <QPainter>
#include <QPixmapCache>
#include <QWheelEvent>

#include <algorithm>
#include <cmath>

namespace tilewright {
namespace {

constexpr double kMostZoom = 64;
constexpr double kZoomStep = 1.25;

} // namespace

ZoomableView::ZoomableView() {
    setFrameShape(QFrame::StyledPanel);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setFocusPolicy(Qt::StrongFocus);
}

QRectF ZoomableView::zoomed(const QRectF& frame) const {
    return {frame.topLeft() + QPointF(m_origin.x() * frame.width(), m_origin.y() * frame.height()),
            frame.size() * m_zoom};
}

void ZoomableView::zoomAt(QPointF anchor, double factor) {
    const double before = std::exchange(m_zoom, std::clamp(m_zoom * factor, 1.0, kMostZoom));
    panBy((zoomed(frameAt(anchor)).topLeft() - anchor) * (m_zoom / before - 1));
    setCursor(m_zoom > 1 ? Qt::OpenHandCursor : Qt::ArrowCursor);
}

void ZoomableView::panBy(QPointF pixels) {
    const QSizeF frame = frameAt({}).size();
    m_origin = {std::clamp(m_origin.x() + pixels.x() / frame.width(), 1 - m_zoom, 0.0),
                std::clamp(m_origin.y() + pixels.y() / frame.height(), 1 - m_zoom, 0.0)};
    update();
}

void ZoomableView::wheelEvent(QWheelEvent* event) {
    zoomAt(event->position(), std::pow(kZoomStep, event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep}));
}

void ZoomableView::mousePressEvent(QMouseEvent* event) {
    m_dragFrom = event->position();
}

void ZoomableView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() != Qt::NoButton) panBy(event->position() - std::exchange(m_dragFrom, event->position()));
}

void ZoomableView::mouseDoubleClickEvent(QMouseEvent* event) {
    zoomAt(event->position(), m_zoom > 1 ? 0 : 4);
}

void ZoomableView::keyPressEvent(QKeyEvent* event) {
    const double step = frameAt({}).width() / 8;
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: zoomAt(rect().center(), kZoomStep); break;
    case Qt::Key_Minus: zoomAt(rect().center(), 1 / kZoomStep); break;
    case Qt::Key_Escape: resetZoom(); break;
    case Qt::Key_Left: panBy({step, 0}); break;
    case Qt::Key_Right: panBy({-step, 0}); break;
    case Qt::Key_Up: panBy({0, step}); break;
    case Qt::Key_Down: panBy({0, -step}); break;
    default: QFrame::keyPressEvent(event);
    }
}

void drawPixels(QPainter& painter, const QRectF& target, const QImage& image) {
    const QSize size = (target.size() * painter.device()->devicePixelRatio()).toSize();
    if (size.isEmpty()) return;
    if (size.width() >= image.width()) {
        painter.setRenderHint(QPainter::SmoothPixmapTransform, size.width() < 3 * image.width());
        painter.drawImage(target, image);
        return;
    }
    const QString key = QStringLiteral("tile-view/%1/%2").arg(image.cacheKey()).arg(size.width());
    QPixmap shrunk;
    if (!QPixmapCache::find(key, &shrunk)) {
        shrunk = QPixmap::fromImage(image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
        QPixmapCache::insert(key, shrunk);
    }
    painter.drawPixmap(target, shrunk, shrunk.rect());
}

} // namespace tilewright
