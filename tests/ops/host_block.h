#pragma once

#include "engine/ops/kernels/block_lanes.h"

#include <functional>

namespace tilewright::test {

/// A CUDA thread block on one CPU thread. Each warp runs alone until it meets a barrier, which is the schedule that a
/// missing barrier fears most. Scratch memory starts as NaN and has exactly the size that was asked for.
struct HostBlock {
    static int thread();
    static int threads();
    static void wait();
    static float exchange(float value, int mask);
    static float* oneForEachWarp();
    static void* scratch();

    /// Throws if the threads do not all meet at each barrier, or write beyond the scratch memory.
    static void run(int threadCount, int scratchBytes, bool lastWarpFirst, const std::function<void()>& work);
};

} // namespace tilewright::test
