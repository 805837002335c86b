#include "engine/ops/kernels/decoding_cpu.h"

#include "engine/ops/kernels/cpu_lanes.h"
#include "engine/ops/kernels/row_vectors.h"

#include <optional>
#include <vector>

namespace tilewright::kernels {
namespace {

constexpr int kColumnsPerTask = 64;

struct PreparedProduct : FewRowsProduct {
    const RowVectors* vectors; ///< of the input, where they are faster
};

template <class Isa, class T>
void work(const PreparedProduct& problem, std::int64_t task) {
    const std::int64_t first = task * kColumnsPerTask;
    const auto columns = static_cast<int>(std::min<std::int64_t>(kColumnsPerTask, problem.outputWidth - first));
    const int length = problem.inputWidth;
    thread_local std::vector<float> scratch;
    scratch.resize(static_cast<std::size_t>(problem.rows + RowVectors::kLanes) * kColumnsPerTask);
    float* const products = scratch.data();
    const RowSpan<T> weights{static_cast<const T*>(problem.weight) + (first * length), length, columns};
    if (problem.vectors == nullptr)
        dotAll<Isa, T>({static_cast<const T*>(problem.input), length, problem.rows}, weights, length,
                       [products](std::int64_t row, int column, const float* four) {
                           std::copy_n(four, kTileColumns, products + (row * kColumnsPerTask) + column);
                       });
    else if constexpr (std::is_same_v<Isa, PairedBf16>)
        problem.vectors->multiply(weights, products, kColumnsPerTask);
    for (std::int64_t row = 0; row < problem.rows; ++row) {
        float* sums = products + (row * kColumnsPerTask);
        const auto add = [&](const void* term, std::int64_t offset) {
            if (term == nullptr) return;
            VectorLanes::each(columns, [=](int i) { sums[i] += read(static_cast<const T*>(term)[offset + i]); });
        };
        const std::int64_t offset = (row * problem.outputWidth) + first;
        add(problem.bias, first);
        add(problem.residual, offset);
        VectorLanes::each(columns,
                          [sums, to = static_cast<T*>(problem.output) + offset](int i) { write(to[i], sums[i]); });
    }
}

/// sums += the rows of `values`, each times its weight.
template <class Isa, class T>
void addWeighted(float* sums, const float* weights, RowSpan<T> values, int size) {
    constexpr int kVectors = 4;
    constexpr int kStretch = kVectors * Isa::kWidth;
    int at = 0;
    for (; at + kStretch <= size; at += kStretch) {
        std::array<typename Isa::Sum, kVectors> held{};
        for (int row = 0; row < values.count; ++row) {
#pragma GCC unroll 4
            for (int vector = 0; vector < kVectors; ++vector) {
                typename Isa::Sum value;
                Isa::load(value, values.first + (row * values.stride) + at + (vector * Isa::kWidth));
                held[vector] += weights[row] * value;
            }
        }
        std::array<float, kStretch> parts;
        std::memcpy(parts.data(), held.data(), sizeof parts);
        VectorLanes::each(kStretch, [&](int i) { sums[at + i] += parts[i]; });
    }
    for (int row = 0; at < size && row < values.count; ++row)
        VectorLanes::each(size - at, [&](int i) { sums[at + i] += weights[row] * read(values[row][at + i]); });
}

/// One row's queries that share a key head.
template <class Isa, class T>
void work(const FewRowsAttention& problem, std::int64_t task) {
    const std::int64_t row = task / problem.keyValueHeads;
    const std::int64_t head = task % problem.keyValueHeads;
    const int size = problem.size;
    const int group = problem.queryHeads / problem.keyValueHeads;
    const std::int64_t stride = std::int64_t{2} * problem.keyValueHeads * size;
    const auto length = static_cast<int>(problem.lasts[row] - problem.firsts[row] + 1);
    const T* queries = static_cast<const T*>(problem.fused) + (row * ((problem.queryHeads * size) + stride));
    const T* keys = static_cast<const T*>(problem.cache) + (problem.firsts[row] * stride) + (head * size);

    const std::int64_t padded = length + kTileColumns;
    thread_local std::vector<float> scratch;
    scratch.assign(group * (size + padded), 0.0F);
    float* const sums = scratch.data();
    float* const scores = sums + (std::int64_t{group} * size);
    dotAll<Isa, T>({queries + (head * group * size), size, group}, {keys, stride, length}, size,
                   [=](int query, int key, const float* four) {
                       std::copy_n(four, kTileColumns, scores + (query * padded) + key);
                   });
    const float scale = 1.0F / std::sqrt(static_cast<float>(size));
    for (int query = 0; query < group; ++query) {
        float* score = scores + (query * padded);
        const float peak = VectorLanes::max(length, [=](int i) { return score[i]; });
        const float share =
            1.0F / VectorLanes::sum(length, [=](int i) { return score[i] = exponential((score[i] - peak) * scale); });
        VectorLanes::each(length, [=](int i) { score[i] *= share; });
    }
    constexpr int kValuesAtOnce = 32; // they stay in the nearest cache for all of the group
    for (int first = 0; first < length; first += kValuesAtOnce)
        for (std::int64_t query = 0; query < group; ++query)
            addWeighted<Isa, T>(
                sums + (query * size), scores + (query * padded) + first,
                {keys + (stride / 2) + (first * stride), stride, std::min(kValuesAtOnce, length - first)}, size);
    T* output = static_cast<T*>(problem.output) + (task * group * size);
    VectorLanes::each(group * size, [=](int i) { write(output[i], sums[i]); });
}

template <class Problem>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx512bf16,fma"), gnu::flatten]] void
workOnAvx512Bf16(Problem problem, std::int64_t task) {
    work<PairedBf16, Bf16>(problem, task);
}

template <class T, class Problem>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,fma"), gnu::flatten]] void workOnAvx512(Problem problem,
                                                                                          std::int64_t task) {
    work<Floats<16>, T>(problem, task);
}

template <class T, class Problem>
[[gnu::target("avx2,fma"), gnu::flatten]] void workOnAvx2(Problem problem, std::int64_t task) {
    work<Floats<8>, T>(problem, task);
}

template <class T, class Problem>
[[gnu::flatten]] void workOnSse2(Problem problem, std::int64_t task) {
    work<Floats<4>, T>(problem, task);
}

template <class Problem>
auto* widestWorkOn(const Problem& problem) {
    if (!problem.isFloat && __builtin_cpu_supports("avx512bf16")) return workOnAvx512Bf16<Problem>;
    if (problem.isFloat && hasAvx512()) return workOnAvx512<float, Problem>;
    if (hasAvx2()) return problem.isFloat ? workOnAvx2<float, Problem> : workOnAvx2<Bf16, Problem>;
    return problem.isFloat ? workOnSse2<float, Problem> : workOnSse2<Bf16, Problem>;
}

} // namespace

void run(const FewRowsProduct& problem) {
    constexpr std::int64_t kWorthSharing = 1 << 17;
    const int tasks = (problem.outputWidth + kColumnsPerTask - 1) / kColumnsPerTask;
    std::optional<RowVectors> vectors;
    if (!problem.isFloat && __builtin_cpu_supports("avx512bf16") && RowVectors::suits(problem.rows, problem.inputWidth))
        vectors.emplace(RowSpan<Bf16>{static_cast<const Bf16*>(problem.input), problem.inputWidth, problem.rows},
                        problem.inputWidth);
    const PreparedProduct prepared{problem, vectors ? &*vectors : nullptr};
    auto* const work = widestWorkOn(prepared);
    // Static, so that each thread reads one unbroken stretch of the weights.
#pragma omp parallel for schedule(static) if (std::int64_t{problem.outputWidth} * problem.inputWidth >= kWorthSharing)
    for (int task = 0; task < tasks; ++task) work(prepared, task);
}

void run(const FewRowsAttention& problem) {
    auto* const work = widestWorkOn(problem);
#pragma omp parallel for schedule(dynamic)
    for (int task = 0; task < problem.rows * problem.keyValueHeads; ++task) work(problem, task);
}

} // namespace tilewright::kernels
