#include "engine/ops/kernels/flash_cpu.h"

#include "engine/ops/kernels/avx512.h"
#include "engine/ops/kernels/small_products.h"
#include "engine/ops/kernels/softmax_rows.h"

#include <algorithm>

namespace tilewright::kernels {
namespace {

// oneDNN compiles a product for each shape, so shapes come in few sizes: multiples of kPad up to these.
constexpr int kPad = 16;
constexpr int kQueries = 64;
constexpr int kKeys = 512;
constexpr int kKeyStride = kKeys + kPad; // a power of two would map all rows to the same cache sets

int padded(int count) {
    return (count + kPad - 1) / kPad * kPad;
}

/// One head's rows of one segment, copied together and padded with rows of zeros.
template <class T>
struct HeadRows : Matrix<T> {
    HeadRows(Rows<const T> source, int length, int size) : Matrix<T>(padded(length), size) {
        for (int row = 0; row < length; ++row) std::copy_n(source[row], size, (*this)[row]);
        std::fill((*this)[length], (*this)[padded(length)], T{});
    }
};

/// The scores of some queries against some keys.
struct Patch {
    int firstQuery;
    int queries; ///< padded
    int firstKey;
    int keys; ///< padded
};

/// One segment and one query head: the unit of work of a thread.
template <class T>
struct Task {
    Task(const FlashProblem& whole, std::int64_t index)
        : problem(whole), head(static_cast<int>(index % whole.queryHeads)), segment(index / whole.queryHeads),
          start(whole.starts[segment]), length(static_cast<int>(whole.starts[segment + 1] - start)),
          keyStart(whole.keyStarts[segment]), keyLength(static_cast<int>(whole.keyStarts[segment + 1] - keyStart)),
          size(whole.size), scale(1.0F / std::sqrt(static_cast<float>(size))),
          logSumExp(whole.logSumExp + (head * whole.starts.back()) + start),
          queries(rowsOf(whole.query, start, head), length, size),
          keys(rowsOf(whole.key, keyStart, keyHead()), keyLength, size),
          values(rowsOf(whole.value, keyStart, keyHead()), keyLength, size) {}

    [[nodiscard]] int keyHead() const { return head / (problem.queryHeads / problem.keyValueHeads); }

    [[nodiscard]] Rows<const T> rowsOf(FlashOperand operand, std::int64_t first, int which) const {
        return Rows<const T>{static_cast<const T*>(operand.data), operand.rowStride}.from(first,
                                                                                          std::int64_t{which} * size);
    }

    /// This task's head in a contiguous tensor that has every query head.
    template <class Value>
    [[nodiscard]] Rows<Value> headOf(Value* tensor, std::int64_t first) const {
        return Rows<Value>{tensor, std::int64_t{problem.queryHeads} * size}.from(first, std::int64_t{head} * size);
    }

    /// How many keys the queries before number `end` see.
    [[nodiscard]] int keysSeenBefore(int end) const {
        return keyLength - (problem.causal ? std::max(0, length - end) : 0);
    }

    /// Calls `visit` for each patch that has a score, among the keys from `firstKey`.
    template <class Visit>
    void eachPatch(int firstKey, Visit visit) const {
        for (int first = 0; first < length; first += kQueries) {
            const int count = std::min(kQueries, padded(length - first));
            const int seen = padded(keysSeenBefore(first + count)) - firstKey;
            if (seen > 0) visit(Patch{first, count, firstKey, std::min(kKeys, seen)});
        }
    }

    /// How many of the patch's keys its query number `row` sees; none for padding.
    [[nodiscard]] int visibleKeys(const Patch& patch, int row) const {
        const int query = patch.firstQuery + row;
        return query >= length ? 0 : std::clamp(keysSeenBefore(query + 1) - patch.firstKey, 0, patch.keys);
    }

    const FlashProblem& problem;
    int head;
    std::int64_t segment;
    std::int64_t start;
    int length;
    std::int64_t keyStart;
    int keyLength;
    int size;
    float scale;
    float* logSumExp;
    HeadRows<T> queries;
    HeadRows<T> keys;
    HeadRows<T> values;
};

template <class T>
void fillFrom(RightFactor<T>& factor, Rows<T> rows, int count, int width) {
    factor.fill(count, width, [rows](int row, int column) { return rows[row][column]; });
}

template <class T>
void fillTransposed(RightFactor<T>& factor, Rows<T> rows, int count, int width) {
    factor.fill(width, count, [rows](int row, int column) { return rows[column][row]; });
}

template <class T>
struct Forward {
    const FlashProblem* problem;

    void operator()(const VectorLanes& /*lanes*/, std::int64_t index) const {
        const Task<T> task(*problem, index);
        const int size = task.size;
        RightFactor<T> keys(size, kKeyStride);
        RightFactor<T> values(kKeys, size);
        const Matrix<float> scores(kQueries, kKeyStride);
        const Matrix<T> weights(kQueries, kKeyStride);
        const Matrix<float> sums(padded(task.length), size);
        std::vector<float> peaks(task.length, std::numeric_limits<float>::lowest());
        std::vector<float> totals(task.length);

        for (int firstKey = 0; firstKey < task.keyLength; firstKey += kKeys) {
            const int keyCount = std::min(kKeys, padded(task.keyLength - firstKey));
            fillTransposed(keys, task.keys.from(firstKey), keyCount, size);
            fillFrom(values, task.values.from(firstKey), keyCount, size);
            task.eachPatch(firstKey, [&](const Patch& patch) {
                keys.multiply(task.queries.from(patch.firstQuery), patch.queries, size, patch.keys, scores, false);
                for (int row = 0; row < patch.queries; ++row) {
                    const int query = patch.firstQuery + row;
                    const int visible = task.visibleKeys(patch, row);
                    T* weight = weights[row];
                    if (visible == 0) {
                        std::fill_n(weight, patch.keys, T{});
                        continue;
                    }
                    // The padding is masked rather than left out, so that every loop is whole vectors.
                    float* score = scores[row];
                    std::fill(score + visible, score + patch.keys, -std::numeric_limits<float>::infinity());
                    const float peak = std::max(peaks[query], task.scale * Softmax<T>::peakOf(score, patch.keys));
                    const float total = Softmax<T>::weigh({score, patch.keys, task.scale, peak}, weight);
                    const float fade = exponential(peaks[query] - peak);
                    if (firstKey > 0) VectorLanes::each(size, [&, sum = sums[query]](int i) { sum[i] *= fade; });
                    totals[query] = (totals[query] * fade) + total;
                    peaks[query] = peak;
                }
                values.multiply(weights, patch.queries, patch.keys, size, sums.from(patch.firstQuery), firstKey > 0);
            });
        }
        const Rows<T> output = task.headOf(static_cast<T*>(problem->output), task.start);
        for (int query = 0; query < task.length; ++query) {
            const float share = 1.0F / totals[query];
            VectorLanes::each(size,
                              [share, to = output[query], sum = sums[query]](int i) { write(to[i], sum[i] * share); });
            task.logSumExp[query] = peaks[query] + std::log(totals[query]);
        }
        RightFactor<T>::release();
    }
};

/// Each query head has key and value gradients of its own, [keys, query heads, size], for SumOverGroups to join.
template <class T>
struct Backward {
    const FlashProblem* problem;
    FlashGradients gradients;
    float* keyGradients;
    float* valueGradients;

    void operator()(const VectorLanes& /*lanes*/, std::int64_t index) const {
        const Task<T> task(*problem, index);
        const int size = task.size;
        const HeadRows<T> upstream(task.headOf(static_cast<const T*>(gradients.output), task.start), task.length, size);
        const Rows<const T> output = task.headOf(static_cast<const T*>(problem->output), task.start);
        std::vector<float> expectations(task.length); // of the weights' gradient under the weights
        for (int query = 0; query < task.length; ++query)
            expectations[query] = VectorLanes::sum(
                size, [a = upstream[query], b = output[query]](int i) { return read(a[i]) * read(b[i]); });
        const Matrix<T> queriesAcross = transposedBlocks(task.queries, task.length, size);
        const Matrix<T> upstreamAcross = transposedBlocks(upstream, task.length, size);

        RightFactor<T> keysAcross(size, kKeyStride);
        RightFactor<T> valuesAcross(size, kKeyStride);
        RightFactor<T> keys(kKeys, size);
        RightFactor<T> patchFactor(kQueries, kKeyStride);
        const Matrix<float> scores(kQueries, kKeyStride);
        const Matrix<float> ofWeights(kQueries, kKeyStride);
        const Matrix<T> weights(kQueries, kKeyStride);
        const Matrix<T> ofScores(kQueries, kKeyStride);
        const Matrix<float> ofQueries(padded(task.length), size);
        const Matrix<float> ofKeysAcross(size, kKeyStride);
        const Matrix<float> ofValuesAcross(size, kKeyStride);

        for (int firstKey = 0; firstKey < task.keyLength; firstKey += kKeys) {
            const int keyCount = std::min(kKeys, padded(task.keyLength - firstKey));
            fillTransposed(keysAcross, task.keys.from(firstKey), keyCount, size);
            fillTransposed(valuesAcross, task.values.from(firstKey), keyCount, size);
            fillFrom(keys, task.keys.from(firstKey), keyCount, size);
            for (int i = 0; i < size; ++i)
                for (float* row : {ofKeysAcross[i], ofValuesAcross[i]}) std::fill_n(row, keyCount, 0.0F);
            task.eachPatch(firstKey, [&](const Patch& patch) {
                keysAcross.multiply(task.queries.from(patch.firstQuery), patch.queries, size, patch.keys, scores,
                                    false);
                valuesAcross.multiply(upstream.from(patch.firstQuery), patch.queries, size, patch.keys, ofWeights,
                                      false);
                for (int row = 0; row < patch.queries; ++row) {
                    const int query = std::min(patch.firstQuery + row, task.length - 1);
                    float* score = scores[row];
                    std::fill(score + task.visibleKeys(patch, row), score + patch.keys,
                              -std::numeric_limits<float>::infinity());
                    Softmax<T>::differentiate({score, patch.keys, task.scale, task.logSumExp[query]}, ofWeights[row],
                                              expectations[query], weights[row], ofScores[row]);
                }
                const int block = patch.firstQuery / kQueries * size;
                keys.multiply(ofScores, patch.queries, patch.keys, size, ofQueries.from(patch.firstQuery),
                              firstKey > 0);
                fillFrom<T>(patchFactor, weights, patch.queries, patch.keys);
                patchFactor.multiply(upstreamAcross.from(block), size, patch.queries, patch.keys, ofValuesAcross, true);
                fillFrom<T>(patchFactor, ofScores, patch.queries, patch.keys);
                patchFactor.multiply(queriesAcross.from(block), size, patch.queries, patch.keys, ofKeysAcross, true);
            });
            const int realKeys = std::min(kKeys, task.keyLength - firstKey);
            transpose<float>(ofKeysAcross, size, realKeys, task.headOf(keyGradients, task.keyStart + firstKey));
            transpose<float>(ofValuesAcross, size, realKeys, task.headOf(valueGradients, task.keyStart + firstKey));
        }
        const Rows<T> gradient = task.headOf(static_cast<T*>(gradients.query), task.start);
        for (int query = 0; query < task.length; ++query)
            VectorLanes::each(size, [to = gradient[query], from = ofQueries[query]](int i) { write(to[i], from[i]); });
        RightFactor<T>::release();
    }

    template <class Value>
    static void transpose(Rows<Value> from, int rows, int columns, Rows<Value> to) {
        for (int column = 0; column < columns; ++column)
            for (int row = 0; row < rows; ++row) to[column][row] = from[row][column];
    }

    /// Each kQueries rows as a matrix of [size, kQueries], one below the other.
    static Matrix<T> transposedBlocks(Rows<T> rows, int length, int size) {
        Matrix<T> blocks((length + kQueries - 1) / kQueries * size, kQueries);
        for (int first = 0; first < length; first += kQueries)
            transpose(rows.from(first), std::min(kQueries, padded(length - first)), size,
                      blocks.from(first / kQueries * size));
        return blocks;
    }
};

/// Adds up what the query heads that share a key head found for it.
template <class T>
struct SumOverGroups {
    Backward<T> found;

    void operator()(const VectorLanes& /*lanes*/, std::int64_t row) const {
        const FlashProblem& problem = *found.problem;
        const int size = problem.size;
        const int group = problem.queryHeads / problem.keyValueHeads;
        for (const auto& [gradients, joined] : {std::pair(found.keyGradients, found.gradients.key),
                                                std::pair(found.valueGradients, found.gradients.value)}) {
            T* to = static_cast<T*>(joined) + (row * problem.keyValueHeads * size);
            for (int head = 0; head < problem.queryHeads; head += group, to += size) {
                float* sum = gradients + (((row * problem.queryHeads) + head) * size);
                for (int member = 1; member < group; ++member)
                    VectorLanes::each(size, [sum, more = sum + (member * size)](int i) { sum[i] += more[i]; });
                VectorLanes::each(size, [to, sum](int i) { write(to[i], sum[i]); });
            }
        }
    }
};

std::int64_t taskCount(const FlashProblem& problem) {
    return (std::ssize(problem.starts) - 1) * problem.queryHeads;
}

template <class T>
void runBackward(const FlashProblem& problem, const FlashGradients& gradients) {
    const std::int64_t rows = problem.keyStarts.back();
    const Matrix<float> byQueryHead(2, rows * problem.queryHeads * problem.size);
    const Backward<T> backward{&problem, gradients, byQueryHead[0], byQueryHead[1]};
    runRows(backward, taskCount(problem), true);
    runRows(SumOverGroups<T>{backward}, rows, true);
}

} // namespace

void flashForward(const FlashProblem& problem) {
    if (problem.isFloat) return runRows(Forward<float>{&problem}, taskCount(problem), true);
    runRows(Forward<Bf16>{&problem}, taskCount(problem), true);
}

void flashBackward(const FlashProblem& problem, const FlashGradients& gradients) {
    (problem.isFloat ? runBackward<float> : runBackward<Bf16>)(problem, gradients);
}

} // namespace tilewright::kernels
