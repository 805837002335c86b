#include "widgets/tiles/augmentation_view.h"

#include "engine/vision/image.h"
#include "widgets/colours.h"

#include <QLocale>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace tilewright {
namespace {

constexpr double kGap = 8;
constexpr int kGain = 8; ///< JPEG's changes are too faint to see as they are

} // namespace

AugmentationView::AugmentationView() {
    setMinimumSize(160, 80);
    setAccessibleName(tr("A tile before and after augmentation"));
}

void AugmentationView::setTiles(const QImage& before, const QImage& after) {
    QImage difference(before.size(), QImage::Format_RGB32);
    double sum = 0;
    int most = 0;
    const auto apart = [&](int one, int other) {
        sum += std::abs(one - other);
        most = std::max(most, std::abs(one - other));
        return std::min(255, kGain * std::abs(one - other));
    };
    for (int y = 0; y < before.height(); ++y)
        for (int x = 0; x < before.width(); ++x) {
            const QRgb one = before.pixel(x, y);
            const QRgb other = after.pixel(x, y);
            difference.setPixel(x, y,
                                qRgb(apart(qRed(one), qRed(other)), apart(qGreen(one), qGreen(other)),
                                     apart(qBlue(one), qBlue(other))));
        }
    m_pictures = {before, after, difference};
    setAccessibleDescription(tr("Values change by %1 on average and %2 at most, of 255.")
                                 .arg(locale().toString(sum / (kChannels * before.width() * before.height()), 'f', 2))
                                 .arg(most));
    update();
}

QRectF AugmentationView::frameOf(int picture) const {
    const double captions = 2.0 * fontMetrics().lineSpacing() + 2 * kGap;
    const double side = std::max(1.0, std::min((width() - 4 * kGap) / 3, height() - captions));
    return {(width() - side) / 2 + (picture - 1) * (side + kGap), (height() - side) / 2, side, side};
}

QRectF AugmentationView::frameAt(QPointF point) const {
    const QRectF middle = frameOf(1);
    return frameOf(point.x() < middle.left() ? 0 : point.x() > middle.right() ? 2 : 1);
}

void AugmentationView::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    QPainter painter(this);
    const std::array captions{tr("Before"), tr("After"), tr("Difference × %1").arg(kGain)};
    painter.setPen(mutedText(palette()));
    painter.drawText(QRectF(0, frameOf(0).bottom() + kGap / 2, width(), height()), Qt::AlignHCenter,
                     fontMetrics().elidedText(accessibleDescription(), Qt::ElideRight, width()));
    for (int picture = 0; picture < std::ssize(m_pictures); ++picture) {
        const QRectF frame = frameOf(picture);
        painter.setPen(mutedText(palette()));
        painter.drawText(frame.topLeft() - QPointF(0, fontMetrics().descent() + 3), captions.at(picture));
        painter.setClipRect(frame);
        drawPixels(painter, zoomed(frame), m_pictures.at(picture));
        painter.setClipping(false);
        painter.setPen(palette().color(QPalette::Mid));
        painter.drawRect(frame);
    }
}

} // namespace tilewright
