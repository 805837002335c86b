// tile_speed REPEATS FILE...: prints, for each file, the least CPU seconds to decode it, and to decode and tile it.

#include "engine/vision/image_file.h"
#include "engine/vision/tiles.h"

#include <fmt/format.h>

#include <ctime>
#include <malloc.h>

int main(int count, char** words) {
    using namespace tilewright;
    const std::vector<std::string> arguments(words + 1, words + count);
    const auto secondsSince = [](std::clock_t start) {
        return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    };
    mallopt(M_MMAP_MAX, 0); // as in the engine
    mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
    for (const std::string& file : std::span(arguments).subspan(1)) {
        double decoding = std::numeric_limits<double>::infinity();
        double whole = decoding;
        for (int repeat = std::stoi(arguments.front()); repeat > 0; --repeat) {
            const std::clock_t start = std::clock();
            const Image image = readImage(file);
            decoding = std::min(decoding, secondsSince(start));
            const TileConfig config;
            const TilePlan plan = planTiles(image.size, config);
            const std::size_t bytes = plan.tileCount() * tileBytes(config.tileSide);
            const auto tiles = std::make_unique_for_overwrite<std::uint8_t[]>(bytes);
            cutTiles(image, plan, config.tileSide, {tiles.get(), bytes});
            whole = std::min(whole, secondsSince(start));
        }
        fmt::print("{} {}\n", decoding, whole);
    }
}
