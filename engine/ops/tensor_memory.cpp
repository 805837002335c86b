#include "engine/ops/tensor_memory.h"

#include "engine/ops/device.h"

#include <ATen/DeviceAccelerator.h>
#include <c10/core/AllocatorConfig.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/alignment.h>
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

namespace tilewright {
namespace {

constexpr std::int64_t kNoLimit = std::numeric_limits<std::int64_t>::max();

/// LibTorch's own allocator keeps no figures, has no limit, and reports a refusal as any other error.
class CountingAllocator final : public c10::Allocator {
public:
    std::atomic<std::int64_t> bytes = 0;
    std::atomic<std::int64_t> peak = 0;
    std::atomic<std::int64_t> limit = kNoLimit;

    static CountingAllocator& instance() {
        static auto* const allocator = new CountingAllocator; // never destroyed: static tensors may outlive it
        return *allocator;
    }

    c10::DataPtr allocate(std::size_t size) override {
        if (size == 0) return {nullptr, nullptr, &release, at::Device(at::kCPU)};
        void* block = nullptr;
        if (std::cmp_greater(size, limit - bytes) || posix_memalign(&block, kHeader, kHeader + size) != 0)
            C10_THROW_ERROR(
                OutOfMemoryError,
                fmt::format("out of memory: tensors take {} bytes, and {} more were asked for", bytes.load(), size));
        const std::int64_t now = bytes += *static_cast<std::int64_t*>(block) = static_cast<std::int64_t>(size);
        void* data = static_cast<std::byte*>(block) + kHeader;
        for (std::int64_t seen = peak; now > seen && !peak.compare_exchange_weak(seen, now);) {
        }
        return {data, data, &release, at::Device(at::kCPU)};
    }

    [[nodiscard]] c10::DeleterFnPtr raw_deleter() const override { return &release; }
    void copy_data(void* to, const void* from, std::size_t count) const override { default_copy_data(to, from, count); }

private:
    static constexpr std::size_t kHeader = c10::gAlignment; ///< holds the size, since oneDNN frees by address alone

    static void release(void* data) {
        if (data == nullptr) return;
        void* block = static_cast<std::byte*>(data) - kHeader;
        instance().bytes -= *static_cast<std::int64_t*>(block);
        std::free(block);
    }
};

c10::CachingAllocator::Stat gpuBytes(const Device& device) {
    constexpr auto kAllPools = static_cast<std::size_t>(c10::CachingAllocator::StatType::AGGREGATE);
    return at::accelerator::getDeviceStats(device.place.index()).allocated_bytes[kAllPools];
}

} // namespace

std::int64_t tensorBytes(const Device& device) {
    return device.place.is_cpu() ? CountingAllocator::instance().bytes.load() : gpuBytes(device).current;
}

std::int64_t peakTensorBytes(const Device& device) {
    return device.place.is_cpu() ? CountingAllocator::instance().peak.load() : gpuBytes(device).peak;
}

void resetPeakTensorBytes(const Device& device) {
    if (device.place.is_cpu())
        CountingAllocator::instance().peak = tensorBytes(device);
    else
        at::accelerator::resetPeakStats(device.place.index());
}

void setMemoryLimit(std::optional<std::int64_t> bytes) {
    CountingAllocator::instance().limit = bytes.value_or(kNoLimit);
}

std::optional<std::int64_t> memoryLimit() {
    const std::int64_t limit = CountingAllocator::instance().limit;
    return limit == kNoLimit ? std::nullopt : std::optional(limit);
}

bool isOutOfMemory(const std::exception& error) {
    // cuBLAS and the driver allocate past LibTorch's allocator, and their refusals have no type of their own.
    const std::string_view message = error.what();
    return dynamic_cast<const c10::OutOfMemoryError*>(&error) != nullptr ||
           dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
           (dynamic_cast<const c10::Error*>(&error) != nullptr &&
            (message.find("CUBLAS_STATUS_ALLOC_FAILED") != std::string_view::npos ||
             message.find("CUDA error: out of memory") != std::string_view::npos));
}

void countHostTensors() {
    c10::SetCPUAllocator(&CountingAllocator::instance(), /*priority=*/1);
}

void applyLimitToGpu(std::int64_t totalBytes) {
    const std::optional<std::int64_t> limit = memoryLimit();
    if (!limit) return;
    const double share =
        std::clamp(static_cast<double>(*limit - kGpuContextBytes) / static_cast<double>(totalBytes), 0.0, 1.0);
    const std::string users = c10::CachingAllocator::getAllocatorSettings();
    c10::CachingAllocator::setAllocatorSettings(
        fmt::format("{}{}per_process_memory_fraction:{:.6f}", users, users.empty() ? "" : ",", share));
}

} // namespace tilewright
