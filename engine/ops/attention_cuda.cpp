#include "engine/ops/attention_cuda.h"

#include "engine/ops/gpu_probe.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/_flash_attention_backward.h>
#include <ATen/ops/_flash_attention_forward.h>
#include <ATen/ops/_scaled_dot_product_cudnn_attention.h>
#include <ATen/ops/_scaled_dot_product_cudnn_attention_backward.h>
#include <ATen/ops/randn.h>

#include <map>
#include <mutex>

namespace tilewright::ops {
namespace {

at::Tensor byHead(const at::Tensor& rows, const Heads& heads) {
    return rows.view({rows.size(0), heads.query, heads.size});
}

/// [rows, heads, size] viewed as [segments, heads, length, size]
at::Tensor bySegment(const at::Tensor& rows, const Segments& segments) {
    return rows.unflatten(0, {-1, segments.longest}).transpose(1, 2);
}

/// The reverse. cuDNN lays its results out as its inputs are, so this copies nothing.
at::Tensor byRow(const at::Tensor& bySegments) {
    return bySegments.transpose(1, 2).flatten(0, 1);
}

bool cudnnAgreesWithFlash(const Heads& heads, int length, at::Device place) {
    constexpr int kHopper = 90;
    if (probeCuda(place.index()).architecture < kHopper) return false;
    const Device device{.place = place, .dtype = at::kBFloat16, .hasFlashAttention = true};
    const Segments segments(std::vector(kFewestForCudnn, length), device);
    const at::Generator generator = at::detail::createCPUGenerator(1);
    const auto random = [&](int width) {
        return at::randn({length * std::ssize(segments.lengths), width}, generator).to(device.options());
    };
    const at::Tensor fused = random(heads.fusedWidth());
    const at::Tensor upstream = random(heads.query * heads.size);
    const auto isNear = [](const at::Tensor& found, const at::Tensor& expected) {
        constexpr double kTolerance = 3e-2;
        return found.sub(expected).abs().max().div(expected.abs().max()).item<double>() <= kTolerance; // false for NaN
    };
    const Attended flash = attendWithFlash(fused, heads, segments);
    const HeadGradients expected = attendWithFlashBackward(upstream, fused, heads, segments, flash);
    try {
        const Attended cudnn = attendWithCudnn(fused, heads, segments);
        const HeadGradients found = attendWithCudnnBackward(upstream, fused, heads, segments, cudnn);
        return isNear(cudnn.output, flash.output) && isNear(found.query, expected.query) &&
               isNear(found.key, expected.key) && isNear(found.value, expected.value);
    } catch (const c10::OutOfMemoryError&) {
        throw;
    } catch (const c10::Error&) { // it has no plan for this shape or this GPU
        return false;
    }
}

} // namespace

Attended attendWithFlash(const at::Tensor& fused, const Heads& heads, const Segments& segments) {
    // Its causal mask lines a segment's last query up with its last key, which is what a branch needs.
    const QueryKeyValue in(fused, heads, segments);
    const auto [output, logSumExp, randomState, unused, debugMask] =
        at::_flash_attention_forward(in.query, in.key, in.value, segments.boundaries, segments.keyBoundaries,
                                     segments.longest, segments.longest, 0.0, heads.causal, false);
    return {output.flatten(1).contiguous(), {logSumExp, randomState, unused}};
}

HeadGradients attendWithFlashBackward(const at::Tensor& outputGradient, const at::Tensor& fused, const Heads& heads,
                                      const Segments& segments, const Attended& attended) {
    const QueryKeyValue in(fused, heads, segments);
    const auto [query, key, value] = at::_flash_attention_backward(
        byHead(outputGradient, heads), in.query, in.key, in.value, byHead(attended.output, heads), attended.saved[0],
        segments.boundaries, segments.keyBoundaries, segments.longest, segments.longest, 0.0, heads.causal,
        attended.saved[1], attended.saved[2]);
    return gradientsByRow({query, key, value}, segments, fused.scalar_type());
}

Attended attendWithCudnn(const at::Tensor& fused, const Heads& heads, const Segments& segments) {
    const QueryKeyValue in(fused, heads);
    const auto [output, logSumExp, noQueryStarts, noKeyStarts, queries, keys, seed, offset, debugMask] =
        at::_scaled_dot_product_cudnn_attention(bySegment(in.query, segments), bySegment(in.key, segments),
                                                bySegment(in.value, segments), std::nullopt,
                                                /*compute_log_sumexp=*/true);
    return {byRow(output).flatten(1).contiguous(), {logSumExp, seed, offset}};
}

HeadGradients attendWithCudnnBackward(const at::Tensor& outputGradient, const at::Tensor& fused, const Heads& heads,
                                      const Segments& segments, const Attended& attended) {
    const QueryKeyValue in(fused, heads);
    const at::Tensor absent;
    const auto [query, key, value] = at::_scaled_dot_product_cudnn_attention_backward(
        bySegment(byHead(outputGradient, heads), segments), bySegment(in.query, segments), bySegment(in.key, segments),
        bySegment(in.value, segments), bySegment(byHead(attended.output, heads), segments), attended.saved[0],
        attended.saved[1], attended.saved[2], /*attn_bias=*/absent, /*cum_seq_q=*/absent, /*cum_seq_k=*/absent,
        segments.longest, segments.longest, /*dropout_p=*/0.0, /*is_causal=*/false);
    return gradientsByRow({byRow(query), byRow(key), byRow(value)}, segments, fused.scalar_type());
}

bool usesCudnn(const Heads& heads, const Segments& segments) {
    if (!usesCudaFlash(heads, segments) || heads.causal || heads.size > 128 ||
        segments.lengths.size() < kFewestForCudnn || std::ranges::min(segments.lengths) != segments.longest)
        return false;
    static std::mutex mutex;
    static std::map<std::array<int, 5>, bool> verdicts;
    const at::Device place = segments.boundaries.device();
    const std::array<int, 5> shape{place.index(), heads.query, heads.keyValue, heads.size, segments.longest};
    const std::scoped_lock lock(mutex);
    if (!verdicts.contains(shape)) verdicts.emplace(shape, cudnnAgreesWithFlash(heads, segments.longest, place));
    return verdicts.at(shape);
}

} // namespace tilewright::ops
