#include "engine/vision/resample.h"

#include "engine/base/error.h"
#include "engine/vision/resample_kernels.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>

namespace tilewright {
namespace {

using Windows = std::span<const BicubicFilter::Window>;

/// Not zeroed, and aligned for vectors.
auto allocateBytes(std::size_t count) {
    auto bytes = hwy::AllocateAligned<std::uint8_t>(count);
    if (!bytes) throw std::bad_alloc();
    return bytes;
}

int inputsOf(Windows windows) {
    return windows.back().first + windows.back().count - windows.front().first;
}

void resizeWidth(const BicubicFilter& filter, Windows windows, SourceLines source, TargetLines target, int height) {
    if (blendPixels(filter, windows, source, target, height)) return;
    // In a small transposed block a column of pixels is a line, so the other axis's kernel serves.
    constexpr int kBlockRows = 64;
    constexpr int kBlockColumns = 64;
    constexpr int kColumnBytes = kBlockRows * kChannels;
    std::vector<std::uint8_t> inputs;
    alignas(kBlockRows) std::array<std::uint8_t, std::size_t{kBlockColumns} * kColumnBytes> outputs;

    for (int row = 0; row < height; row += kBlockRows) {
        const int rows = std::min(kBlockRows, height - row);
        for (int column = 0; column < std::ssize(windows); column += kBlockColumns) {
            const int columns = std::min(kBlockColumns, static_cast<int>(windows.size()) - column);
            const Windows block = windows.subspan(column, columns);
            const int first = block.front().first;
            const int count = inputsOf(block);
            inputs.resize(std::max(inputs.size(), imageBytes({count, rows})));
            const int columnBytes = rows * kChannels;
            transposeLines(source.from(row, first * kChannels), {inputs.data(), rows}, rows, count * kChannels);
            blendLines(filter, block, {inputs.data(), columnBytes}, {outputs.data(), columnBytes}, columnBytes);
            transposeLines({outputs.data(), rows}, target.from(row, column * kChannels), columns * kChannels, rows);
        }
    }
}

/// Pillow's rule since version 13. The order shows in the pixels, as each pass rounds and clips. It also keeps the
/// picture between the passes from outgrowing both the input and the output.
bool resizesHeightFirst(ImageSize from, ImageSize to) {
    return from.height - to.height > std::max(0, 2 * (from.width - to.width));
}

void requirePixels(ImageSize size, std::size_t bytes) {
    if (size.width < 1 || size.height < 1 || bytes != imageBytes(size))
        fail("resize: {} bytes are not a picture of {}x{}", bytes, size.width, size.height);
}

} // namespace

void resizeIntoCells(const Image& image, ImageSize cell, int columns, int rows, std::span<std::uint8_t> cells) {
    const ImageSize size{cell.width * columns, cell.height * rows};
    requirePixels(image.size, image.pixels.size());
    requirePixels(size, cells.size());
    const BicubicFilter across = makeBicubicFilter(image.size.width, size.width);
    const BicubicFilter down = makeBicubicFilter(image.size.height, size.height);
    const auto acrossOf = [&](int column) { return Windows(across.windows).subspan(column * cell.width, cell.width); };
    const auto downOf = [&](int row) { return Windows(down.windows).subspan(row * cell.height, cell.height); };
    const auto cellAt = [&](int column, int row) {
        return TargetLines{&cells[((row * columns) + column) * imageBytes(cell)], cell.width * kChannels};
    };
    const SourceLines source{image.pixels.data(), image.size.width * kChannels};

    // A cell or a band of cells at a time, so that the second pass finds the result of the first in the cache.
    if (resizesHeightFirst(image.size, size)) {
        const auto band = allocateBytes(imageBytes({image.size.width, cell.height}));
        for (int row = 0; row < rows; ++row) {
            blendLines(down, downOf(row), source.from(downOf(row).front().first, 0), {band.get(), source.stride},
                       image.size.width * kChannels);
            for (int column = 0; column < columns; ++column)
                resizeWidth(across, acrossOf(column), {band.get(), source.stride}, cellAt(column, row), cell.height);
        }
    } else {
        const int stride = cell.width * kChannels;
        for (int row = 0; row < rows; ++row) {
            const Windows lines = downOf(row);
            const auto band = allocateBytes(imageBytes({cell.width, inputsOf(lines)}));
            for (int column = 0; column < columns; ++column) {
                resizeWidth(across, acrossOf(column), source.from(lines.front().first, 0), {band.get(), stride},
                            inputsOf(lines));
                blendLines(down, lines, {band.get(), stride}, cellAt(column, row), stride);
            }
        }
    }
}

Image resize(const Image& image, ImageSize size) {
    Image resized{size, std::vector<std::uint8_t>(imageBytes({std::max(0, size.width), std::max(0, size.height)}))};
    resizeIntoCells(image, size, 1, 1, resized.pixels);
    return resized;
}

} // namespace tilewright
