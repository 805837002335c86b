#pragma once

#include "engine/ops/attention.h"

// The operations that generation runs on a few rows at a time.
namespace tilewright::ops {

/// Up to this many rows, a CPU gives each the very result that it would have alone.
inline constexpr int kFewRows = 128;

/// input * weight^T + bias + residual, of which the last two may be undefined.
[[nodiscard]] at::Tensor project(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& bias = {},
                                 const at::Tensor& residual = {});

/// The new rows of one sequence. A cache holds its earlier rows from slot `first`, and these go after them.
struct Continuation {
    std::int64_t first = 0;
    int cached = 0;
    int added = 0;
};

/// Where the rows of one pass through the blocks go in each block's cache. Made once for all blocks.
struct CacheStep {
    CacheStep(std::vector<Continuation> continued, const Device& onDevice);

    std::vector<Continuation> sequences;
    Device device;
    int longest = 0;   ///< with the new rows
    at::Tensor slots;  ///< of each new row
    at::Tensor firsts; ///< of each new row's sequence
    at::Tensor flashStarts;
    at::Tensor flashLengths;
};

/// Stores the keys and values of `fused` in `cache`, of shape [slots, 2 * key heads * size], and lets each row attend
/// to its sequence up to itself. `segments` are the step's new rows.
[[nodiscard]] at::Tensor attendWithCache(const at::Tensor& fused, const Heads& heads, const Segments& segments,
                                         const at::Tensor& cache, const CacheStep& step);

/// What that does on a GPU without flash attention, once the cache is filled: products on padded copies.
[[nodiscard]] at::Tensor attendToGathered(const at::Tensor& fused, const Heads& heads, const at::Tensor& cache,
                                          const CacheStep& step);

} // namespace tilewright::ops
