#pragma once

#include "engine/ops/kernels/arithmetic.h"

// QLoRA's 4-bit NormalFloat, laid out as bitsandbytes does: a block of values shares its largest magnitude as a scale,
// and a byte holds two codes, the earlier value's in its high half.
namespace tilewright::kernels {

inline constexpr int kNf4Block = 64;
inline constexpr int kNf4BlocksPerRow = 32;

/// Calls `visit(code, level)` in rising order. As constants in the code, not a table, the levels let a search
/// vectorise.
template <class Visit>
TILEWRIGHT_LANE void forEachNf4Level(Visit visit) {
    visit(0U, -1.0F);
    visit(1U, -0.696192801F);
    visit(2U, -0.525073051F);
    visit(3U, -0.394917488F);
    visit(4U, -0.284441382F);
    visit(5U, -0.18477343F);
    visit(6U, -0.0910500363F);
    visit(7U, 0.0F);
    visit(8U, 0.0795802996F);
    visit(9U, 0.160930201F);
    visit(10U, 0.246112302F);
    visit(11U, 0.337915242F);
    visit(12U, 0.440709829F);
    visit(13U, 0.562617004F);
    visit(14U, 0.722956836F);
    visit(15U, 1.0F);
}

/// The two values whose codes share a byte.
template <class T>
struct Nf4Pair {
    T earlier;
    T later;
};

/// A row is a block.
template <class T>
struct Nf4Encode {
    const T* values;
    std::uint8_t* codes;
    float* scales;

    TILEWRIGHT_LANE static std::uint32_t nearest(float value) {
        std::uint32_t found = 0;
        float below = -1.0F;
        forEachNf4Level([&](std::uint32_t code, float level) {
            found += static_cast<std::uint32_t>(code > 0 && value > (below + level) / 2);
            below = level;
        });
        return found;
    }

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t block) const {
        const T* own = values + (block * kNf4Block);
        const auto magnitude = [](T x) { return fabsf(read(x)); };
        const float peak = lanes.max(kNf4Block, magnitude, own);
        const float inverse = peak > 0 ? 1.0F / peak : 0.0F;
        const auto encode = [&](int, const Nf4Pair<T>& x, std::uint8_t& pair) {
            pair = static_cast<std::uint8_t>((nearest(read(x.earlier) * inverse) << 4U) |
                                             nearest(read(x.later) * inverse));
        };
        lanes.each(kNf4Block / 2, encode, reinterpret_cast<const Nf4Pair<T>*>(own), codes + (block * (kNf4Block / 2)));
        if (lanes.leads()) scales[block] = peak;
    }
};

/// A row is kNf4BlocksPerRow blocks, or the last few.
template <class T>
struct Nf4Decode {
    const std::uint8_t* codes;
    const float* scales;
    T* values;
    std::int64_t blocks;

    TILEWRIGHT_LANE static float levelOf(std::uint32_t wanted) {
        std::uint32_t bits = 0;
        forEachNf4Level([&](std::uint32_t code, float level) {
            bits |= withBitsOf<std::uint32_t>(level) & (0U - static_cast<std::uint32_t>(code == wanted));
        });
        return withBitsOf<float>(bits);
    }

    template <class Lanes>
    TILEWRIGHT_LANE void operator()(const Lanes& lanes, std::int64_t row) const {
        const std::int64_t first = row * kNf4BlocksPerRow;
        const int count = blocks - first < kNf4BlocksPerRow ? static_cast<int>(blocks - first) : kNf4BlocksPerRow;
        lanes.spread(count, kNf4Block / 2, [&](const auto& team, int block) {
            const float scale = scales[first + block];
            const auto decode = [&](int, std::uint32_t pair, Nf4Pair<T>& y) {
                write(y.earlier, levelOf(pair >> 4U) * scale);
                write(y.later, levelOf(pair & 15U) * scale);
            };
            const std::int64_t at = (first + block) * (kNf4Block / 2);
            team.each(kNf4Block / 2, decode, codes + at, reinterpret_cast<Nf4Pair<T>*>(values) + at);
        });
    }
};

} // namespace tilewright::kernels
