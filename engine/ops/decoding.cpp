#include "engine/ops/decoding.h"

#include "engine/ops/kernels/decoding_cpu.h"
#include "engine/ops/products.h"

#include <ATen/ops/_flash_attention_forward.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>

namespace tilewright::ops {
namespace {

const void* valuesOf(const at::Tensor& tensor, const at::Tensor& like) {
    if (!tensor.defined()) return nullptr;
    TORCH_CHECK(tensor.is_contiguous() && tensor.dtype() == like.dtype(),
                "a kernel got a strided or mistyped tensor: ", tensor.toString(), tensor.sizes());
    return tensor.const_data_ptr();
}

/// The keys, then the values, each [..., key heads, size].
std::vector<at::Tensor> keysAndValues(const at::Tensor& cached, const Heads& heads) {
    return cached.unflatten(-1, {2, heads.keyValue, heads.size}).unbind(-3);
}

at::Tensor attendWithFlash(const at::Tensor& fused, const Heads& heads, const Segments& segments,
                           const at::Tensor& cache, const CacheStep& step) {
    // With seqused_k the boundaries only say where each sequence starts. The causal mask aligns the last rows.
    const std::vector<at::Tensor> cached = keysAndValues(cache, heads);
    return std::get<0>(at::_flash_attention_forward(QueryKeyValue(fused, heads).query, cached[0], cached[1],
                                                    segments.boundaries, step.flashStarts, segments.longest,
                                                    step.longest, 0.0, true, false, {}, {}, {}, step.flashLengths))
        .flatten(1)
        .contiguous();
}

at::Tensor attendRowByRow(const at::Tensor& fused, const Heads& heads, const at::Tensor& cache, const CacheStep& step) {
    at::Tensor output = fused.new_empty({fused.size(0), std::int64_t{heads.query} * heads.size});
    kernels::run(kernels::FewRowsAttention{.isFloat = fused.scalar_type() == at::kFloat,
                                           .fused = valuesOf(fused, fused),
                                           .cache = valuesOf(cache, fused),
                                           .firsts = step.firsts.const_data_ptr<std::int64_t>(),
                                           .lasts = step.slots.const_data_ptr<std::int64_t>(),
                                           .output = output.data_ptr(),
                                           .rows = static_cast<int>(fused.size(0)),
                                           .queryHeads = heads.query,
                                           .keyValueHeads = heads.keyValue,
                                           .size = heads.size});
    return output;
}

/// For many new rows the training's kernel is the faster, though it also answers the earlier rows' empty queries.
at::Tensor attendFromTheStart(const at::Tensor& fused, const Heads& heads, const at::Tensor& cache,
                              const CacheStep& step) {
    std::vector<at::Tensor> outputs;
    std::int64_t row = 0;
    for (const auto& [first, cached, added] : step.sequences) {
        const at::Tensor whole = fused.new_zeros({cached + added, fused.size(1)});
        whole.narrow(1, -cache.size(1), cache.size(1)).narrow(0, 0, cached).copy_(cache.narrow(0, first, cached));
        whole.narrow(0, cached, added).copy_(fused.narrow(0, std::exchange(row, row + added), added));
        outputs.push_back(
            attend(whole, heads, Segments({cached + added}, step.device)).output.narrow(0, cached, added));
    }
    return at::cat(outputs);
}

} // namespace

at::Tensor project(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& bias,
                   const at::Tensor& residual) {
    if (!input.is_cpu() || input.size(0) > kFewRows || !input.is_contiguous() || !weight.is_contiguous())
        return multiply(input, weight.t(), {bias, residual});
    TORCH_CHECK(input.size(1) == weight.size(1), "project: ", input.sizes(), " does not fit ", weight.sizes());
    at::Tensor output = input.new_empty({input.size(0), weight.size(0)});
    kernels::run(kernels::FewRowsProduct{.isFloat = input.scalar_type() == at::kFloat,
                                         .input = input.const_data_ptr(),
                                         .weight = valuesOf(weight, input),
                                         .bias = valuesOf(bias, input),
                                         .residual = valuesOf(residual, input),
                                         .output = output.data_ptr(),
                                         .rows = static_cast<int>(input.size(0)),
                                         .inputWidth = static_cast<int>(weight.size(1)),
                                         .outputWidth = static_cast<int>(weight.size(0))});
    return output;
}

CacheStep::CacheStep(std::vector<Continuation> continued, const Device& onDevice)
    : sequences(std::move(continued)), device(onDevice) {
    std::vector<std::int64_t> rowSlots;
    std::vector<std::int64_t> rowFirsts;
    std::vector<std::int32_t> starts;
    std::vector<std::int32_t> totals;
    for (const auto& [first, cached, added] : sequences) {
        for (int row = 0; row < added; ++row) rowSlots.push_back(first + cached + row);
        rowFirsts.resize(rowSlots.size(), first);
        starts.push_back(static_cast<std::int32_t>(first));
        totals.push_back(cached + added);
        longest = std::max(longest, totals.back());
    }
    starts.push_back(starts.back() + totals.back());
    slots = device.upload(rowSlots);
    firsts = device.upload(rowFirsts);
    if (!device.hasFlashAttention) return;
    flashStarts = device.upload(starts);
    flashLengths = device.upload(totals);
}

at::Tensor attendWithCache(const at::Tensor& fused, const Heads& heads, const Segments& segments,
                           const at::Tensor& cache, const CacheStep& step) {
    cache.index_copy_(0, step.slots, fused.narrow(1, -cache.size(1), cache.size(1)));
    if (std::ranges::all_of(step.sequences, [](const Continuation& each) { return each.cached == 0; }))
        return attend(fused, heads, segments).output;
    if (usesCudaFlash(heads, segments)) return attendWithFlash(fused, heads, segments, cache, step);
    if (segments.longest > kFewRows) return attendFromTheStart(fused, heads, cache, step);
    return fused.is_cpu() ? attendRowByRow(fused, heads, cache, step) : attendToGathered(fused, heads, cache, step);
}

at::Tensor attendToGathered(const at::Tensor& fused, const Heads& heads, const at::Tensor& cache,
                            const CacheStep& step) {
    const std::int64_t rows = fused.size(0);
    const at::Tensor slots = step.firsts.unsqueeze(1).add(at::arange(step.longest, step.firsts.options()));
    const at::Tensor lasts = step.slots.unsqueeze(1);
    // The padding repeats the row's own slot: an unused one may hold anything, and 0 * NaN is NaN.
    const std::vector<at::Tensor> cached = keysAndValues(
        cache.index_select(0, slots.minimum(lasts).flatten()).view({rows, step.longest, -1}).to(at::kFloat), heads);
    const at::Tensor queries = QueryKeyValue(fused, heads).query.unflatten(1, {heads.keyValue, -1}).to(at::kFloat);
    const at::Tensor scores = queries.matmul(cached[0].permute({0, 2, 3, 1})).mul_(1.0 / std::sqrt(heads.size));
    scores.masked_fill_(slots.gt(lasts).view({rows, 1, 1, -1}), -std::numeric_limits<float>::infinity());
    return scores.softmax(-1).matmul(cached[1].transpose(1, 2)).flatten(1).to(fused.scalar_type());
}

} // namespace tilewright::ops
