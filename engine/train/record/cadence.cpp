#include "engine/train/record/cadence.h"

#include "engine/project/record_settings.h"
#include "engine/train/record/arithmetic.h"

namespace tilewright {
namespace {

double flopsOf(const StageContext& stage, const TrainedParts& trained, const SampleShape& shape) {
    return necessaryFlops(stage.model.config(), stage.plan().parts, trained, shape);
}

SampleShape shapeOf(const RowSummary& row) {
    return {.tokens = 1.0 * row.load.tokens, .tiles = 1.0 * row.load.tiles, .supervised = 1.0 * row.supervisedTokens};
}

double forwardFlops(const StageContext& stage, const Corpus& corpus, std::span<const std::int64_t> rows) {
    double flops = 0;
    for (const std::int64_t row : rows) flops += flopsOf(stage, {}, shapeOf(corpus.summary(row)));
    return flops;
}

/// Of a step whose packs are full of rows such as a thousand from all over the corpus.
double usualStepFlops(const StageContext& stage) {
    const Corpus& corpus = *stage.prepared.corpus;
    const Load limit = corpus.packConfig().limit;
    const std::int64_t stride = 1 + (corpus.rowCount() / 1000);
    double flops = 0;
    SampleShape sum;
    for (std::int64_t row = 0; row < corpus.rowCount(); row += stride) {
        const SampleShape shape = shapeOf(corpus.summary(row));
        flops += flopsOf(stage, stage.plan().trained, shape);
        sum.tokens += shape.tokens;
        sum.tiles += shape.tiles;
    }
    const double packs =
        std::max({sum.tokens / limit.tokens, sum.tiles / std::max(limit.tiles, 1), 1.0 / static_cast<double>(stride)});
    return flops / packs * stage.plan().length.packsPerStep;
}

/// Writing a token is bound by memory and by launches. This is the training that would fit in its time.
double flopsPerWrittenToken(const StageContext& stage) {
    constexpr double kTokensOnCpu = 32;
    constexpr double kTokensOnGpu = 2000;
    return flopsOf(stage, {}, {.tokens = 1, .supervised = 1}) *
           (stage.model.device().place.is_cpu() ? kTokensOnCpu : kTokensOnGpu);
}

} // namespace

Cadence planCadence(const StageContext& stage, const FixedRows& samples) {
    constexpr double kValidationShare = 0.03;
    constexpr double kSampleShare = 0.01;
    constexpr double kMostTimes = 20;
    constexpr double kRoundSteps = 10;
    const Settings& settings = stage.prepared.corpus->settings();
    const auto steps = static_cast<double>(stage.plan().length.steps);
    const double stepFlops = std::max(1.0, usualStepFlops(stage));
    const auto intervalFor = [&](double flops, double share) {
        const double least = std::clamp(flops / (share * stepFlops), steps / kMostTimes, steps + 1);
        return std::llround(std::ceil(least / kRoundSteps) * kRoundSteps);
    };

    Cadence cadence{settings[setting::kValidateEvery], settings[setting::kSampleEvery]};
    if (const std::vector<std::int64_t> rows = rowsToValidate(stage.prepared); cadence.validation == 0 && !rows.empty())
        cadence.validation =
            intervalFor(forwardFlops(stage, *stage.prepared.validation.corpus, rows), kValidationShare);
    if (samples.rows().empty()) {
        cadence.samples = 0;
    } else if (cadence.samples == 0) {
        cadence.samples = intervalFor(forwardFlops(stage, samples.corpus(), samples.rows()) +
                                          (settings[setting::kSampleTokens] * flopsPerWrittenToken(stage)),
                                      kSampleShare);
        if (cadence.samples > stage.plan().length.steps) cadence.samples = 0;
    }
    return cadence;
}

} // namespace tilewright
