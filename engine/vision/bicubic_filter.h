#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tilewright {

/// Pillow's fixed-point weights for resizing one axis.
struct BicubicFilter {
    static constexpr int kWeightBits = 22;
    static constexpr int kLowBits = 11;

    /// The weights of two neighbouring inputs, each cut in two so that 16-bit multiplications give the exact sum.
    struct WeightPair {
        std::array<std::int16_t, 2> high{};
        std::array<std::int16_t, 2> low{};
    };

    /// The weights of four neighbouring inputs as three signed digits of base 256, lowest first, a byte for each input.
    using WeightQuad = std::array<std::int32_t, 3>;

    /// The inputs of one output. Neither `first` nor `first + count` ever falls from one output to the next.
    struct Window {
        int first = 0;
        int count = 0;
        std::size_t firstQuad = 0; ///< and twice that is its first pair
    };

    std::vector<Window> windows;
    std::vector<WeightPair> pairs;
    std::vector<WeightQuad> quads;
};

[[nodiscard]] BicubicFilter makeBicubicFilter(int inputs, int outputs);

} // namespace tilewright
