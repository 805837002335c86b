#pragma once

#include "engine/ops/device.h"
#include "engine/ops/kernel_checks.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/randn.h>

// What the checks of the kernels share.
namespace tilewright::checks {

// Odd, so that rows have tails, and one in eight alone is aligned.
inline constexpr std::int64_t kRows = 131;
inline constexpr std::int64_t kWidth = 333;
inline constexpr double kFloatTolerance = 2e-5;

/// The same random values twice: for the kernel, and in float64 with autograd for the reference.
struct Operand {
    at::Tensor ours;
    at::Tensor exact;
};

class Bench {
public:
    explicit Bench(Device device) : m_device(std::move(device)) {}

    [[nodiscard]] const Device& device() const { return m_device; }
    [[nodiscard]] const std::vector<KernelCheck>& checks() const { return m_checks; }

    Operand random(at::IntArrayRef shape, std::optional<at::ScalarType> type = {}, double scale = 1) {
        const at::Tensor values = at::randn(shape, m_generator).mul_(scale).to(type.value_or(m_device.dtype));
        return {values.to(m_device.place), values.to(at::kDouble).requires_grad_()};
    }

    /// For a kernel to add to.
    Operand sums(at::IntArrayRef shape) { return random(shape, at::kFloat, 10); }

    void compare(std::string name, const at::Tensor& ours, const at::Tensor& exact, double tolerance = 0) {
        const at::Tensor expected = exact.detach();
        const at::Tensor error = ours.to(at::kCPU, at::kDouble).sub(expected).abs().max().div(expected.abs().max());
        if (tolerance == 0) tolerance = m_device.dtype == at::kFloat ? kFloatTolerance : 2e-2;
        m_checks.push_back({std::move(name), error.item<double>(), tolerance});
    }

    void compareSums(std::string name, const Operand& sums, const at::Tensor& added,
                     double tolerance = kFloatTolerance) {
        compare(std::move(name), sums.ours, sums.exact.add(added), tolerance);
    }

private:
    Device m_device;
    at::Generator m_generator = at::detail::createCPUGenerator(1);
    std::vector<KernelCheck> m_checks;
};

void checkLayerKernels(Bench& bench);
void checkAttentions(Bench& bench);

} // namespace tilewright::checks
