#include "widgets/tiles/tile_view.h"

#include "engine/data/rows/boxes.h"
#include "widgets/colours.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"

#include <QMouseEvent>
#include <QPainter>

namespace tilewright {
namespace {

constexpr double kMargin = 8;

void drawBadge(QPainter& painter, const QRectF& cell, const QString& text) {
    const QRectF badge(cell.topLeft(), painter.fontMetrics().size(0, text) + QSize(6, 0));
    if (badge.width() > cell.width() || 2 * badge.height() > cell.height()) return;
    painter.fillRect(badge, QColor(0, 0, 0, 150));
    painter.setPen(Qt::white);
    painter.drawText(badge, Qt::AlignCenter, text);
}

QRectF placeOf(const DrawnBox& box, const QRectF& picture) {
    QTransform toView = QTransform::fromTranslate(picture.x(), picture.y());
    return toView.scale(picture.width() / kBoxScale, picture.height() / kBoxScale).mapRect(box.corners.normalized());
}

/// Boxes of one label share a colour. Orange is the grid's.
void drawBoxes(QPainter& painter, const QRectF& picture, std::span<const DrawnBox> boxes) {
    static constexpr std::array kHues{Hue::Green, Hue::Sky, Hue::Purple, Hue::Yellow};
    QHash<QString, qsizetype> numbers;
    QList<QRectF> tags;
    painter.save();
    painter.setClipRect(picture.adjusted(-2, -2, 2, 2), Qt::IntersectClip);
    for (const DrawnBox& box : boxes) {
        if (!numbers.contains(box.label)) numbers.insert(box.label, numbers.size());
        const QColor colour = colourOf(kHues.at(numbers[box.label] % kHues.size()), QPalette(Qt::black));
        const QRectF place = placeOf(box, picture);
        painter.setPen(QPen(QColor(0, 0, 0, 140), 4, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(place);
        painter.setPen(QPen(colour, 2, box.isAsked ? Qt::DashLine : Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(place);
        if (box.label.isEmpty()) continue;
        const QString text = painter.fontMetrics().elidedText(box.label, Qt::ElideRight, qRound(picture.width()) / 2);
        QRectF tag({}, painter.fontMetrics().size(Qt::TextSingleLine, text) + QSize(8, 0));
        tag.moveTopLeft({std::min(place.left() - 1, picture.right() - tag.width()),
                         std::max(place.top() - tag.height(), picture.top())});
        const auto covers = [&tag](const QRectF& other) { return other.intersects(tag); };
        if (std::ranges::any_of(tags, covers)) tag.moveTop(std::min(place.bottom(), picture.bottom() - tag.height()));
        tags << tag;
        painter.fillRect(tag, colour);
        painter.setPen(Qt::black);
        painter.drawText(tag, Qt::AlignCenter, text);
    }
    painter.restore();
}

QString describeBoxesAt(QPointF point, const QRectF& picture, std::span<const DrawnBox> boxes) {
    QString text;
    for (const DrawnBox& box : boxes)
        if (placeOf(box, picture).contains(point))
            text += TileView::tr("\n%5 [%1, %2, %3, %4]")
                        .arg(box.corners.left())
                        .arg(box.corners.top())
                        .arg(box.corners.right())
                        .arg(box.corners.bottom())
                        .arg(box.label.isEmpty() ? TileView::tr("Box") : box.label);
    return text;
}

} // namespace

TileView::TileView() {
    setMinimumSize(160, 100);
    setAccessibleName(tr("Image and tiles"));
    describeUnderPointer(this, [this](QPoint point) { return describe(point); });
}

void TileView::setImage(TiledImage image) {
    if (image.source.path != m_image.source.path) resetZoom();
    m_image = std::move(image);
    update();
}

void TileView::setBoxesShown(bool shown) {
    m_showsBoxes = shown;
    update();
}

TileLayout TileView::tileLayout() const {
    if (m_image.tiles.empty()) return {};
    const QRectF area = zoomed(rect()).adjusted(kMargin, kMargin / 2, -kMargin, -kMargin);
    return layOutTiles(m_image.source.size, m_image.source.plan, area, fontMetrics().height() + 4);
}

bool TileView::isThumbnail(int tile) const {
    return m_image.source.plan.hasThumbnail && tile + 1 == std::ssize(m_image.tiles);
}

QString TileView::describe(QPoint point) const {
    const TileLayout layout = tileLayout();
    const auto tile = layout.tileAt(point);
    if (!tile) return {};
    const auto pixelAt = [point](const QRectF& drawn, QSize size) {
        return QPoint(std::min(size.width() - 1.0, (point.x() - drawn.x()) / drawn.width() * size.width()),
                      std::min(size.height() - 1.0, (point.y() - drawn.y()) / drawn.height() * size.height()));
    };
    const QString name =
        (isThumbnail(*tile) ? tr("Tile %1, the thumbnail") : tr("Tile %1")).arg(m_image.firstTile + *tile);
    if (layout.picture.contains(point)) {
        const QPoint pixel = pixelAt(layout.picture, {m_image.source.size.width, m_image.source.size.height});
        return tr("%1 · image pixel %2, %3").arg(name).arg(pixel.x()).arg(pixel.y()) +
               describeBoxesAt(point, layout.picture, m_image.boxes);
    }
    const QPoint pixel = pixelAt(layout.tiles[*tile], m_image.tiles[*tile].size());
    const QColor colour = m_image.tiles[*tile].pixelColor(pixel);
    return tr("%1 · tile pixel %2, %3 · RGB %4 %5 %6")
        .arg(name)
        .arg(pixel.x())
        .arg(pixel.y())
        .arg(colour.red())
        .arg(colour.green())
        .arg(colour.blue());
}

void TileView::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    const TileLayout layout = tileLayout();
    if (layout.tiles.empty()) return;
    QPainter painter(this);
    painter.setClipRect(contentsRect());
    const auto caption = [&](const QRectF& above, const QString& text) {
        painter.setPen(mutedText(palette()));
        painter.drawText(above.topLeft() - QPointF(0, fontMetrics().descent() + 3), text);
    };
    QString size = tr("%1 × %2 px").arg(m_image.source.size.width).arg(m_image.source.size.height);
    if (m_image.source.part != ImagePart::Whole)
        size = tr("%1, %2").arg(toQString(m_image.source.describePart()), size);
    const bool isSideBySide = layout.tiles.front().top() < layout.picture.bottom();
    const double room = (isSideBySide ? layout.tiles.front().left() - kMargin : width()) - layout.picture.left();
    caption(layout.picture, fontMetrics().elidedText(size, Qt::ElideRight, qRound(room)));
    const QString tiles =
        (layout.plan.hasThumbnail ? tr("%1 × %2 grid of %3 px, and thumbnail") : tr("%1 × %2 grid of %3 px"))
            .arg(layout.plan.columns)
            .arg(layout.plan.rows)
            .arg(m_image.tiles.front().width());
    caption(layout.tiles.front(),
            fontMetrics().elidedText(tiles, Qt::ElideRight, qRound(width() - layout.tiles.front().left())));

    drawPixels(painter, layout.picture, m_image.picture);
    for (int tile = 0; tile < std::ssize(layout.tiles); ++tile) {
        const QString number = QString::number(m_image.firstTile + tile);
        drawPixels(painter, layout.tiles[tile], m_image.tiles[tile]);
        painter.setPen(palette().color(QPalette::Mid));
        painter.drawRect(layout.tiles[tile]);
        drawBadge(painter, layout.tiles[tile], number);
        if (isThumbnail(tile)) continue;
        painter.setPen(QPen(colourOf(Hue::Orange, palette()), 2));
        painter.drawRect(layout.sourceOf(tile));
        drawBadge(painter, layout.sourceOf(tile).adjusted(1, 1, 0, 0), number);
    }
    if (m_showsBoxes) drawBoxes(painter, layout.picture, m_image.boxes);
    if (const int lit = m_litTile.value_or(-1) - m_image.firstTile; lit >= 0 && lit < std::ssize(layout.tiles)) {
        painter.setPen(QPen(palette().highlight(), 3, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(layout.tiles[lit]);
        painter.drawRect(layout.sourceOf(lit));
    }
}

void TileView::lightTile(std::optional<int> tile) {
    if (std::exchange(m_litTile, tile) != tile) update();
}

void TileView::pointAt(std::optional<int> tile) {
    if (tile) *tile += m_image.firstTile;
    if (tile == m_litTile) return;
    lightTile(tile);
    Q_EMIT tilePointedAt(tile);
}

void TileView::mouseMoveEvent(QMouseEvent* event) {
    ZoomableView::mouseMoveEvent(event);
    pointAt(tileLayout().tileAt(event->position()));
}

void TileView::leaveEvent(QEvent* /*event*/) {
    pointAt(std::nullopt);
}

} // namespace tilewright
