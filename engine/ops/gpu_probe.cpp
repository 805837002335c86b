#include "engine/ops/gpu_probe.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

std::string firstWordOf(const fs::path& file) {
    std::string word;
    std::ifstream(file) >> word;
    return word;
}

std::string versionText(int version) {
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

} // namespace

bool hasNvidiaGpu(const fs::path& root) {
    // Containers may show the driver's files without the bus, and WSL shows only the driver's library.
    if (fs::exists(root / "dev/nvidiactl") || fs::exists(root / "usr/lib/wsl/lib/libcuda.so.1")) return true;
    std::error_code noBus;
    return std::ranges::any_of(fs::directory_iterator(root / "sys/bus/pci/devices", noBus), [](const auto& device) {
        return firstWordOf(device.path() / "vendor") == "0x10de" &&
               firstWordOf(device.path() / "class").starts_with("0x03");
    });
}

std::optional<std::string> whyGpuIsUnusable(const CudaProbe& probe, int device, bool libTorchHasCuda) {
    if (probe.runtimeVersion == 0)
        return "this program was built without nvcc. Put nvcc on PATH, delete the build folder and run ./run again";
    if (!libTorchHasCuda)
        return "the LibTorch in use has no CUDA support. Set TILEWRIGHT_LIBTORCH to a CUDA build of PyTorch 2.11";
    if (probe.driverVersion == 0)
        return "no NVIDIA driver was found. Install one, or in a container pass the GPU in with --gpus";
    if (probe.driverVersion / 1000 < probe.runtimeVersion / 1000)
        return fmt::format("the driver supports CUDA {} and this program needs {}. Update the driver, or build with "
                           "the nvcc and the LibTorch (TILEWRIGHT_LIBTORCH) of CUDA {}",
                           versionText(probe.driverVersion), versionText(probe.runtimeVersion),
                           probe.driverVersion / 1000);
    if (!probe.failure.empty())
        return fmt::format("CUDA reports \"{}\"{}. See that nvidia-smi lists the GPU, that CUDA_VISIBLE_DEVICES does "
                           "not hide it, and that it is a Turing or later",
                           probe.failure, probe.name.empty() ? "" : " for " + probe.name);
    if (device >= probe.deviceCount)
        return fmt::format("there is no cuda:{}. Choose a number below {}", device, probe.deviceCount);
    return std::nullopt;
}

std::optional<std::string> whyGpuHasNoFp8(const CudaProbe& probe, bool inBfloat16) {
    constexpr int kAda = 89;
    if (probe.architecture < kAda)
        return fmt::format(
            "{} has compute capability {}.{}, and FP8 needs 8.9 or more (Ada, Hopper or Blackwell). Turn "
            "fp8 off",
            probe.name, probe.architecture / 10, probe.architecture % 10);
    if (!inBfloat16) return "on a GPU it goes with bfloat16. Pass --dtype bfloat16, or turn fp8 off";
    return std::nullopt;
}

} // namespace tilewright
