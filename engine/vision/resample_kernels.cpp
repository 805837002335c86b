#include "engine/vision/resample_kernels.h"

#include "engine/vision/resample_vnni.h"

#include <algorithm>
#include <bit>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/vision/resample_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tilewright::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using WeightPair = BicubicFilter::WeightPair;
constexpr bool kHasVnni = HWY_TARGET <= HWY_AVX3_DL;
constexpr int kHalf = 1 << (BicubicFilter::kWeightBits - 1);

std::uint8_t blendByte(const WeightPair* pairs, int count, SourceLines source) {
    int sum = kHalf;
    for (int tap = 0; tap < count; ++tap) {
        const WeightPair& pair = pairs[tap / 2];
        sum += source.data[tap * source.stride] * ((pair.high[tap % 2] << BicubicFilter::kLowBits) + pair.low[tap % 2]);
    }
    return static_cast<std::uint8_t>(std::clamp(sum >> BicubicFilter::kWeightBits, 0, 255));
}

#if HWY_TARGET != HWY_SCALAR

using Bytes = hn::ScalableTag<std::uint8_t>;
using Shorts = hn::Repartition<std::int16_t, Bytes>;
using Words = hn::Repartition<std::uint16_t, Bytes>;
using Ints = hn::Repartition<std::int32_t, Bytes>;

/// The weighted sum for one of the four bytes of each 32-bit lane.
class Sum {
public:
    HWY_INLINE Sum() : m_high(hn::Zero(Ints())), m_low(hn::Set(Ints(), kHalf)) {}

    HWY_INLINE void add(hn::Vec<Words> values, const WeightPair& weights) {
        m_high = m_high + dot(values, weights.high);
        m_low = m_low + dot(values, weights.low);
    }

    [[nodiscard]] HWY_INLINE hn::Vec<Ints> total() const {
        return hn::ShiftLeft<BicubicFilter::kLowBits>(m_high) + m_low;
    }

private:
    HWY_INLINE static hn::Vec<Ints> dot(hn::Vec<Words> values, std::array<std::int16_t, 2> weights) {
        const auto repeated = hn::BitCast(Shorts(), hn::Set(Ints(), std::bit_cast<std::int32_t>(weights)));
        auto rest = hn::Zero(Ints());
        const auto sum = hn::ReorderWidenMulAccumulate(Ints(), hn::BitCast(Shorts(), values), repeated, rest, rest);
        return hn::RearrangeToOddPlusEven(sum, rest);
    }

    hn::Vec<Ints> m_high;
    hn::Vec<Ints> m_low;
};

/// The finished bytes of two sums, in the lower and the upper 16 bits of each lane.
HWY_INLINE hn::Vec<Shorts> finish(const Sum& lower, const Sum& upper) {
    const auto both = hn::OddEven(hn::BitCast(Shorts(), hn::ShiftRight<BicubicFilter::kWeightBits - 16>(upper.total())),
                                  hn::BitCast(Shorts(), hn::ShiftRight<BicubicFilter::kWeightBits>(lower.total())));
    return hn::Min(hn::Max(both, hn::Zero(Shorts())), hn::Set(Shorts(), 255));
}

HWY_INLINE hn::Vec<Bytes> blendVector(const WeightPair* pairs, int count, SourceLines source) {
    const auto lowByte = hn::Set(Words(), 255);
    Sum byte0;
    Sum byte1;
    Sum byte2;
    Sum byte3;
    for (int tap = 0; tap < count; tap += 2, ++pairs) {
        const int next = std::min(tap + 1, count - 1); // an odd window ends in a zero weight
        const auto one = hn::BitCast(Ints(), hn::LoadU(Bytes(), source.from(tap, 0).data));
        const auto two = hn::BitCast(Ints(), hn::LoadU(Bytes(), source.from(next, 0).data));
        const auto front = hn::OddEven(hn::BitCast(Words(), hn::ShiftLeft<16>(two)), hn::BitCast(Words(), one));
        const auto back = hn::OddEven(hn::BitCast(Words(), two), hn::BitCast(Words(), hn::ShiftRight<16>(one)));
        byte0.add(hn::And(front, lowByte), *pairs);
        byte1.add(hn::ShiftRight<8>(front), *pairs);
        byte2.add(hn::And(back, lowByte), *pairs);
        byte3.add(hn::ShiftRight<8>(back), *pairs);
    }
    return hn::BitCast(Bytes(), hn::Or(finish(byte0, byte2), hn::ShiftLeft<8>(finish(byte1, byte3))));
}

constexpr int kSquare = 16;

/// Interleaving line i with line i + 8, four times over, transposes 16 lines.
HWY_INLINE void transposeSquare(SourceLines source, TargetLines target) {
    const hn::Full128<std::uint8_t> tag;
    std::array<hn::Vec<decltype(tag)>, kSquare> lines;
    HWY_UNROLL(16)
    for (int line = 0; line < kSquare; ++line) lines[line] = hn::LoadU(tag, source.from(line, 0).data);
    HWY_UNROLL(4)
    for (int round = 0; round < 4; ++round) {
        const auto before = lines;
        HWY_UNROLL(8)
        for (int line = 0; line < kSquare / 2; ++line) {
            lines[2 * line] = hn::InterleaveLower(tag, before[line], before[line + (kSquare / 2)]);
            lines[(2 * line) + 1] = hn::InterleaveUpper(tag, before[line], before[line + (kSquare / 2)]);
        }
    }
    HWY_UNROLL(16)
    for (int line = 0; line < kSquare; ++line) hn::StoreU(lines[line], tag, target.from(line, 0).data);
}

#endif

HWY_INLINE void blendLine(const WeightPair* pairs, int count, SourceLines source, std::uint8_t* target, int width) {
#if HWY_TARGET != HWY_SCALAR
    if (const auto lanes = static_cast<int>(hn::Lanes(Bytes())); width >= lanes) {
        for (int next = 0; next < width; next += lanes) {
            const int byte = std::min(next, width - lanes); // the last vector overlaps the one before
            hn::StoreU(blendVector(pairs, count, source.from(0, byte)), Bytes(), target + byte);
        }
        return;
    }
#endif
    for (int byte = 0; byte < width; ++byte) target[byte] = blendByte(pairs, count, source.from(0, byte));
}

void blend(const BicubicFilter& filter, std::span<const BicubicFilter::Window> windows, SourceLines source,
           TargetLines target, int width) {
    if (kHasVnni) return vnni::blendLines(filter, windows, source, target, width);
    for (const BicubicFilter::Window& window : windows) {
        const SourceLines inputs = source.from(window.first - windows.front().first, 0);
        blendLine(&filter.pairs[2 * window.firstQuad], window.count, inputs, target.data, width);
        target = target.from(1, 0);
    }
}

bool blendAcross(const BicubicFilter& filter, std::span<const BicubicFilter::Window> windows, SourceLines source,
                 TargetLines target, int height) {
    return kHasVnni && vnni::blendPixels(filter, windows, source, target, height);
}

void transpose(SourceLines source, TargetLines target, int count, int width) {
#if HWY_TARGET != HWY_SCALAR
    if (count >= kSquare && width >= kSquare) {
        for (int nextLine = 0; nextLine < count; nextLine += kSquare) {
            const int line = std::min(nextLine, count - kSquare);
            for (int nextByte = 0; nextByte < width; nextByte += kSquare) {
                const int byte = std::min(nextByte, width - kSquare);
                transposeSquare(source.from(line, byte), target.from(byte, line));
            }
        }
        return;
    }
#endif
    for (int line = 0; line < count; ++line)
        for (int byte = 0; byte < width; ++byte) *target.from(byte, line).data = *source.from(line, byte).data;
}

} // namespace
} // namespace tilewright::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilewright {

HWY_EXPORT(blend);
HWY_EXPORT(blendAcross);
HWY_EXPORT(transpose);

void blendLines(const BicubicFilter& filter, std::span<const BicubicFilter::Window> windows, SourceLines source,
                TargetLines target, int width) {
    HWY_DYNAMIC_DISPATCH(blend)(filter, windows, source, target, width);
}

bool blendPixels(const BicubicFilter& filter, std::span<const BicubicFilter::Window> windows, SourceLines source,
                 TargetLines target, int height) {
    return HWY_DYNAMIC_DISPATCH(blendAcross)(filter, windows, source, target, height);
}

void transposeLines(SourceLines source, TargetLines target, int count, int width) {
    HWY_DYNAMIC_DISPATCH(transpose)(source, target, count, width);
}

} // namespace tilewright
#endif
