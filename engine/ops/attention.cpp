#include "engine/ops/attention.h"

#include "engine/ops/attention_cpu.h"
#include "engine/ops/attention_cuda.h"

#include <algorithm>
#include <numeric>

namespace tilewright::ops {
namespace {

std::vector<std::int64_t> keyRowsOf(const Segments& segments, std::span<const Branch> branches) {
    const auto starts = runningTotals<std::int64_t>(segments.lengths);
    const auto keyStarts = runningTotals<std::int64_t>(segments.keyLengths);
    std::vector<std::int64_t> rows(keyStarts.back());
    for (std::size_t segment = 0; segment < segments.lengths.size(); ++segment) {
        const auto end = rows.begin() + keyStarts[segment + 1];
        std::iota(end - segments.lengths[segment], end, starts[segment]);
    }
    for (const auto& [segment, parent, shared] : branches)
        std::copy_n(rows.begin() + keyStarts[parent], shared, rows.begin() + keyStarts[segment]);
    return rows;
}

} // namespace

Segments::Segments(std::vector<int> segmentLengths, const Device& device, std::span<const Branch> branches)
    : lengths(std::move(segmentLengths)), keyLengths(lengths) {
    for (const Branch& branch : branches) keyLengths[branch.segment] += branch.shared;
    longest = std::ranges::max(keyLengths);
    if (!branches.empty()) keyRows = device.upload(keyRowsOf(*this, branches));
    if (!device.hasFlashAttention) return;
    boundaries = device.upload(runningTotals<std::int32_t>(lengths));
    keyBoundaries = branches.empty() ? boundaries : device.upload(runningTotals<std::int32_t>(keyLengths));
}

QueryKeyValue::QueryKeyValue(const at::Tensor& fused, const Heads& heads) {
    const at::Tensor all = fused.view({fused.size(0), -1, heads.size});
    query = all.narrow(1, 0, heads.query);
    key = all.narrow(1, heads.query, heads.keyValue);
    value = all.narrow(1, heads.query + heads.keyValue, heads.keyValue);
}

QueryKeyValue::QueryKeyValue(const at::Tensor& fused, const Heads& heads, const Segments& segments)
    : QueryKeyValue(fused, heads) {
    if (!segments.keyRows.defined()) return;
    key = key.index_select(0, segments.keyRows);
    value = value.index_select(0, segments.keyRows);
}

HeadGradients gradientsByRow(const HeadGradients& ofViews, const Segments& segments, at::ScalarType dtype) {
    const auto asMatrix = [&](const at::Tensor& gradient) { return gradient.flatten(1).to(dtype).contiguous(); };
    const auto byRow = [&](const at::Tensor& gradient) {
        if (!segments.keyRows.defined()) return asMatrix(gradient);
        return asMatrix(gradient.new_zeros({ofViews.query.size(0), gradient.size(1), gradient.size(2)}, at::kFloat)
                            .index_add_(0, segments.keyRows, gradient.to(at::kFloat)));
    };
    return {asMatrix(ofViews.query), byRow(ofViews.key), byRow(ofViews.value)};
}

bool usesCudaFlash(const Heads& heads, const Segments& segments) {
    return segments.boundaries.defined() && heads.size % 8 == 0 && heads.size <= 192;
}

Attended attend(const at::Tensor& fused, const Heads& heads, const Segments& segments) {
    if (fused.is_cpu()) return attendOnCpu(fused, heads, segments);
    if (!usesCudaFlash(heads, segments)) return {attendPlainly(fused, heads, segments), {}};
    return (usesCudnn(heads, segments) ? attendWithCudnn : attendWithFlash)(fused, heads, segments);
}

HeadGradients attendBackward(const at::Tensor& outputGradient, const at::Tensor& fused, const Heads& heads,
                             const Segments& segments, const Attended& attended) {
    if (fused.is_cpu()) return attendOnCpuBackward(outputGradient, fused, heads, segments, attended);
    if (!usesCudaFlash(heads, segments)) return attendPlainlyBackward(outputGradient, fused, heads, segments);
    const auto backward = usesCudnn(heads, segments) ? attendWithCudnnBackward : attendWithFlashBackward;
    return backward(outputGradient, fused, heads, segments, attended);
}

} // namespace tilewright::ops
