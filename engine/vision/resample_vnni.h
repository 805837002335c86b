#pragma once

#include "engine/vision/resample_kernels.h"

namespace tilewright::vnni {

// The same sums as resample_kernels.h gives, by AVX-512's products of four bytes, which Highway does not offer.
// They need VNNI and VBMI.

void blendLines(const BicubicFilter& filter, std::span<const BicubicFilter::Window> windows, SourceLines source,
                TargetLines target, int width);

[[nodiscard]] bool blendPixels(const BicubicFilter& filter, std::span<const BicubicFilter::Window> windows,
                               SourceLines source, TargetLines target, int height);

} // namespace tilewright::vnni
