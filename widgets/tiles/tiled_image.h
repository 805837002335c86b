#pragma once

#include "engine/data/media/shown_image.h"

#include <QImage>

namespace tilewright {

struct DrawnBox {
    QRectF corners; ///< as the text has them, from 0 to kBoxScale
    QString label;
    bool isAsked = false; ///< it stands in a question, not in an answer
};

/// One of a sample's images, ready to draw.
struct TiledImage {
    SampleImage source;
    QImage picture;   ///< perhaps smaller than its file
    QImage miniature; ///< of a page or a frame
    std::vector<QImage> tiles;
    int firstTile = 0; ///< counted over the sample's images
    std::vector<DrawnBox> boxes;
};

/// Scaled down if a side is longer than `longestSide`.
[[nodiscard]] QImage toQImage(const Image& image, int longestSide);

/// A turn's boxes go to the images of the latest turn that has any.
[[nodiscard]] std::vector<TiledImage> toTiledImages(const Sample& sample, std::span<const ShownImage> shown);
[[nodiscard]] std::vector<TiledImage> readTiledImages(const Sample& sample, const std::optional<SampleKey>& use,
                                                      const Job& job);

} // namespace tilewright
