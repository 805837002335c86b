#pragma once

#include <cstdint>
#include <exception>
#include <optional>

// What tensors take on the process's one device. Staging memory and mapped files are not counted.
namespace tilewright {

struct Device;

/// What a process takes on a GPU beside its tensors: the CUDA context and the kernels' code.
inline constexpr std::int64_t kGpuContextBytes = 600'000'000;

[[nodiscard]] std::int64_t tensorBytes(const Device& device);
/// The most since the last reset. Does not wait for the device.
[[nodiscard]] std::int64_t peakTensorBytes(const Device& device);
void resetPeakTensorBytes(const Device& device);

/// Beyond this, making a tensor throws what isOutOfMemory() knows. For a GPU it has to be set before openDevice().
void setMemoryLimit(std::optional<std::int64_t> bytes);
[[nodiscard]] std::optional<std::int64_t> memoryLimit();
[[nodiscard]] bool isOutOfMemory(const std::exception& error);

// For openDevice().
void countHostTensors();
void applyLimitToGpu(std::int64_t totalBytes);

} // namespace tilewright
