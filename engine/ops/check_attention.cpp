#include "engine/ops/attention_cuda.h"
#include "engine/ops/check_bench.h"
#include "engine/ops/decoding.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/scaled_dot_product_attention.h>

namespace tilewright::checks {
namespace {

/// The reference takes each branch as a sequence of its own, with a copy of the tokens that it shares.
void checkAttention(Bench& bench, const std::string& name, const ops::Heads& heads, std::vector<int> lengths,
                    const std::vector<ops::Branch>& branches = {}) {
    const ops::Segments segments(std::move(lengths), bench.device(), branches);
    const std::vector<std::int64_t> sizes(segments.lengths.begin(), segments.lengths.end());
    const std::int64_t rows = std::reduce(sizes.begin(), sizes.end());
    const Operand fused = bench.random({rows, heads.fusedWidth()});
    const Operand upstream = bench.random({rows, std::int64_t{heads.query} * heads.size});
    std::vector<at::Tensor> sequences = fused.exact.split_with_sizes(sizes);
    for (const auto& [segment, parent, shared] : branches)
        sequences[segment] = at::cat({sequences[parent].narrow(0, 0, shared), sequences[segment]});
    std::vector<at::Tensor> outputs;
    for (const at::Tensor& sequence : sequences) {
        const ops::QueryKeyValue in(sequence, heads);
        outputs.push_back(at::scaled_dot_product_attention(in.query.transpose(0, 1), in.key.transpose(0, 1),
                                                           in.value.transpose(0, 1), {}, 0.0, heads.causal, {}, true)
                              .transpose(0, 1)
                              .flatten(1)
                              .slice(0, -sizes[outputs.size()]));
    }
    const at::Tensor exact = at::cat(outputs);
    exact.backward(upstream.exact);

    const ops::Attended attended = ops::attend(fused.ours, heads, segments);
    const std::string used = ops::usesCudnn(heads, segments) ? name + " (cuDNN)" : name;
    bench.compare(used, attended.output, exact);
    bench.compare(used + ", gradient",
                  ops::joinHeads(ops::attendBackward(upstream.ours, fused.ours, heads, segments, attended)),
                  fused.exact.grad());
    bench.compare(name + ", plain", ops::attendPlainly(fused.ours, heads, segments), exact);
    bench.compare(name + ", plain gradient",
                  ops::joinHeads(ops::attendPlainlyBackward(upstream.ours, fused.ours, heads, segments)),
                  fused.exact.grad());
}

/// Two sequences go through a cache in pieces, and must come out as they do whole.
void checkCachedAttention(Bench& bench, const ops::Heads& heads) {
    constexpr int kLength = 150;
    const Operand fused = bench.random({2, kLength, heads.fusedWidth()});
    const at::Tensor exact =
        ops::attendPlainly(fused.exact.detach().flatten(0, 1), heads, ops::Segments({kLength, kLength}, Device()))
            .unflatten(0, {2, -1});
    const at::Tensor cache = fused.ours.new_full({400, 2 * heads.keyValue * heads.size}, std::nan(""));
    std::array<ops::Continuation, 2> sequences{{{.first = 220}, {.first = 7}}};
    for (const std::vector<int>& added : {std::vector{41, 3}, {1, 1}, {5, 18}, {100, 70}, {1, 1}}) {
        const auto addedRowsOf = [&](const at::Tensor& all) {
            return at::cat(
                {all[0].narrow(0, sequences[0].cached, added[0]), all[1].narrow(0, sequences[1].cached, added[1])});
        };
        for (std::size_t index = 0; ops::Continuation& each : sequences)
            each.cached += std::exchange(each.added, added[index++]);
        const ops::CacheStep step({sequences.begin(), sequences.end()}, bench.device());
        const at::Tensor rows = addedRowsOf(fused.ours);
        const std::string name = "cached attention to row " + std::to_string(step.longest);
        bench.compare(name, ops::attendWithCache(rows, heads, ops::Segments(added, bench.device()), cache, step),
                      addedRowsOf(exact));
        if (added[0] == 5)
            bench.compare(name + ", plain", ops::attendToGathered(rows, heads, cache, step), addedRowsOf(exact));
    }
}

} // namespace

void checkAttentions(Bench& bench) {
    checkAttention(bench, "packed causal attention", {6, 2, 64, true}, {1, 37, 37, 600, 70});
    checkAttention(bench, "branched attention", {4, 2, 64, true}, {530, 90, 1, 45, 300, 20},
                   {{1, 0, 490}, {2, 0, 530}, {3, 1, 555}, {4, 0, 3}});
    checkAttention(bench, "tile attention", {2, 2, 64, false}, std::vector(ops::kFewestForCudnn, 513));
    checkCachedAttention(bench, {6, 2, 72, true});
}

} // namespace tilewright::checks
