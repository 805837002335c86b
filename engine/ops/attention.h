#pragma once

#include "engine/ops/device.h"
#include "engine/ops/fused.h"

#include <vector>

namespace tilewright::ops {

/// A segment that goes on from the first `shared` tokens of an earlier one's sequence, which may itself be a branch.
struct Branch {
    int segment = 0;
    int parent = 0;
    int shared = 0;
};

/// The samples or tiles that lie end to end in a tensor's rows. Attention never crosses from one to the next, except
/// that a branch sees the tokens that it shares before its own. Branches are in order, and need causal attention.
struct Segments {
    Segments(std::vector<int> segmentLengths, const Device& device, std::span<const Branch> branches = {});

    std::vector<int> lengths;
    std::vector<int> keyLengths; ///< with the shared tokens
    int longest = 0;             ///< of those
    at::Tensor keyRows;          ///< the row of every key of every segment; defined only if there are branches
    // 0 and the running totals, in int32; defined only where flash attention can run.
    at::Tensor boundaries;
    at::Tensor keyBoundaries;
};

/// A row of the fused projection holds the query heads, then the key heads, then the value heads.
struct Heads {
    int query = 0;
    int keyValue = 0;
    int size = 0;
    bool causal = false;
    [[nodiscard]] int fusedWidth() const { return (query + (2 * keyValue)) * size; }
};

/// Views of shape [rows, heads, size].
struct QueryKeyValue {
    QueryKeyValue(const at::Tensor& fused, const Heads& heads);
    /// With each segment's keys and values end to end, which copies them if there are branches.
    QueryKeyValue(const at::Tensor& fused, const Heads& heads, const Segments& segments);
    at::Tensor query;
    at::Tensor key;
    at::Tensor value;
};

/// From the gradients of a QueryKeyValue that was made with `segments`.
[[nodiscard]] HeadGradients gradientsByRow(const HeadGradients& ofViews, const Segments& segments,
                                           at::ScalarType dtype);

struct Attended {
    at::Tensor output;             ///< [rows, query heads * size]
    std::vector<at::Tensor> saved; ///< what the backward pass needs beside input and output
};

[[nodiscard]] bool usesCudaFlash(const Heads& heads, const Segments& segments);
[[nodiscard]] Attended attend(const at::Tensor& fused, const Heads& heads, const Segments& segments);
[[nodiscard]] HeadGradients attendBackward(const at::Tensor& outputGradient, const at::Tensor& fused,
                                           const Heads& heads, const Segments& segments, const Attended& attended);

// The same from products and a softmax, a slice of queries at a time. For GPUs without flash attention.
[[nodiscard]] at::Tensor attendPlainly(const at::Tensor& fused, const Heads& heads, const Segments& segments);
[[nodiscard]] HeadGradients attendPlainlyBackward(const at::Tensor& outputGradient, const at::Tensor& fused,
                                                  const Heads& heads, const Segments& segments);

} // namespace tilewright::ops
