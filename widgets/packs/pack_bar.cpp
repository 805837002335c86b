#include "widgets/packs/pack_bar.h"

#include "widgets/colours.h"

#include <QPainter>

namespace tilewright {
namespace {

constexpr double kLeastMark = 5;

} // namespace

QColor sampleColour(const PackContents& pack, int sample, const QPalette& palette) {
    return tintOf(seriesHue(pack.datasets[sample]), palette, sample % 2 == 0 ? 0.75F : 0.6F);
}

QRectF atLeastAMark(const QRectF& box) {
    QRectF mark({}, box.size().expandedTo({kLeastMark, kLeastMark}));
    mark.moveCenter(box.center());
    return mark;
}

void paintPackBar(QPainter& painter, const QRectF& bar, const PackContents& pack, const PackAxis& axis,
                  std::optional<std::int64_t> outlined, const QPalette& palette) {
    painter.fillRect(bar, tintOf(Hue::Grey, palette, 0.15F));
    QList<QRectF> selected;
    for (int sample = 0; sample < std::ssize(pack.rows); ++sample) {
        const QRectF segment(bar.left() + axis.beginOf(sample), bar.top(), axis.endOf(sample) - axis.beginOf(sample),
                             bar.height());
        if (segment.isEmpty()) continue;
        painter.fillRect(segment, sampleColour(pack, sample, palette));
        if (sample > 0 && segment.width() >= kLeastMark)
            painter.fillRect(QRectF(segment.topLeft(), QSizeF(1, bar.height())), palette.base());
        if (pack.rows[sample] == outlined) selected << atLeastAMark(segment);
    }
    painter.setPen(QPen(palette.text(), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRects(selected);
}

} // namespace tilewright
