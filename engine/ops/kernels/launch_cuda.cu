#include "engine/ops/gpu_probe.h"
#include "engine/ops/kernels/launch.h"

#include <cuda_runtime.h>

#include <algorithm>
#include <cfloat>
#include <stdexcept>
#include <string>

namespace tilewright::kernels {
namespace {

constexpr int kWarp = 32;
constexpr int kMostThreads = 512;
constexpr int kValuesPerThread = 4;

struct BlockLanes {
    __device__ static bool leads() { return threadIdx.x == 0; }

    template <class Body>
    __device__ static void each(int count, Body body) {
#pragma unroll kValuesPerThread
        for (int i = static_cast<int>(threadIdx.x); i < count; i += static_cast<int>(blockDim.x)) body(i);
    }

    template <class Term>
    __device__ static float sum(int count, Term term) {
        return reduce(count, term, 0.0F, [](float a, float b) { return a + b; });
    }

    template <class Term>
    __device__ static float max(int count, Term term) {
        return reduce(count, term, -FLT_MAX, [](float a, float b) { return fmaxf(a, b); });
    }

    template <class Term, class Combine>
    __device__ static float reduce(int count, Term term, float value, Combine combine) {
        __shared__ float ofWarp[kMostThreads / kWarp];
        each(count, [&](int i) { value = combine(value, term(i)); });
        for (int distance = kWarp / 2; distance > 0; distance /= 2)
            value = combine(value, __shfl_xor_sync(0xFFFFFFFFU, value, distance));
        __syncthreads(); // an earlier reduction may still be reading ofWarp
        if (threadIdx.x % kWarp == 0) ofWarp[threadIdx.x / kWarp] = value;
        __syncthreads();
        value = ofWarp[0];
        for (unsigned warp = 1; warp < blockDim.x / kWarp; ++warp) value = combine(value, ofWarp[warp]);
        return value;
    }
};

template <class Kernel>
__global__ void __launch_bounds__(kMostThreads) rowPerBlock(Kernel kernel) {
    kernel(BlockLanes{}, blockIdx.x);
}

void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

} // namespace

void runOnCuda(const AnyKernel& kernel, Grid grid, int device, void* stream) {
    if (grid.rows == 0) return;
    check(cudaSetDevice(device));
    const int warps = (grid.width + (kWarp * kValuesPerThread) - 1) / (kWarp * kValuesPerThread);
    const int threads = std::min(warps * kWarp, kMostThreads);
    const auto blocks = static_cast<unsigned>(grid.rows);
    std::visit(
        [&](const auto& typed) { rowPerBlock<<<blocks, threads, 0, static_cast<cudaStream_t>(stream)>>>(typed); },
        kernel);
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
