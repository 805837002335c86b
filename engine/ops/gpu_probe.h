#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace tilewright {

/// What the CUDA runtime says of one device. Versions are 1000 * major + 10 * minor.
struct CudaProbe {
    int runtimeVersion = 0; ///< 0 if built without nvcc
    int driverVersion = 0;  ///< 0 without a driver
    int deviceCount = 0;
    int architecture = 0; ///< 90 for compute capability 9.0
    std::string name;
    std::string failure;
    std::int64_t memoryBytes = 0;
};

[[nodiscard]] CudaProbe probeCuda(int device);

/// Whether the machine below `root` shows an NVIDIA GPU, with or without a working driver.
[[nodiscard]] bool hasNvidiaGpu(const std::filesystem::path& root = "/");

/// The cause and the remedy, if GPU number `device` cannot be used.
[[nodiscard]] std::optional<std::string> whyGpuIsUnusable(const CudaProbe& probe, int device, bool libTorchHasCuda);
[[nodiscard]] std::optional<std::string> whyGpuHasNoFp8(const CudaProbe& probe, bool inBfloat16);

} // namespace tilewright
