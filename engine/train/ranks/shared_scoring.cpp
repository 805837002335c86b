#include "engine/train/ranks/shared_scoring.h"

#include "engine/train/ranks/shards.h"

namespace tilewright {
namespace {

struct Scoring {
    bool ofValidationData = false;
    bool asInTraining = false;
};

std::vector<SampleLoss> scoreShare(const StageContext& stage, const Corpus& corpus, const MemoryPlan& memory,
                                   const SharedPacks& packs) {
    const Ranks& ranks = *stage.prepared.ranks;
    std::vector<SampleLoss> own;
    Shards::of(stage.model.parameters())->together([&] {
        scorePacks(stage.model, corpus, memory, packs.packsOf(ranks),
                   [&](std::span<const SampleLoss> losses) { own.insert(own.end(), losses.begin(), losses.end()); });
    });
    return packs.gather(ranks, own);
}

/// Packs that end no step are dealt out together with the next. Between orders, `sink` can report and stop.
void shareOut(const StageContext& stage, const Corpus& corpus, const MemoryPlan& memory, std::vector<PackOrder> packs,
              bool asInTraining, const PackSink& sink) {
    if (!stage.prepared.ranks) return scorePacks(stage.model, corpus, memory, std::move(packs), sink);
    constexpr std::size_t kPacksPerOrder = 8; // for each rank
    const Ranks& ranks = *stage.prepared.ranks;
    SharedPacks shared;
    for (std::size_t first = 0, end = 1; end <= packs.size(); ++end) {
        const bool isLast = end == packs.size();
        if (!isLast && (asInTraining ? !packs[end - 1].endsStep : end % ranks.size() != 0)) continue;
        shared.add(std::span(packs).subspan(first, end - first), stage.model.config(), stage.plan(), corpus,
                   stage.prepared.ranks->size());
        first = end;
        if (!isLast && shared.packCount() < kPacksPerOrder * ranks.size()) continue;
        Message order = Message::of(Order::Score, Scoring{&corpus != stage.prepared.corpus.get(), asInTraining});
        shared.put(order);
        ranks.order(std::move(order));
        sink(scoreShare(stage, corpus, memory, std::exchange(shared, {})));
    }
}

} // namespace

void scoreRows(const StageContext& stage, const Corpus& corpus, std::span<const std::int64_t> rows, const Job& job,
               const LossSink& sink) {
    const MemoryPlan memory = planScoring(stage.model);
    shareOut(stage, corpus, memory, packsToScore(corpus, rows, memory), false, rowByRow(sink, job, std::ssize(rows)));
}

void scoreSteps(const StageContext& stage, const MemoryPlan& memory, std::vector<PackOrder> packs,
                const PackSink& sink) {
    shareOut(stage, *stage.prepared.corpus, memory, std::move(packs), true, sink);
}

void followScoring(const StageContext& stage, const MemoryPlan& trainingMemory, Message& order) {
    const auto scoring = order.take<Scoring>();
    const Corpus& corpus = *(scoring.ofValidationData ? stage.prepared.validation.corpus : stage.prepared.corpus);
    scoreShare(stage, corpus, scoring.asInTraining ? trainingMemory : planScoring(stage.model), SharedPacks(order));
}

} // namespace tilewright
