#include "engine/curate/picture_signature.h"

#include "engine/data/hash.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tilewright {
namespace {

/// About what the model sees of a picture at the usual tile limits. Blur finer than that does no harm.
constexpr double kMostPixels = 1024 * 768;
constexpr int kInkContrast = 24;

[[gnu::target_clones("avx2", "default")]] std::vector<std::uint8_t> brightnessOf(const Image& image) {
    std::vector<std::uint8_t> grey(image.size.area());
    for (const std::uint8_t* pixel = image.pixels.data(); std::uint8_t& level : grey) {
        level = static_cast<std::uint16_t>((77 * pixel[0]) + (150 * pixel[1]) + (29 * pixel[2]) + 128) / 256;
        pixel += kChannels;
    }
    return grey;
}

double inkOf(const Image& image) {
    // Neighbours are mostly alike, and would wait for each other's count if they shared one.
    constexpr std::size_t kApart = std::size_t{4} * kChannels;
    std::array<std::array<std::int32_t, 256>, kApart> counts{};
    for (std::size_t at = 0; at < image.pixels.size(); at += kApart) {
#pragma GCC unroll 12
        for (std::size_t own = 0; own < kApart; ++own)
            if (at + own < image.pixels.size()) ++counts[own][image.pixels[at + own]];
    }
    for (std::size_t own = kChannels; own < kApart; ++own)
        std::ranges::transform(counts[own], counts[own % kChannels], counts[own % kChannels].begin(), std::plus());
    std::int64_t most = 0;
    for (const auto& levels : std::span(counts).first<kChannels>()) {
        const auto background = std::ranges::max_element(levels) - levels.begin();
        std::int64_t ink = 0;
        for (int level = 0; level < std::ssize(levels); ++level)
            if (std::abs(level - background) > kInkContrast) ink += levels[level];
        most = std::max(most, ink);
    }
    return static_cast<double>(most) / static_cast<double>(image.size.area());
}

/// Crete et al., "The blur effect" (2007): the share of the differences between neighbours that survives more blur.
/// The sharper direction counts, as stripes have no edges in one. Squares keep smooth backgrounds from outweighing
/// edges.
[[gnu::target_clones("avx2", "default")]] double blurOf(std::span<const std::uint8_t> grey, ImageSize size) {
    constexpr int box = 9;
    double least = 1;
    for (const bool isDown : {false, true}) {
        const std::int64_t step = isDown ? size.width : 1;
        std::int64_t all = 0;
        std::int64_t surviving = 0;
        for (std::int64_t y = 0; y < size.height - (isDown ? box : 0); ++y) {
            const std::uint8_t* row = &grey[y * size.width];
            for (std::int64_t x = 0; x < size.width - (isDown ? 0 : box); ++x) {
                const int sharp = box * std::abs(row[x + (5 * step)] - row[x + (4 * step)]);
                const int blurred = std::abs(row[x + (box * step)] - row[x]);
                all += static_cast<std::uint32_t>(sharp * sharp);
                surviving += static_cast<std::uint32_t>(sharp * std::min(sharp, blurred));
            }
        }
        if (all > 0) least = std::min(least, static_cast<double>(surviving) / static_cast<double>(all));
    }
    return least;
}

std::uint32_t millionths(double share) {
    return static_cast<std::uint32_t>(std::lround(share * 1e6));
}

template <class Values>
double distanceOf(const Values& one, const Values& other) {
    int squares = 0;
    for (std::size_t at = 0; at < one.size(); ++at) squares += (one[at] - other[at]) * (one[at] - other[at]);
    return std::sqrt(squares / static_cast<double>(one.size()));
}

double contrastOf(const PictureSignature& picture) {
    auto even = picture.brightness;
    even.fill(std::accumulate(even.begin(), even.end(), std::size_t{0}) / even.size());
    return distanceOf(picture.brightness, even);
}

} // namespace

PictureSignature signatureOf(const Image& image) {
    const double scale = std::sqrt(kMostPixels / static_cast<double>(image.size.area()));
    const auto scaled = [scale](int side) { return std::max(1, static_cast<int>(side * scale)); };
    const Image reduced = scale < 1 ? resize(image, {scaled(image.size.width), scaled(image.size.height)}) : Image{};
    const Image& seen = scale < 1 ? reduced : image;
    const double ink = inkOf(seen);
    PictureSignature signature{.pixelHash = hashOf(bytesOf(image.pixels.data(), image.pixels.size()), image.size.width),
                               .size = image.size,
                               .inkMillionths = millionths(ink),
                               .blurMillionths = ink > 0 ? millionths(blurOf(brightnessOf(seen), seen.size)) : 0};
    const Image small = resize(seen, {PictureSignature::kSide, PictureSignature::kSide});
    std::ranges::copy(brightnessOf(small), signature.brightness.begin());
    const Image smallest = resize(small, {PictureSignature::kColourSide, PictureSignature::kColourSide});
    for (std::size_t at = 0; at < signature.colour.size(); ++at) {
        const std::uint8_t* pixel = &smallest.pixels[at / 2 * kChannels];
        signature.colour[at] = static_cast<std::int8_t>((pixel[at % 2 * 2] - pixel[1]) / 2);
    }
    return signature;
}

bool areCopies(const PictureSignature& one, const PictureSignature& other) {
    if (one.pixelHash == other.pixelHash) return true;
    const auto shapeOf = [](ImageSize size) { return std::log(static_cast<double>(size.width) / size.height); };
    const int shortest = std::min({one.size.width, one.size.height, other.size.width, other.size.height});
    if (std::abs(shapeOf(one.size) - shapeOf(other.size)) > 0.02 + (1.0 / shortest)) return false; // sides are rounded
    // Pages and diagrams are nearly white at this size, so the allowance follows the contrast.
    const double contrast = std::min(contrastOf(one), contrastOf(other));
    return distanceOf(one.colour, other.colour) <= 1.5 &&
           distanceOf(one.brightness, other.brightness) <= std::min(0.6 + (0.06 * contrast), 0.25 * contrast);
}

double distanceOf(const PictureSignature& one, const PictureSignature& other) {
    return distanceOf(one.brightness, other.brightness);
}

bool agreeInDetail(const Image& one, const Image& other) {
    // At half the smaller one's size, the noise of compression and resampling has evened out, and letters have not.
    constexpr int mostNoise = 48;
    const ImageSize size{(std::min(one.size.width, other.size.width) + 1) / 2,
                         (std::min(one.size.height, other.size.height) + 1) / 2};
    return std::ranges::equal(brightnessOf(resize(one, size)), brightnessOf(resize(other, size)),
                              [](int mine, int theirs) { return std::abs(mine - theirs) <= mostNoise; });
}

} // namespace tilewright
