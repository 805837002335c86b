#include "engine/ops/device.h"

#include "engine/base/error.h"
#include "engine/base/number.h"
#include "engine/base/parallel.h"
#include "engine/ops/gpu_probe.h"
#include "engine/ops/host_memory.h"
#include "engine/ops/tensor_memory.h"

#include <ATen/Context.h>
#include <ATen/DeviceAccelerator.h>
#include <ATen/EmptyTensor.h>
#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <c10/core/CPUAllocator.h>

#include <cstdlib>

namespace tilewright {
namespace {

constexpr int kAmpere = 80;

/// Emptying CUDA_VISIBLE_DEVICES is the usual way to ask for the CPU.
bool gpusAreHidden() {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    return visible != nullptr && (*visible == '\0' || *visible == '-');
}

int gpuNumberOf(std::string_view place) {
    if (place == "auto" || place == "cuda") return 0;
    constexpr std::string_view kPrefix = "cuda:";
    if (place.starts_with(kPrefix)) {
        const int number = parseNumber<int>(place.substr(kPrefix.size())).value_or(-1);
        if (number >= 0) return number;
    }
    fail<UsageError>("device: expected auto, cpu, cuda or cuda:N, got \"{}\"", place);
}

Device openGpu(int number, std::string_view dtype) {
    CudaProbe probe = probeCuda(number);
    if (probe.runtimeVersion > 0 &&
        at::Context::hasCUDART()) // the driver must serve LibTorch's runtime as well as ours
        probe.runtimeVersion = std::max(probe.runtimeVersion, static_cast<int>(at::Context::versionCUDART()));
    if (const auto cause = whyGpuIsUnusable(probe, number, at::Context::hasCUDART()))
        fail("the GPU cannot be used: {}. To use the CPU instead, pass --device cpu", *cause);
    const bool hasBf16 = probe.architecture >= kAmpere;
    if (dtype == "bfloat16" && !hasBf16) fail("{} has no bfloat16; pass --dtype float32", probe.name);
    const auto index = static_cast<c10::DeviceIndex>(number);
    applyLimitToGpu(probe.memoryBytes);
    at::globalContext().lazyInitDevice(at::kCUDA);
    at::accelerator::setDeviceIndex(index);
    at::globalContext().setAllowTF32CuBLAS(false); // many containers turn it on, and float32 would not be float32
    const bool bf16 = hasBf16 && dtype != "float32";
    return {.place = at::Device(at::kCUDA, index),
            .dtype = bf16 ? at::kBFloat16 : at::kFloat,
            .name = probe.name,
            .hasFlashAttention = bf16};
}

} // namespace

std::string Device::description() const {
    return fmt::format("{}, {}", name, dtype == at::kFloat ? "float32" : "bfloat16");
}

std::int64_t Device::freeBytes() const {
    if (place.is_cuda()) at::accelerator::emptyCache();
    const std::int64_t free = place.is_cpu()
                                  ? availableHostBytes()
                                  : static_cast<std::int64_t>(at::accelerator::getMemoryInfo(place.index()).first);
    const std::optional<std::int64_t> limit = memoryLimit();
    return limit ? std::min(free, *limit - tensorBytes(*this) - (place.is_cuda() ? kGpuContextBytes : 0)) : free;
}

at::Tensor Device::staging(at::IntArrayRef shape, at::ScalarType type) const {
    if (place.is_cpu()) // outside the limit, as on a GPU: how far the loader is ahead is a matter of timing
        return at::detail::empty_generic(shape, c10::GetDefaultCPUAllocator(),
                                         c10::DispatchKeySet(c10::DispatchKey::CPU), type, std::nullopt);
    // A loader thread would otherwise pin through GPU 0, and open a context there.
    const c10::DeviceGuard guard(place);
    return at::empty(shape, at::TensorOptions(type).pinned_memory(true));
}

at::Tensor Device::upload(const at::Tensor& staged) const {
    return staged.to(place, staged.scalar_type(), /*non_blocking=*/true);
}

Device openDevice(std::string_view place, std::string_view dtype, int threads) {
    // Before the first parallel region, so that LibTorch's threads inherit it.
    at::Context::setFlushDenormal(true);
    at::set_num_threads(threadCount(threads));
    if (place != "cpu" && (place != "auto" || (hasNvidiaGpu() && !gpusAreHidden())))
        return openGpu(gpuNumberOf(place), dtype);
    keepFreedHostMemory();
    countHostTensors();
    // Without the instructions, bfloat16 products are nine times slower than float32.
    const bool bf16 = dtype == "auto" ? __builtin_cpu_supports("avx512bf16") != 0 : dtype == "bfloat16";
    return {.dtype = bf16 ? at::kBFloat16 : at::kFloat};
}

} // namespace tilewright
