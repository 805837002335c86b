#pragma once

#include "engine/base/job.h"
#include "engine/data/sample.h"
#include "engine/vision/image.h"

namespace tilewright {

/// One of a sample's images, decoded for a person to look at.
struct ShownImage {
    SampleImage source;
    Image picture;            ///< perhaps smaller than its file
    std::vector<Image> tiles; ///< exactly as the model gets them
};

/// With a `use`, as that use augmented them. Throws as loadTiles() does.
[[nodiscard]] std::vector<ShownImage> readShownImages(const Sample& sample, const std::optional<SampleKey>& use,
                                                      int longestSide, const Job& job);

/// `size`, scaled down if a side is longer than `longestSide`.
[[nodiscard]] ImageSize sizeWithin(ImageSize size, int longestSide);

} // namespace tilewright
