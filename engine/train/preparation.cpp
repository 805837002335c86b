#include "engine/train/preparation.h"

#include "engine/base/error.h"
#include "engine/data/corpus_exclusion.h"
#include "engine/data/epoch_plan.h"
#include "engine/model/frozen_model.h"
#include "engine/model/untrained_tokens.h"
#include "engine/ops/gpu_probe.h"
#include "engine/ops/kernel_checks.h"
#include "engine/project/adapter_folder.h"
#include "engine/project/precision_settings.h"
#include "engine/project/preference_settings.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"
#include "engine/train/fit/disk_plan.h"
#include "engine/train/fit/stage_fit.h"
#include "engine/train/preference/pair_account.h"
#include "engine/train/ranks/rank_place.h"
#include "engine/train/recipe.h"
#include "engine/train/scaling.h"
#include "engine/train/steered_rows.h"

namespace tilewright {
namespace {

void requireGpuForEachRank(const Device& device, const RankPlace& place) {
    const int count = probeCuda(device.place.index()).deviceCount;
    if (place.starter == RankPlace::Starter::Leader && device.place.index() + place.size > count)
        fail("{} ranks need a GPU each from cuda:{} on, but this machine shows {}; lower --ranks", place.size,
             int{device.place.index()}, count);
}

void checkContext(const Corpus& corpus, const DecoderConfig& decoder, const TrainingObserver& observer) {
    std::int64_t beyond = 0;
    for (std::int64_t row = 0; row < corpus.rowCount(); ++row)
        if (corpus.summary(row).load.tokens > decoder.contextLength) ++beyond;
    if (beyond == 0) return;
    observer.onNote(
        fmt::format("{0} rows are longer than the {1} tokens that the decoder was made for; --max-length {1} cuts them",
                    beyond, decoder.contextLength));
}

void noteIfTooShort(const StagePlan& plan, const TrainingObserver& observer) {
    constexpr std::int64_t kFewSteps = 10;
    if (plan.length.warmupSteps >= plan.length.steps)
        observer.onNote(fmt::format("stage {} ends before its warm-up does; see --warmup-steps", plan.name));
    if (plan.settings[setting::kSteps] == 0 && plan.length.steps < kFewSteps)
        observer.onNote(fmt::format(
            "stage {} is too short to learn much; more --epochs or fewer --pack-tokens give it more steps", plan.name));
}

StagePlan planStage(const Preparation& prepared, int stage, const PartPlans& before,
                    const std::optional<RunFolder>& resumed, const TrainingObserver& observer) {
    const Corpus& corpus = *prepared.corpus;
    const ModelConfig& config = prepared.base.config;
    const StageSpec& spec = corpus.project().stages[stage];
    accountForPairs(corpus, stage, prepared.validation, observer);
    const EpochPlan epoch = planEpoch(corpus, prepared.heldOut(), stage, 0);
    if (epoch.samples.empty()) fail("stage {} has no usable rows to train on", spec.name);
    StagePlan plan =
        planStageParts(spec, config, before, newTokensOf(corpus.model().tokenizer, prepared.base.untrainedTokens));
    plan.length = planStageLength(corpus, prepared.heldOut(), stage, epoch);
    plan.packsPerEpoch = epoch.packs.packCount();
    plan.rowsPerEpoch = std::ssize(epoch.samples);
    for (const RowCopy& use : epoch.samples) plan.targetsPerEpoch += corpus.summary(use.row).supervisedTokens;
    const bool hasImages = std::ranges::any_of(epoch.loads, [](Load load) { return load.tiles > 0; });
    if (!plan.trained.learnFromText() && !(hasImages && plan.trained.learnFromImages()))
        fail("stage {} would learn nothing: {}. For text alone use --stage finetune", spec.name,
             hasImages ? "every part is frozen" : "its rows have no images and its decoder is frozen");

    // The steps stay as the run began, but only the rows that it will still read need memory.
    const RunPoint ahead = resumed ? pointAhead(*resumed, stage) : RunPoint{.stage = stage};
    const Steering steering = resumed ? steeringAt(readEvents(*resumed), ahead) : Steering();
    Preparation edited = prepared;
    if (resumed) edited.corpus = withLaterEdits(prepared.corpus, *resumed, steering.journal, observer.job);
    const RowSieve sieve = sieveOf(steering, corpus, *edited.corpus, setting::trainsOnPairs(plan.settings));
    plan.memory = fitStage(edited, stage, plan, before, epoch, sieve, ahead.stage > stage, observer.job);
    return plan;
}

} // namespace

const Preparation& legOf(std::span<const Preparation> legs, int stage) {
    return *(std::ranges::upper_bound(legs, stage, {}, &Preparation::firstStage) - 1);
}

Preparation openLeg(const Project& project, const Device& device, StoredModel base, const TrainingObserver& observer,
                    const std::optional<RunFolder>& resumed, const Preparation* first) {
    Preparation leg{.device = device, .base = std::move(base)};
    leg.corpus = Corpus::open(project, MediaCheck::Pixels, observer.job);
    if (resumed) leg.corpus = asRunBegan(leg.corpus, *resumed, observer.job);
    accountForExcludedRows(*leg.corpus, observer);
    std::optional<std::vector<std::int64_t>> settled;
    if (first != nullptr) settled.emplace(first->heldOut().begin(), first->heldOut().end());
    if (resumed) settled = rowsHeldOutBy(*resumed);
    leg.validation = openValidation(leg.corpus, observer, resumed, std::move(settled));
    checkContext(*leg.corpus, leg.base.config.decoder, observer);
    leg.base.untrainedTokens =
        findUntrainedTokens(leg.corpus->model(), leg.corpus->model().tokenizer, leg.corpus->encoder().chatTemplate());
    return leg;
}

std::vector<Preparation> prepare(const Project& project, const std::optional<RunFolder>& resumed,
                                 const TrainingObserver& observer, const std::optional<Device>& absentGpu) {
    const Device device = absentGpu ? *absentGpu : openDevice(withOwnMachinery(project.settings));
    const auto usesFp8 = [](const StageSpec& stage) { return stage.settings[setting::kFp8]; };
    if (!absentGpu) requireSoundKernels(device, std::ranges::any_of(project.stages, usesFp8));
    if (device.place.is_cuda() && observer.ranks) requireGpuForEachRank(device, placeAmongRanks(project.settings));
    // The model is checked before the rows, which may take hours.
    StoredModel base =
        openStoredModel(readModelProfile(locateChosenModel(project.settings, ModelFiles::WithWeights, observer.job)));
    PartPlans parts = storedParts(base.weights, base.config);
    std::vector<Preparation> legs{openLeg(project, device, std::move(base), observer, resumed)};

    TrainingSummary summary{.device = device.description()};
    for (int stage = 0; stage < std::ssize(project.stages); ++stage) {
        if (!project.stages[stage].settings[setting::kNewDecoder].empty()) {
            legs.push_back(prepareScaledLeg(legs.front(), stage, resumed, observer));
            legs.back().firstStage = stage;
            parts = {}; // the encoder's adapters are merged as it is carried over
        }
        parts = summary.stages.emplace_back(planStage(legs.back(), stage, parts, resumed, observer)).parts;
    }
    summary.disk = planDisk(legs, summary.stages);
    for (Preparation& leg : legs) {
        leg.summary = summary;
        leg.ranks = observer.ranks;
    }
    observer.onPlan(summary);
    for (const StagePlan& stage : summary.stages) noteIfTooShort(stage, observer);
    return legs;
}

} // namespace tilewright
