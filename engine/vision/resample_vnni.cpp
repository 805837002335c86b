#include "engine/vision/resample_vnni.h"

#include "engine/vision/image.h"

#include <immintrin.h>

#include <algorithm>
#include <cstring>

#define TILEWRIGHT_VNNI gnu::target("avx512f,avx512bw,avx512vl,avx512vbmi,avx512vnni")

namespace tilewright::vnni {
namespace {

using Window = BicubicFilter::Window;
using WeightQuad = BicubicFilter::WeightQuad;
using Vector [[gnu::vector_size(64)]] = long long;
using Ints [[gnu::vector_size(64)]] = std::int32_t;
using Four = std::array<Vector, 4>;

constexpr int kVectorBytes = sizeof(Vector);
constexpr int kSums = 16;
constexpr int kDigits = std::tuple_size_v<WeightQuad>;

int quadsOf(const Window& window) {
    return (window.count + 3) / 4;
}

__mmask64 firstBytes(std::ptrdiff_t count) {
    return count >= kVectorBytes ? ~__mmask64{0} : (__mmask64{1} << std::max<std::ptrdiff_t>(count, 0)) - 1;
}

/// Four vectors of weighted sums, each kept apart by the weights' digits until the end.
class Sums {
public:
    [[TILEWRIGHT_VNNI]] void add(const Four& taps, int digit, Vector weights) {
#pragma GCC unroll 4
        for (int at = 0; at < 4; ++at)
            m_sums[digit][at] = Ints(_mm512_dpbusd_epi32(Vector(m_sums[digit][at]), taps[at], weights));
    }

    /// In each 16 bytes, four of the first vector, four of the second, and so on.
    [[TILEWRIGHT_VNNI, nodiscard]] Vector bytes() const {
        Four totals;
#pragma GCC unroll 4
        for (int at = 0; at < 4; ++at) {
            // The lowest digits lose only bits that lie below the rounding.
            const Ints upper = m_sums[2][at] + ((m_sums[1][at] + (m_sums[0][at] >> 8)) >> 8);
            totals[at] = Vector(upper >> (BicubicFilter::kWeightBits - 16));
        }
        return _mm512_packus_epi16(_mm512_packs_epi32(totals[0], totals[1]), _mm512_packs_epi32(totals[2], totals[3]));
    }

    [[TILEWRIGHT_VNNI]] Sums() {
#pragma GCC unroll 4
        for (Ints& sum : m_sums[2]) sum += 1 << (BicubicFilter::kWeightBits - 17);
    }

private:
    std::array<std::array<Ints, 4>, kDigits> m_sums{};
};

/// The bytes of four lines side by side, in the order that Sums::bytes() undoes.
[[TILEWRIGHT_VNNI]] Four interleaved(const Four& lines) {
    const Vector low01 = _mm512_unpacklo_epi8(lines[0], lines[1]);
    const Vector low23 = _mm512_unpacklo_epi8(lines[2], lines[3]);
    const Vector high01 = _mm512_unpackhi_epi8(lines[0], lines[1]);
    const Vector high23 = _mm512_unpackhi_epi8(lines[2], lines[3]);
    return {_mm512_unpacklo_epi16(low01, low23), _mm512_unpackhi_epi16(low01, low23),
            _mm512_unpacklo_epi16(high01, high23), _mm512_unpackhi_epi16(high01, high23)};
}

/// Sixteen neighbouring bytes of a resized line: where their taps lie, counted from `firstInput`.
struct Stretch {
    int firstOutput = 0;
    int firstInput = 0;
    int quads = 0;
    std::size_t firstWeights = 0;
    std::array<std::uint32_t, kSums> taps{}; ///< the offsets of four, a byte each
};

struct Stretches {
    std::vector<Stretch> all;
    std::vector<std::array<std::int32_t, kSums>> weights; ///< by stretch, quad and digit
};

/// Empty if the inputs of some stretch lie further apart than a vector is wide.
Stretches stretchesOf(const BicubicFilter& filter, std::span<const Window> windows) {
    const auto bytes = static_cast<int>(windows.size()) * kChannels;
    Stretches stretches;
    for (int next = 0; bytes >= kSums && next < bytes; next += kSums) {
        const int first = std::min(next, bytes - kSums); // the last overlaps the one before
        const auto own =
            windows.subspan(first / kChannels, ((first + kSums - 1) / kChannels) - (first / kChannels) + 1);
        if ((own.back().first - own.front().first + 4) * kChannels > kVectorBytes) return {};
        Stretch stretch{.firstOutput = first,
                        .firstInput = own.front().first * kChannels,
                        .quads = quadsOf(*std::ranges::max_element(own, {}, &Window::count)),
                        .firstWeights = stretches.weights.size()};
        stretches.weights.resize(stretch.firstWeights + (stretch.quads * kDigits));
        for (int sum = 0; sum < kSums; ++sum) {
            const Window& window = windows[(first + sum) / kChannels];
            const int offset = (window.first * kChannels) + ((first + sum) % kChannels) - stretch.firstInput;
            stretch.taps[sum] = (offset * 0x01010101U) + (kChannels * 0x03020100U);
            for (int quad = 0; quad < quadsOf(window); ++quad)
                for (int digit = 0; digit < kDigits; ++digit)
                    stretches.weights[stretch.firstWeights + (quad * kDigits) + digit][sum] =
                        filter.quads[window.firstQuad + quad][digit];
        }
        stretches.all.push_back(stretch);
    }
    return stretches;
}

/// `end` is the first byte of a line that no window reads.
[[TILEWRIGHT_VNNI, gnu::flatten]] void blendFourLines(const Stretches& stretches, SourceLines source,
                                                      TargetLines target, int lines, int end) {
    const Vector byLine = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    std::array<const std::uint8_t*, 4> from;
    std::array<std::uint8_t*, 4> to;
    for (int line = 0; line < 4; ++line) { // of fewer than four, the last is done again
        from[line] = source.from(std::min(line, lines - 1), 0).data;
        to[line] = target.from(std::min(line, lines - 1), 0).data;
    }
    for (const Stretch& stretch : stretches.all) {
        const Vector offsets = _mm512_loadu_si512(stretch.taps.data());
        const auto* weights = &stretches.weights[stretch.firstWeights];
#pragma GCC unroll 4
        for (const std::uint8_t* line : from) __builtin_prefetch(line + stretch.firstInput + (8 * source.stride));
        Sums sums;
        for (int quad = 0, byte = stretch.firstInput; quad < stretch.quads; ++quad, byte += 4 * kChannels) {
            const __mmask64 inside = firstBytes(end - byte);
            Four taps;
#pragma GCC unroll 4
            for (int line = 0; line < 4; ++line)
                taps[line] = _mm512_maskz_permutexvar_epi8(~__mmask64{0}, offsets,
                                                           _mm512_maskz_loadu_epi8(inside, from[line] + byte));
#pragma GCC unroll 3
            for (int digit = 0; digit < kDigits; ++digit) sums.add(taps, digit, _mm512_loadu_si512(weights++));
        }
        alignas(Vector) std::array<std::uint8_t, kVectorBytes> bytes;
        _mm512_store_si512(bytes.data(), _mm512_maskz_permutexvar_epi32(0xFFFF, byLine, sums.bytes()));
#pragma GCC unroll 4
        for (int line = 0; line < 4; ++line) std::memcpy(to[line] + stretch.firstOutput, &bytes[line * kSums], kSums);
    }
}

/// `Quads` is the window's, or 0 for any number.
template <int Quads>
[[TILEWRIGHT_VNNI, gnu::flatten]] void blendLine(const WeightQuad* weights, const Window window, SourceLines source,
                                                 std::uint8_t* __restrict target, int width) {
    for (int byte = 0; byte < width; byte += kVectorBytes) {
        const __mmask64 inside = firstBytes(width - byte);
        __builtin_prefetch(target + byte + (2 * width));
        Sums sums;
        for (int quad = 0; quad < (Quads > 0 ? Quads : quadsOf(window)); ++quad) {
            Four lines;
#pragma GCC unroll 4
            for (int tap = 0; tap < 4; ++tap) { // taps beyond the window weigh nothing
                const int line = std::min((4 * quad) + tap, window.count - 1);
                lines[tap] = _mm512_maskz_loadu_epi8(inside, source.from(line, byte).data);
            }
            const Four taps = interleaved(lines);
#pragma GCC unroll 3
            for (int digit = 0; digit < kDigits; ++digit)
                sums.add(taps, digit, _mm512_set1_epi32(weights[quad][digit]));
        }
        if (Quads == 0) __builtin_prefetch(source.from(window.count + 1, byte).data);
        _mm512_mask_storeu_epi8(target + byte, inside, sums.bytes());
    }
}

} // namespace

void blendLines(const BicubicFilter& filter, std::span<const Window> windows, SourceLines source, TargetLines target,
                int width) {
    for (const Window& window : windows) {
        const auto blend = quadsOf(window) == 1 ? blendLine<1> : blendLine<0>;
        blend(&filter.quads[window.firstQuad], window, source.from(window.first - windows.front().first, 0),
              target.data, width);
        target = target.from(1, 0);
    }
}

bool blendPixels(const BicubicFilter& filter, std::span<const Window> windows, SourceLines source, TargetLines target,
                 int height) {
    const Stretches stretches = stretchesOf(filter, windows);
    if (stretches.all.empty()) return false;
    const int end = (windows.back().first + windows.back().count) * kChannels;
    for (int line = 0; line < height; line += 4)
        blendFourLines(stretches, source.from(line, 0), target.from(line, 0), height - line, end);
    return true;
}

} // namespace tilewright::vnni
