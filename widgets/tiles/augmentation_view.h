#pragma once

#include "widgets/tiles/zoomable_view.h"

#include <array>

namespace tilewright {

/// One tile before and after augmentation, and their difference, under one zoom.
class AugmentationView : public ZoomableView {
    Q_OBJECT
public:
    AugmentationView();

    /// Of one size.
    void setTiles(const QImage& before, const QImage& after);

protected:
    [[nodiscard]] QRectF frameAt(QPointF point) const override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QRectF frameOf(int picture) const;

    std::array<QImage, 3> m_pictures;
};

} // namespace tilewright
