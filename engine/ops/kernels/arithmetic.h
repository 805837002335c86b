#pragma once

// A kernel is a struct of pointers whose operator()(lanes, row) does one row's work. `lanes` is a CPU's vector unit
// or a CUDA thread block, so both devices run the same formulas:
//   lanes.each(n, f, a, b...)  calls f(i, a[i], b[i]...) for i in [0, n); a lane gets the same i in every call. On a
//   GPU
//                              the operands are moved 16 bytes at a time, and those that are not const are written back
//   lanes.sum(n, f, a...)      and lanes.max(n, f, a...) reduce f(a[i]...), and give every lane the result
//   lanes.spread(groups, n, f) calls f(team, group) for each group; `team.each` takes up to n values
//   lanes.wait()               lets each lane read what the others have written
//   lanes.scratch()            is fast memory for the row, as much as the launch asked for
//   lanes.leads()              is true for one lane

#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define TILEWRIGHT_LANE __device__ __forceinline__
#define TILEWRIGHT_PRAGMA(text) _Pragma(#text)
#define TILEWRIGHT_UNROLL(count) TILEWRIGHT_PRAGMA(unroll count)
#else
#define TILEWRIGHT_LANE inline
#define TILEWRIGHT_UNROLL(count)
#endif

namespace tilewright::kernels {

enum class Bf16 : std::uint16_t {};

/// With a reduction's own, within the 48 KiB of shared memory that every GPU gives a block unasked.
inline constexpr int kMostScratchBytes = 40 * 1024;

inline std::int64_t piecesOf(std::int64_t count, std::int64_t size) {
    return (count + size - 1) / size;
}

/// An operand with one value everywhere. What is written to it is lost.
struct Everywhere {
    float value = 0;
    TILEWRIGHT_LANE float operator[](int /*index*/) const { return value; }
};

/// Calls `body` with the operand `values + offset`, or with `absent` if `values` is null.
template <class T, class Body>
TILEWRIGHT_LANE void withOptional(T* values, std::int64_t offset, Everywhere absent, Body body) {
    if (values == nullptr) return body(absent);
    body(values + offset);
}

template <class To, class From>
TILEWRIGHT_LANE To withBitsOf(From from) {
    To to{};
    std::memcpy(&to, &from, sizeof to);
    return to;
}

TILEWRIGHT_LANE float read(float stored) {
    return stored;
}

TILEWRIGHT_LANE float read(Bf16 stored) {
    return withBitsOf<float>(static_cast<std::uint32_t>(stored) << 16U);
}

TILEWRIGHT_LANE void write(float& stored, float value) {
    stored = value;
}

/// Rounds to nearest, ties to even. Rounding a NaN's bits could carry into the sign and leave a zero.
TILEWRIGHT_LANE void write(Bf16& stored, float value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    std::uint16_t rounded = 0;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(rounded) : "f"(value));
    stored = static_cast<Bf16>(rounded);
#else
    const auto bits = withBitsOf<std::uint32_t>(value);
    const std::uint32_t rounded = (bits + 0x7FFFU + ((bits >> 16U) & 1U)) >> 16U;
    stored = static_cast<Bf16>((bits & 0x7FFFFFFFU) > 0x7F800000U ? 0x7FC0U : rounded);
#endif
}

TILEWRIGHT_LANE float reciprocal(float x) {
#ifdef __CUDACC__
    return __fdividef(1.0F, x);
#else
    return 1.0F / x;
#endif
}

/// e^x. On a CPU within 2e-7 of its value, in operations that vectorise, which libm's call does not.
TILEWRIGHT_LANE float exponential(float x) {
#ifdef __CUDACC__
    return __expf(x);
#else
    constexpr float kRounder = 12582912.0F; // 1.5 * 2^23: adding it leaves the nearest integer in the low bits
    const float bounded = x > 88.0F ? 88.0F : x;
    const float shifted = (bounded * 1.44269504F) + kRounder;
    const float twos = shifted - kRounder;
    const float r = (bounded - (twos * 0.693359375F)) + (twos * 2.12194440e-4F);
    float series = 1.0F / 5040;
    series = (series * r) + (1.0F / 720);
    series = (series * r) + (1.0F / 120);
    series = (series * r) + (1.0F / 24);
    series = (series * r) + (1.0F / 6);
    series = (series * r) + 0.5F;
    series = (series * r) + 1.0F;
    series = (series * r) + 1.0F;
    const auto power = withBitsOf<float>((withBitsOf<std::uint32_t>(shifted) << 23U) + 0x3F800000U);
    return x < -87.0F ? 0.0F : series * power;
#endif
}

TILEWRIGHT_LANE float sigmoid(float x) {
    return reciprocal(1.0F + exponential(-x));
}

} // namespace tilewright::kernels
