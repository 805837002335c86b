#include "engine/ops/attention_cpu.h"

#include "engine/ops/kernels/flash_cpu.h"

namespace tilewright::ops {
namespace {

/// The bfloat16 products need their instructions, and take a head's components in pairs.
at::ScalarType workingTypeOf(const at::Tensor& fused, const Heads& heads) {
    return heads.size % 2 == 0 && __builtin_cpu_supports("avx512bf16") ? fused.scalar_type() : at::kFloat;
}

kernels::FlashProblem problemOf(const QueryKeyValue& in, const Heads& heads, const Segments& segments,
                                const at::Tensor& output, const at::Tensor& logSumExp) {
    const auto operand = [](const at::Tensor& rows) {
        return kernels::FlashOperand{rows.const_data_ptr(), rows.stride(0)};
    };
    return {.isFloat = in.query.scalar_type() == at::kFloat,
            .query = operand(in.query),
            .key = operand(in.key),
            .value = operand(in.value),
            .output = output.data_ptr(),
            .logSumExp = logSumExp.data_ptr<float>(),
            .starts = runningTotals<std::int64_t>(segments.lengths),
            .keyStarts = runningTotals<std::int64_t>(segments.keyLengths),
            .queryHeads = heads.query,
            .keyValueHeads = heads.keyValue,
            .size = heads.size,
            .causal = heads.causal};
}

} // namespace

Attended attendOnCpu(const at::Tensor& fused, const Heads& heads, const Segments& segments) {
    const at::Tensor input = fused.to(workingTypeOf(fused, heads)).contiguous();
    const at::Tensor output = input.new_empty({fused.size(0), heads.query * heads.size});
    const at::Tensor logSumExp = input.new_empty({heads.query, fused.size(0)}, at::kFloat);
    kernels::flashForward(problemOf(QueryKeyValue(input, heads, segments), heads, segments, output, logSumExp));
    return {output.to(fused.scalar_type()), {logSumExp}};
}

HeadGradients attendOnCpuBackward(const at::Tensor& outputGradient, const at::Tensor& fused, const Heads& heads,
                                  const Segments& segments, const Attended& attended) {
    const at::ScalarType type = workingTypeOf(fused, heads);
    const QueryKeyValue in(fused.to(type).contiguous(), heads, segments);
    const at::Tensor output = attended.output.to(type);
    const at::Tensor upstream = outputGradient.to(type).contiguous();
    const at::Tensor ofQuery = in.query.new_empty(in.query.sizes());
    const at::Tensor ofKey = in.key.new_empty(in.key.sizes());
    const at::Tensor ofValue = in.value.new_empty(in.value.sizes());
    kernels::flashBackward(problemOf(in, heads, segments, output, attended.saved[0]),
                           {upstream.const_data_ptr(), ofQuery.data_ptr(), ofKey.data_ptr(), ofValue.data_ptr()});
    return gradientsByRow({ofQuery, ofKey, ofValue}, segments, fused.scalar_type());
}

} // namespace tilewright::ops
