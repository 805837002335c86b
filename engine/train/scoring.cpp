#include "engine/train/scoring.h"

#include "engine/train/pack_loader.h"
#include "engine/train/pack_runner.h"

#include <ATen/ops/stack.h>

namespace tilewright {

MemoryPlan planScoring(const Model& model) {
    MemoryPlan plan = planMemory(model, 0);
    plan.trained = {};
    return plan;
}

std::vector<PackOrder> packsToScore(const Corpus& corpus, std::span<const std::int64_t> rows, const MemoryPlan& plan) {
    std::vector<PackOrder> packs;
    for (int tokens = 0; const std::int64_t row : rows) {
        const int own = corpus.summary(row).load.tokens;
        if (packs.empty() || tokens + own > plan.mostTokens) {
            packs.emplace_back();
            tokens = 0;
        }
        tokens += own;
        packs.back().samples.push_back({.row = row});
    }
    return packs;
}

void scorePacks(const Model& model, const Corpus& corpus, const MemoryPlan& plan, std::vector<PackOrder> packs,
                const PackSink& sink) {
    auto next = packs.begin();
    PackLoader loader(
        corpus, model.device(), Augmentation::Off,
        [&] { return next == packs.end() ? std::nullopt : std::optional(std::move(*next++)); }, Sides::Both,
        model.featureCache());
    PackRunner runner(model, plan, {});
    while (std::optional<LoadedPack> pack = loader.next()) {
        runner.score(std::move(pack->samples));
        sink(runner.takeLosses());
    }
}

PackSink rowByRow(const LossSink& sink, const Job& job, std::int64_t rows) {
    return [&sink, &job, rows, done = std::int64_t{0}](std::span<const SampleLoss> losses) mutable {
        std::ranges::for_each(losses, std::cref(sink));
        job.report("Scoring rows", done += std::ssize(losses), rows);
    };
}

void scoreRows(const Model& model, const Corpus& corpus, std::span<const std::int64_t> rows, const Job& job,
               const LossSink& sink) {
    const MemoryPlan plan = planScoring(model);
    scorePacks(model, corpus, plan, packsToScore(corpus, rows, plan), rowByRow(sink, job, std::ssize(rows)));
}

std::vector<TokenChoices> alternativesOf(const Model& model, Sample sample, std::int64_t count) {
    const LoadedSample loaded = LoadedSample::of(std::move(sample), std::nullopt, model.device());
    const Batch batch = makeBatch({&loaded, 1}, {}, model.device());
    const at::Tensor targets = batch.targets.cpu();
    const std::int64_t vocabulary = model.config().decoder.vocabulary;
    std::vector<TokenChoices> tokens;
    // A quarter of the usual chunk, since these logits also exist in float32.
    for (const at::Tensor& states : model.states(batch).split(kLogitsPerChunk / 4 / vocabulary)) {
        const auto [chances, ids] =
            model.decoder().logits(states).softmax(1, at::kFloat).topk(std::min(count, vocabulary), 1);
        const at::Tensor onHost = at::stack({ids.to(at::kDouble), chances.to(at::kDouble)}, 2).cpu();
        const auto values = onHost.accessor<double, 3>();
        for (std::int64_t row = 0; row < values.size(0); ++row) {
            TokenChoices token{static_cast<TokenId>(targets.const_data_ptr<std::int64_t>()[tokens.size()])};
            for (std::int64_t rank = 0; rank < values.size(1); ++rank)
                token.likeliest.emplace_back(static_cast<TokenId>(values[row][rank][0]), values[row][rank][1]);
            tokens.push_back(std::move(token));
        }
    }
    return tokens;
}

} // namespace tilewright
