#include "engine/ops/attention.h"

#include <limits>

namespace tilewright::ops {
namespace {

constexpr std::int64_t kQueriesPerSlice = 256;

/// Some queries of one segment and the keys that they may see.
struct Slice {
    std::int64_t firstKey;
    std::int64_t keys;
    std::int64_t firstQuery;
    std::int64_t queries;
    Heads heads;

    /// [rows, query heads, size] to [key heads, group, queries, size]
    [[nodiscard]] at::Tensor queryRows(const at::Tensor& rows) const {
        return rows.narrow(0, firstQuery, queries).transpose(0, 1).unflatten(0, {heads.keyValue, -1});
    }

    /// [rows, key heads, size] to [key heads, 1, keys, size]
    [[nodiscard]] at::Tensor keyRows(const at::Tensor& rows) const {
        return rows.narrow(0, firstKey, keys).transpose(0, 1).unsqueeze(1);
    }

    [[nodiscard]] double scale() const { return 1.0 / std::sqrt(heads.size); }

    [[nodiscard]] at::Tensor weights(const QueryKeyValue& in) const {
        const at::Tensor scores = queryRows(in.query).matmul(keyRows(in.key).mT()).mul_(scale());
        if (heads.causal)
            scores.add_(
                scores.new_full({queries, keys}, -std::numeric_limits<float>::infinity()).triu_(keys - queries + 1));
        return scores.softmax(-1);
    }
};

std::vector<Slice> slicesOf(const Segments& segments, const Heads& heads) {
    std::vector<Slice> slices;
    std::int64_t start = 0;
    std::int64_t keyStart = 0;
    for (std::size_t segment = 0; segment < segments.lengths.size(); ++segment) {
        const std::int64_t length = segments.lengths[segment];
        const std::int64_t keys = segments.keyLengths[segment];
        for (std::int64_t done = 0; done < length; done += kQueriesPerSlice) {
            const std::int64_t queries = std::min(kQueriesPerSlice, length - done);
            const std::int64_t later = heads.causal ? length - done - queries : 0;
            slices.push_back({keyStart, keys - later, start + done, queries, heads});
        }
        start += length;
        keyStart += keys;
    }
    return slices;
}

} // namespace

at::Tensor attendPlainly(const at::Tensor& fused, const Heads& heads, const Segments& segments) {
    const QueryKeyValue in(fused.to(at::kFloat), heads, segments);
    const at::Tensor output = fused.new_empty(in.query.sizes());
    for (const Slice& slice : slicesOf(segments, heads))
        slice.queryRows(output).copy_(slice.weights(in).matmul(slice.keyRows(in.value)));
    return output.flatten(1);
}

HeadGradients attendPlainlyBackward(const at::Tensor& outputGradient, const at::Tensor& fused, const Heads& heads,
                                    const Segments& segments) {
    const QueryKeyValue in(fused.to(at::kFloat), heads, segments);
    const at::Tensor upstream = outputGradient.to(at::kFloat).view(in.query.sizes());
    const at::Tensor ofQuery = in.query.new_empty(in.query.sizes());
    const at::Tensor ofKey = in.key.new_zeros(in.key.sizes());
    const at::Tensor ofValue = in.value.new_zeros(in.value.sizes());
    for (const Slice& slice : slicesOf(segments, heads)) {
        const at::Tensor weights = slice.weights(in);
        const at::Tensor ofWeights = slice.queryRows(upstream).matmul(slice.keyRows(in.value).mT());
        const at::Tensor ofScores =
            ofWeights.sub(ofWeights.mul(weights).sum(-1, true)).mul_(weights).mul_(slice.scale());
        slice.queryRows(ofQuery).copy_(ofScores.matmul(slice.keyRows(in.key)));
        slice.keyRows(ofKey).add_(ofScores.mT().matmul(slice.queryRows(in.query)).sum(1, true));
        slice.keyRows(ofValue).add_(weights.mT().matmul(slice.queryRows(upstream)).sum(1, true));
    }
    return gradientsByRow({ofQuery, ofKey, ofValue}, segments, fused.scalar_type());
}

} // namespace tilewright::ops
