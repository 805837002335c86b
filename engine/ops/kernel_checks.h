#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tilewright {

struct KernelCheck {
    std::string name;
    double error = 0; ///< the largest difference from the reference, relative to the reference's largest value
    double tolerance = 0;
    [[nodiscard]] bool passed() const { return error <= tolerance; } // false for NaN
};

struct DeviceReport {
    std::string device;
    std::vector<KernelCheck> checks;
};

struct Device;

/// Compares every kernel, in values and gradients and on odd sizes, with ATen and its autograd on the CPU in float64.
[[nodiscard]] std::vector<KernelCheck> checkKernels(const Device& device);
/// The same for FP8's casts and products. Empty for a device that has none.
[[nodiscard]] std::vector<KernelCheck> checkFp8(const Device& device);

/// Throws Error if a GPU fails a check, or lacks FP8. A wrong kernel would spoil a run without a sign, and no test of
/// ours has seen the user's GPU.
void requireSoundKernels(const Device& device, bool withFp8);

/// Opens the device as openDevice() does, and checks it.
[[nodiscard]] DeviceReport examineDevice(std::string_view place, std::string_view dtype);

} // namespace tilewright
