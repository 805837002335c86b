#include "widgets/tiles/tiled_image.h"

#include "engine/data/rows/boxes.h"
#include "widgets/plain_text.h"
#include "widgets/tiles/film_strip.h"

namespace tilewright {
namespace {

constexpr int kLongestShownSide = 2048;

QImage toQImage(const Image& image) {
    const auto [width, height] = image.size;
    return QImage(image.pixels.data(), width, height, qsizetype{width} * kChannels, QImage::Format_RGB888)
        .convertToFormat(QImage::Format_RGB32);
}

void addBoxes(std::span<const Turn> turns, std::span<TiledImage> images) {
    std::span<TiledImage> latest;
    for (const Turn& turn : turns) {
        const auto placed = takesImages(turn.role) ? toQString(turn.text).count(toQString(kImagePlaceholder)) : 0;
        if (placed > 0 && !images.empty()) {
            latest = images.first(std::min<std::size_t>(placed, images.size()));
            images = images.subspan(latest.size());
        }
        for (const Box& box : findBoxes(turn.text).boxes)
            for (TiledImage& image : latest)
                image.boxes.push_back({.corners = QRectF(QPointF(box.left, box.top), QPointF(box.right, box.bottom)),
                                       .label = toQString(box.label).simplified(),
                                       .isAsked = turn.role == Role::User});
    }
}

} // namespace

QImage toQImage(const Image& image, int longestSide) {
    const ImageSize size = sizeWithin(image.size, longestSide);
    return size == image.size ? toQImage(image) : toQImage(resize(image, size));
}

std::vector<TiledImage> toTiledImages(const Sample& sample, std::span<const ShownImage> shown) {
    std::vector<TiledImage> images;
    int firstTile = 0;
    for (const auto& [source, picture, tiles] : shown) {
        TiledImage& image =
            images.emplace_back(TiledImage{.source = source, .picture = toQImage(picture), .firstTile = firstTile});
        if (source.part != ImagePart::Whole) image.miniature = miniatureOf(image.picture);
        for (const Image& tile : tiles) image.tiles.push_back(toQImage(tile));
        firstTile += source.plan.tileCount();
    }
    addBoxes(sample.turns, images);
    return images;
}

std::vector<TiledImage> readTiledImages(const Sample& sample, const std::optional<SampleKey>& use, const Job& job) {
    return toTiledImages(sample, readShownImages(sample, use, kLongestShownSide, job));
}

} // namespace tilewright
