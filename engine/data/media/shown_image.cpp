#include "engine/data/media/shown_image.h"

#include "engine/vision/tiles.h"

#include <algorithm>

namespace tilewright {

ImageSize sizeWithin(ImageSize size, int longestSide) {
    const int longest = std::max(size.width, size.height);
    if (longest <= longestSide) return size;
    const auto scaled = [&](std::int64_t side) { return std::max(1, static_cast<int>(side * longestSide / longest)); };
    return {.width = scaled(size.width), .height = scaled(size.height)};
}

std::vector<ShownImage> readShownImages(const Sample& sample, const std::optional<SampleKey>& use, int longestSide,
                                        const Job& job) {
    const std::size_t bytes = tileBytes(sample.tileSide);
    std::vector<std::uint8_t> pixels(bytes * sample.tileCount());
    loadTiles(sample, use, pixels);
    const std::vector<SampleImage> sources = imagesOf(sample, use);
    std::vector<ShownImage> images;
    const std::uint8_t* next = pixels.data();
    readEach(sources, [&](std::size_t position, const Image& picture) {
        if (job.stop.stop_requested()) throw Cancelled();
        const ImageSize size = sizeWithin(picture.size, longestSide);
        ShownImage& image = images.emplace_back(
            ShownImage{.source = sources[position], .picture = size == picture.size ? picture : resize(picture, size)});
        for (int tile = 0; tile < image.source.plan.tileCount(); ++tile, next += bytes)
            image.tiles.push_back({.size = {sample.tileSide, sample.tileSide}, .pixels = {next, next + bytes}});
    });
    return images;
}

} // namespace tilewright
