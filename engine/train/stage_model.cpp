#include "engine/train/stage_model.h"

#include "engine/base/files.h"
#include "engine/data/row_index.h"
#include "engine/model/adapter_tensors.h"
#include "engine/model/feature_cache.h"
#include "engine/model/fresh_weights.h"
#include "engine/model/tensor_names.h"
#include "engine/model/tuning.h"
#include "engine/project/precision_settings.h"
#include "engine/project/reuse_settings.h"
#include "engine/project/setting_list.h"
#include "engine/train/ranks/shards.h"

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// The run's model as stage `stage` last had it, or would first have it.
ModelLocation latestOf(const RunFolder& run, int stage) {
    const fs::path base = run.baseModelOf(stage);
    return {base, run.latestCheckpointOver(base)};
}

/// The new decoder's model was assembled when the run began, with the encoder as it was then.
void carryEncoder(const RunFolder& run, int stage) {
    const ModelLocation earlier = latestOf(run, stage - 1);
    const StoredModel model = openStoredModel(earlier);
    const NamedTensors tuning = readTuning(earlier, model.config);
    NamedTensors encoder;
    for (const auto& [name, tensor] : model.weights)
        if (name.starts_with(kEncoderPrefix) && !isAnnotation(name) &&
            (tuning.contains(name) || tuning.contains(name + kLoraA) || tuning.contains(name + kFourBit)))
            encoder[name] = mergedWeight(model.weights, name);
    if (encoder.empty()) return;
    const fs::path file = run.scaledModel(stage) / kBaseTuningFile;
    const fs::path aside = file.parent_path() / ("." + file.filename().string());
    fs::remove(aside);
    writeSafetensors(aside, encoder, at::kFloat);
    File::openToAppend(aside).sync();
    fs::rename(aside, file);
}

bool isFromStage(const ModelLocation& location, int stage) {
    return !location.checkpoint.empty() && RunFolder::stageOf(location.checkpoint) == stage;
}

/// Null where there is nothing to keep.
std::shared_ptr<FeatureCache> featureCacheFor(const Preparation& prepared, const StagePlan& plan,
                                              const StoredModel& stored) {
    constexpr std::int64_t kLeftToOthers = 2'000'000'000;
    const Settings& settings = prepared.corpus->settings();
    const std::optional<EncoderConfig>& encoder = stored.config.encoder;
    const FeatureFiles::Limits limits{.mostBytes = std::llround(settings[setting::kFeatureCache] * 1e9),
                                      .keepFreeBytes = prepared.summary.disk.total() + kLeftToOthers};
    if (!encoder || !isWorthCaching(*encoder) || plan.trained.learnInEncoder() || limits.mostBytes == 0) return nullptr;
    const std::uint64_t identity =
        encoderIdentity(stored.weights, *encoder, prepared.device, plan.settings[setting::kFp8] ? "fp8" : "");
    return std::make_shared<FeatureCache>(
        FeatureFiles(indexingOf(settings, {}).cacheFolder / "features", identity, limits), *encoder, prepared.device);
}

std::unique_ptr<const Model> loadFrom(const ModelLocation& location, const Preparation& prepared, int stage,
                                      bool shardsWeights) {
    const StagePlan& plan = prepared.summary.stages.at(stage);
    StoredModel stored = openStoredModel(location);
    const std::uint64_t seed = prepared.corpus->settings()[setting::kSeed];
    for (const Part part : kParts) {
        const PartPlan& own = plan.parts[part];
        if (own.fourBitParameters > 0) markFourBit(stored.weights, stored.config, part);
        if (own.method == Method::Adapters && !own.continuesAdapters && !isFromStage(location, stage))
            addFreshAdapters(stored.weights, stored.config, part, {own.rank, own.alpha},
                             Random(seed, DrawSite::FreshAdapters, {stage, static_cast<int>(part)}));
    }
    auto model = std::make_unique<Model>(stored.config);
    model->load(stored.weights, prepared.device, plan.trained, plan.tokenRows,
                prepared.ranks ? std::make_shared<Shards>(prepared.ranks, shardsWeights) : nullptr);
    if (plan.settings[setting::kFp8]) multiplyInFp8(model->parameters());
    // Sharded weights are gathered by all ranks at once, so none can skip a pass.
    if (!shardsWeights) model->useFeatureCache(featureCacheFor(prepared, plan, stored));
    return model;
}

} // namespace

std::unique_ptr<const Model> loadStageModel(const Preparation& prepared, const RunFolder& run, int stage) {
    const ModelLocation location = latestOf(run, stage);
    if (!isFromStage(location, stage) && location.folder == run.scaledModel(stage)) carryEncoder(run, stage);
    const bool shardsWeights = prepared.summary.stages.at(stage).memory.share.weights;
    if (prepared.ranks) {
        // A follower's view of the run's folder may lag, and its plan of the memory may differ.
        const auto whole = [](const fs::path& path) { return path.empty() ? "" : fs::absolute(path).string(); };
        prepared.ranks->order(
            Message::of(Order::LoadStage, stage, whole(location.folder), whole(location.checkpoint), shardsWeights));
    }
    return loadFrom(location, prepared, stage, shardsWeights);
}

std::unique_ptr<const Model> followStageModel(const Preparation& prepared, int stage, Message& order) {
    const ModelLocation location{order.take<std::string>(), order.take<std::string>()};
    return loadFrom(location, prepared, stage, order.take<bool>());
}

PerPart<double> rateFactorsOf(const StagePlan& plan) {
    const double rate = plan.settings[setting::kLearningRate];
    PerPart<double> factors;
    for (const Part part : kParts) factors[part] = rate > 0 ? plan.parts[part].rate / rate : 1;
    return factors;
}

} // namespace tilewright
