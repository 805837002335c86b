#include "engine/ops/gpu_probe.h"
#include "engine/ops/kernels/block_lanes.h"
#include "engine/ops/kernels/launch.h"

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace tilewright::kernels {
namespace {

struct CudaBlock {
    TILEWRIGHT_LANE static int thread() { return static_cast<int>(threadIdx.x); }
    TILEWRIGHT_LANE static int threads() { return static_cast<int>(blockDim.x); }
    TILEWRIGHT_LANE static void wait() { __syncthreads(); }
    TILEWRIGHT_LANE static float exchange(float value, int mask) { return __shfl_xor_sync(0xFFFFFFFFU, value, mask); }

    TILEWRIGHT_LANE static float* oneForEachWarp() {
        __shared__ float values[kMostThreads / kWarp];
        return values;
    }

    TILEWRIGHT_LANE static void* scratch() {
        extern __shared__ float4 memory[];
        return memory;
    }
};

template <class Kernel>
__global__ void __launch_bounds__(kMostThreads) rowPerBlock(Kernel kernel) {
    kernel(BlockLanes<CudaBlock>{}, blockIdx.x);
}

void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

} // namespace

void runOnCuda(const AnyKernel& kernel, Grid grid, int device, void* stream) {
    if (grid.rows == 0) return;
    check(cudaSetDevice(device));
    const auto blocks = static_cast<unsigned>(grid.rows);
    const int threads = threadsFor(grid.width);
    auto* const queue = static_cast<cudaStream_t>(stream);
    std::visit([&](const auto& typed) { rowPerBlock<<<blocks, threads, grid.scratchBytes, queue>>>(typed); }, kernel);
    check(cudaGetLastError());
}

} // namespace tilewright::kernels

tilewright::CudaProbe tilewright::probeCuda(int device) {
    CudaProbe probe;
    probe.runtimeVersion = CUDART_VERSION;
    cudaDriverGetVersion(&probe.driverVersion);
    cudaError_t status = cudaGetDeviceCount(&probe.deviceCount);
    if (status == cudaSuccess && device < probe.deviceCount) {
        cudaDeviceProp properties{};
        cudaFuncAttributes attributes{};
        status = cudaGetDeviceProperties(&properties, device);
        probe.memoryBytes = static_cast<std::int64_t>(properties.totalGlobalMem);
        if (status == cudaSuccess) status = cudaSetDevice(device);
        // Fails if the program holds no code that this GPU can run.
        if (status == cudaSuccess)
            status = cudaFuncGetAttributes(&attributes, kernels::rowPerBlock<kernels::SumOfSquares>);
        probe.name = properties.name;
        probe.architecture = (properties.major * 10) + properties.minor;
    }
    if (status != cudaSuccess) probe.failure = cudaGetErrorString(status);
    cudaGetLastError(); // or the next launch, on a sound GPU, would report this one's failure
    return probe;
}
