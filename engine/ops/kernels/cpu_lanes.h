#pragma once

#include "engine/ops/kernels/arithmetic.h"

#include <array>
#include <limits>

namespace tilewright::kernels {

struct VectorLanes {
    [[nodiscard]] static bool leads() { return true; }
    static void wait() {}

    [[nodiscard]] static void* scratch() {
        alignas(64) thread_local std::array<float, kMostScratchBytes / sizeof(float)> memory;
        return memory.data();
    }

    template <class Body, class... Operand>
    static void each(int count, Body body, Operand... operands) {
#pragma omp simd
        for (int i = 0; i < count; ++i) body(i, operands[i]...);
    }

    template <class Body>
    static void spread(int groups, int /*count*/, Body body) {
        for (int group = 0; group < groups; ++group) body(VectorLanes{}, group);
    }

    template <class Term, class... Operand>
    static float sum(int count, Term term, Operand... operands) {
        float total = 0.0F;
#pragma omp simd reduction(+ : total)
        for (int i = 0; i < count; ++i) total += termAt(i, term, operands...);
        return total;
    }

    template <class Term, class... Operand>
    static float max(int count, Term term, Operand... operands) {
        float peak = std::numeric_limits<float>::lowest();
#pragma omp simd reduction(max : peak)
        for (int i = 0; i < count; ++i) {
            const float value = termAt(i, term, operands...);
            peak = value > peak ? value : peak;
        }
        return peak;
    }

private:
    /// Code for the CPU alone may name no operands, and take the index.
    template <class Term, class... Operand>
    static float termAt(int index, Term& term, Operand... operands) {
        if constexpr (sizeof...(Operand) == 0)
            return term(index);
        else
            return term(operands[index]...);
    }
};

// The kernel is passed by value so that the compiler knows no store can change its pointers.
template <class Kernel>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,fma"), gnu::flatten]] void rowOnAvx512(Kernel kernel,
                                                                                         std::int64_t row) {
    kernel(VectorLanes{}, row);
}

template <class Kernel>
[[gnu::target("avx2,fma"), gnu::flatten]] void rowOnAvx2(Kernel kernel, std::int64_t row) {
    kernel(VectorLanes{}, row);
}

template <class Kernel>
[[gnu::flatten]] void rowOnSse2(Kernel kernel, std::int64_t row) {
    kernel(VectorLanes{}, row);
}

inline bool hasAvx2() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

inline bool hasAvx512() {
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
}

/// With the widest vectors that this CPU has. Needs -fopenmp.
template <class Kernel>
void runRows(const Kernel& kernel, std::int64_t rows, bool inParallel) {
    auto* runRow = rowOnSse2<Kernel>;
    if (hasAvx2()) runRow = rowOnAvx2<Kernel>;
    if (hasAvx512()) runRow = rowOnAvx512<Kernel>;
    // OpenMP's threads are LibTorch's too, so the two never compete for a core.
#pragma omp parallel for schedule(dynamic, 1 + (rows / 256)) if (inParallel)
    for (std::int64_t row = 0; row < rows; ++row) runRow(kernel, row);
}

} // namespace tilewright::kernels
