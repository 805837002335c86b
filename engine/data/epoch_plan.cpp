#include "engine/data/epoch_plan.h"

#include "engine/base/error.h"
#include "engine/data/packing/sample_order.h"
#include "engine/data/picture_groups.h"
#include "engine/project/preference_settings.h"
#include "engine/project/replay.h"
#include "engine/project/setting_list.h"

#include <algorithm>

namespace tilewright {
namespace {

/// A plan takes some 50 bytes a sample while it is made.
constexpr std::int64_t kMostSamples = 500'000'000;

/// Which rows a plan has, and how much of a preference pair.
enum class Intake : std::uint8_t { Everything, ChosenSides, PairsOnly };

void addDataset(const Corpus& corpus, int dataset, double repeat, Intake intake, std::span<const std::int64_t> heldOut,
                Random random, EpochPlan& plan) {
    const RowRange range = corpus.rowsOf(dataset);
    std::vector<std::pair<std::int64_t, Load>> rows;
    rows.reserve(range.end - range.begin);
    auto held = std::ranges::lower_bound(heldOut, range.begin);
    for (std::int64_t row = range.begin; row < range.end; ++row) {
        if (held != heldOut.end() && *held == row) {
            ++held;
        } else if (RowSummary summary = corpus.summary(row); summary.fate != RowFate::Excluded) {
            if (intake == Intake::ChosenSides) summary.load.tokens -= summary.rejectedTokens;
            if (intake != Intake::PairsOnly || summary.rejectedTokens > 0) rows.emplace_back(row, summary.load);
        }
    }
    const auto copies = static_cast<std::int32_t>(repeat);
    // The small addition keeps 0.29 of 100 rows from being 28.
    const auto share = static_cast<std::int64_t>(((repeat - copies) * static_cast<double>(rows.size())) + 1e-6);
    if (std::ssize(plan.samples) + (copies * std::ssize(rows)) + share > kMostSamples)
        fail("{}: with its repeats an epoch has more than {} samples; lower repeat_time",
             corpus.project().source.string(), kMostSamples);

    const auto addCopy = [&](std::int32_t copy, std::size_t count) {
        for (const auto& [row, load] : std::span(rows).first(count)) {
            plan.samples.push_back({row, copy});
            plan.loads.push_back(load);
        }
    };
    for (std::int32_t copy = 0; copy < copies; ++copy) addCopy(copy, rows.size());
    if (share == 0) return;
    random.shuffle(std::span(rows));
    addCopy(copies, share);
}

/// `shares` are as datasetSharesOf() gives them.
EpochPlan planDatasets(const Corpus& corpus, std::span<const std::int64_t> heldOut, std::span<const double> shares,
                       Intake intake, int stage, int epoch, const Job& job) {
    const std::vector<DatasetSpec>& datasets = corpus.project().datasets;
    const std::uint64_t seed = corpus.settings()[setting::kSeed];
    EpochPlan plan;
    plan.samples.reserve(corpus.rowCount());
    plan.loads.reserve(corpus.rowCount());
    for (int dataset = 0; dataset < std::ssize(datasets); ++dataset)
        if (shares[dataset] > 0)
            addDataset(corpus, dataset, shares[dataset] * datasets[dataset].settings[setting::kRepeat], intake, heldOut,
                       Random(seed, DrawSite::RepeatShare, {stage, epoch, dataset}), plan);
    packInGroups(plan, corpus, Random(seed, DrawSite::SampleOrder, {stage, epoch, 1}), packingDraws(seed, stage, epoch),
                 job);
    return plan;
}

} // namespace

EpochPlan planEpoch(const Corpus& corpus, std::span<const std::int64_t> heldOut, int stage, int epoch, const Job& job) {
    const StageSpec& spec = corpus.project().stages.at(stage);
    const Intake intake = setting::trainsOnPairs(stageSettings(spec)) ? Intake::PairsOnly : Intake::ChosenSides;
    return planDatasets(corpus, heldOut, datasetSharesOf(corpus.project(), stage), intake, stage, epoch, job);
}

EpochPlan planWholeMixture(const Corpus& corpus, std::span<const std::int64_t> heldOut) {
    return planDatasets(corpus, heldOut, std::vector<double>(corpus.project().datasets.size(), 1), Intake::Everything,
                        0, 0, {});
}

StageLength planStageLength(const Corpus& corpus, std::span<const std::int64_t> heldOut, int stage,
                            const EpochPlan& firstEpoch, const Job& job) {
    Settings settings = stageSettings(corpus.project().stages.at(stage));
    const StageLength fitted = fitStageLength(settings, firstEpoch.packs.packCount());
    const double epochs = settings[setting::kEpochs];
    if (settings[setting::kSteps] != 0 || epochs <= 1) return fitted;

    settings.set(setting::kPacksPerStep.key, fitted.packsPerStep);
    std::int64_t steps = 0;
    for (int epoch = 0; epochs - epoch >= setting::kEpochs.minimum; ++epoch) {
        settings.set(setting::kEpochs.key, std::min(1.0, epochs - epoch));
        const std::int64_t packs =
            epoch == 0 ? firstEpoch.packs.packCount() : planEpoch(corpus, heldOut, stage, epoch, job).packs.packCount();
        steps += fitStageLength(settings, packs).steps;
    }
    settings.set(setting::kSteps.key, steps);
    return fitStageLength(settings, firstEpoch.packs.packCount());
}

} // namespace tilewright
