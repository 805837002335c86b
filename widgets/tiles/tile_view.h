#pragma once

#include "widgets/tiles/tile_layout.h"
#include "widgets/tiles/tiled_image.h"
#include "widgets/tiles/zoomable_view.h"

namespace tilewright {

/// A picture under its grid, beside the tiles that the model gets.
class TileView : public ZoomableView {
    Q_OBJECT
public:
    TileView();

    /// Keeps the zoom if it is the same file.
    void setImage(TiledImage image);
    [[nodiscard]] const TiledImage& image() const { return m_image; }
    void setBoxesShown(bool shown);
    /// Where the picture is drawn.
    [[nodiscard]] QRectF pictureArea() const { return tileLayout().picture; }
    /// Outlines a tile and its part of the picture. Tiles count over the sample's images, here and in the signal.
    void lightTile(std::optional<int> tile);
    [[nodiscard]] std::optional<int> litTile() const { return m_litTile; }

Q_SIGNALS:
    void tilePointedAt(std::optional<int> tile);

protected:
    [[nodiscard]] QRectF frameAt(QPointF /*point*/) const override { return rect(); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] TileLayout tileLayout() const;
    [[nodiscard]] QString describe(QPoint point) const;
    [[nodiscard]] bool isThumbnail(int tile) const;
    void pointAt(std::optional<int> tile);

    TiledImage m_image;
    bool m_showsBoxes = true;
    std::optional<int> m_litTile;
};

} // namespace tilewright
