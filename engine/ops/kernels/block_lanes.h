#pragma once

#include "engine/ops/kernels/arithmetic.h"

#include <cfloat>

// The lanes of a GPU's thread block. All that they need of CUDA comes from `Block`, so a test can run them on a CPU.
namespace tilewright::kernels {

inline constexpr int kWarp = 32;
inline constexpr int kMostThreads = 512;
/// A lane takes this many neighbouring values at once: 16 bytes of bfloat16.
inline constexpr int kRun = 8;

inline int threadsFor(int width) {
    const int warps = (width + (kWarp * kRun) - 1) / (kWarp * kRun);
    return warps * kWarp < kMostThreads ? warps * kWarp : kMostThreads;
}

template <class T, int Count = kRun>
struct alignas(sizeof(T) * Count < 16 ? sizeof(T) * Count : 16) Run {
    T values[Count];
    TILEWRIGHT_LANE T& operator[](int index) { return values[index]; }
};

template <class T>
TILEWRIGHT_LANE bool holdsRuns(const T* operand) {
    return reinterpret_cast<std::uintptr_t>(operand) % alignof(Run<T>) == 0;
}

template <class T>
TILEWRIGHT_LANE Run<T> loadRun(const T* operand, int first) {
    return *reinterpret_cast<const Run<T>*>(operand + first);
}

template <class T>
TILEWRIGHT_LANE void storeRun(const T* /*operand*/, int /*first*/, const Run<T>& /*run*/) {}

template <class T>
TILEWRIGHT_LANE void storeRun(T* operand, int first, const Run<T>& run) {
#ifdef __CUDACC__ // nvcc splits a plain assignment into small stores wherever another store might overlap it
    if constexpr (sizeof run >= 16) {
        const auto words = withBitsOf<Run<uint4, sizeof run / 16>>(run);
        auto* to = reinterpret_cast<uint4*>(operand + first);
        for (const uint4& each : words.values)
            asm volatile("st.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(to++), "r"(each.x), "r"(each.y), "r"(each.z),
                         "r"(each.w)
                         : "memory");
        return;
    }
#endif
    *reinterpret_cast<Run<T>*>(operand + first) = run;
}

TILEWRIGHT_LANE bool holdsRuns(Everywhere /*operand*/) {
    return true;
}

TILEWRIGHT_LANE Everywhere loadRun(Everywhere operand, int /*first*/) {
    return operand;
}

TILEWRIGHT_LANE void storeRun(Everywhere /*operand*/, int /*first*/, Everywhere /*run*/) {}

/// One of `size` threads that take a row's runs in turn.
struct Team {
    int member;
    int size;

    /// The compiler drops the load of an operand that `body` only writes.
    template <class Body, class... Operand>
    TILEWRIGHT_LANE void each(int count, Body body, Operand... operands) const {
        const bool aligned = (holdsRuns(operands) && ...);
        for (int first = member * kRun; first < count; first += size * kRun) {
            if (!aligned || first + kRun > count) {
                TILEWRIGHT_UNROLL(1)
                for (int i = first; i < first + kRun && i < count; ++i) body(i, operands[i]...);
                continue;
            }
            const auto inRegisters = [&](auto... runs) {
                TILEWRIGHT_UNROLL(8)
                for (int i = 0; i < kRun; ++i) body(first + i, runs[i]...);
                (storeRun(operands, first, runs), ...);
            };
            inRegisters(loadRun(operands, first)...);
        }
    }
};

template <class Block>
struct BlockLanes {
    TILEWRIGHT_LANE static bool leads() { return Block::thread() == 0; }
    TILEWRIGHT_LANE static void wait() { Block::wait(); }
    TILEWRIGHT_LANE static void* scratch() { return Block::scratch(); }

    template <class Body, class... Operand>
    TILEWRIGHT_LANE static void each(int count, Body body, Operand... operands) {
        Team{Block::thread(), Block::threads()}.each(count, body, operands...);
    }

    template <class Body>
    TILEWRIGHT_LANE static void spread(int groups, int count, Body body) {
        const int size = (count + kRun - 1) / kRun;
        for (int place = Block::thread(); place < groups * size; place += Block::threads())
            body(Team{place % size, size}, place / size);
    }

    template <class Term, class... T>
    TILEWRIGHT_LANE static float sum(int count, Term term, const T*... operands) {
        const auto plus = [](float a, float b) { return a + b; };
        return reduce(count, term, 0.0F, plus, operands...);
    }

    template <class Term, class... T>
    TILEWRIGHT_LANE static float max(int count, Term term, const T*... operands) {
        const auto larger = [](float a, float b) { return fmaxf(a, b); };
        return reduce(count, term, -FLT_MAX, larger, operands...);
    }

private:
    template <class Term, class Combine, class... T>
    TILEWRIGHT_LANE static float reduce(int count, Term term, float value, Combine combine, const T*... operands) {
        const auto takeIn = [&](int, T... values) { value = combine(value, term(values...)); };
        each(count, takeIn, operands...);
        for (int mask = kWarp / 2; mask > 0; mask /= 2) value = combine(value, Block::exchange(value, mask));
        float* ofWarp = Block::oneForEachWarp();
        Block::wait(); // an earlier reduction may still be reading ofWarp
        if (Block::thread() % kWarp == 0) ofWarp[Block::thread() / kWarp] = value;
        Block::wait();
        value = ofWarp[0];
        for (int warp = 1; warp < Block::threads() / kWarp; ++warp) value = combine(value, ofWarp[warp]);
        return value;
    }
};

} // namespace tilewright::kernels
