#include "widgets/explain/share_strip.h"

#include "widgets/colours.h"
#include "widgets/panel_parts.h"
#include "widgets/tokens/token_heat.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace tilewright {

ShareStrip::ShareStrip() {
    setAccessibleName(tr("The step's packs, by their share of the loss"));
    setFixedHeight(fontMetrics().height() + 8);
    describeUnderPointer(this, [this](QPoint point) {
        const Segment* segment = segmentAt(point);
        if (segment == nullptr) return QString();
        const QString row =
            tr("Pack %1, row %2: loss %3")
                .arg(QString::number(segment->pack + 1), QString::number(segment->row), lossText(segment->loss));
        return std::isfinite(segment->share) ? tr("%1, %2 of the step's").arg(row, shareText(segment->share)) : row;
    });
}

void ShareStrip::setRows(const StepRows& step) {
    m_segments.clear();
    for (int index = 0; const StepRow& row : step.rows)
        m_segments.push_back({index++, row.record.pack, row.row(), row.record.loss, row.record.share});
    std::ranges::stable_sort(m_segments, {}, &Segment::pack);
    const auto extentOf = [&step](const Segment& each) { return step.hasShares ? std::abs(each.share) : 1; };
    double whole = 0;
    for (const Segment& segment : m_segments) whole += extentOf(segment);
    for (double reached = 0; Segment& segment : m_segments) {
        segment.from = reached;
        segment.to = reached += whole > 0 ? extentOf(segment) / whole : 0;
    }
    setVisible(step.packCount > 0);
    mark(-1);
}

void ShareStrip::mark(int index) {
    m_marked = index;
    update();
}

QRectF ShareStrip::boxOf(const Segment& segment) const {
    const double span = width() - 2;
    return {1 + (segment.from * span), 1, (segment.to - segment.from) * span, height() - 2.0};
}

const ShareStrip::Segment* ShareStrip::segmentAt(QPoint point) const {
    const auto found = std::ranges::upper_bound(m_segments, (point.x() - 1.0) / (width() - 2), {}, &Segment::to);
    return found == m_segments.end() ? nullptr : &*found;
}

void ShareStrip::paintEvent(QPaintEvent* /*event*/) {
    constexpr double kLeastParted = 4; // pixels; lines between narrower boxes would hide them
    QPainter painter(this);
    const QColor ink = palette().color(QPalette::Text);
    QRectF pack;
    QRectF marked;
    for (std::size_t place = 0; place < m_segments.size(); ++place) {
        const Segment& segment = m_segments[place];
        const QRectF box = boxOf(segment);
        painter.fillRect(box, heatColour(segment.loss, palette()));
        if (box.width() > kLeastParted) {
            painter.setPen(tintOf(Hue::Grey, palette(), 0.5F));
            painter.drawLine(box.topRight(), box.bottomRight());
            const QString name = tr("row %1").arg(segment.row);
            painter.setPen(ink);
            if (fontMetrics().horizontalAdvance(name) + 6 < box.width()) painter.drawText(box, Qt::AlignCenter, name);
        }
        if (segment.index == m_marked) marked = box;
        pack |= box;
        if (place + 1 < m_segments.size() && m_segments[place + 1].pack == segment.pack) continue;
        painter.setPen(mutedText(palette()));
        if (pack.width() > kLeastParted) painter.drawRect(pack);
        pack = {};
    }
    painter.setPen(QPen(palette().color(QPalette::Highlight), 2));
    if (marked.height() > 0) painter.drawRect(marked);
}

void ShareStrip::mousePressEvent(QMouseEvent* event) {
    if (const Segment* segment = segmentAt(event->pos())) Q_EMIT chosen(segment->index);
}

} // namespace tilewright
