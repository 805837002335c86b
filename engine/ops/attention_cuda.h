#pragma once

#include "engine/ops/attention.h"

// LibTorch's two fused attentions for CUDA. Both need bfloat16.
namespace tilewright::ops {

/// FlashAttention 2, for any lengths.
[[nodiscard]] Attended attendWithFlash(const at::Tensor& fused, const Heads& heads, const Segments& segments);
[[nodiscard]] HeadGradients attendWithFlashBackward(const at::Tensor& outputGradient, const at::Tensor& fused,
                                                    const Heads& heads, const Segments& segments,
                                                    const Attended& attended);

/// cuDNN's, which has Hopper's instructions, for segments of one length and no mask.
[[nodiscard]] Attended attendWithCudnn(const at::Tensor& fused, const Heads& heads, const Segments& segments);
[[nodiscard]] HeadGradients attendWithCudnnBackward(const at::Tensor& outputGradient, const at::Tensor& fused,
                                                    const Heads& heads, const Segments& segments,
                                                    const Attended& attended);

/// Whether cuDNN suits these and has given flash attention's values and gradients, on this GPU and at this shape of a
/// segment. The first question about a shape makes that trial, and waits for the device.
[[nodiscard]] bool usesCudnn(const Heads& heads, const Segments& segments);

/// cuDNN compiles a plan for each number of segments, which one or two would not repay.
inline constexpr std::size_t kFewestForCudnn = 3;

} // namespace tilewright::ops
