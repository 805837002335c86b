#include "engine/train/part_plan.h"

#include "engine/base/error.h"
#include "engine/model/adapter_tensors.h"
#include "engine/model/model.h"
#include "engine/model/tuning.h"
#include "engine/project/setting_list.h"
#include "engine/project/stage.h"
#include "engine/project/tuning_settings.h"

namespace tilewright {
namespace {

struct PartSettings {
    std::string_view name;
    const Setting<bool>* trains;
    const Setting<int>* rank; ///< null where there are no adapters
    const Setting<double>* rate;
};

constexpr PerPart<PartSettings> kSettingsOf{
    {{{"encoder", &setting::kTrainEncoder, &setting::kLoraEncoder, &setting::kEncoderRate},
      {"projector", &setting::kTrainProjector, nullptr, &setting::kProjectorRate},
      {"decoder", &setting::kTrainDecoder, &setting::kLoraDecoder, &setting::kDecoderRate}}}};

std::int64_t fourBitCount(const ModelConfig& config, Part part) {
    std::int64_t count = 0;
    for (const StoredTensor& matrix : packableMatrices(config, part)) count += matrix.shape[0] * matrix.shape[1];
    return count;
}

void planAdapters(PartPlan& plan, const ModelConfig& config, Part part, const StageSpec& stage) {
    const Settings settings = stageSettings(stage);
    const Setting<int>& rank = *kSettingsOf[part].rank;
    plan.method = Method::Adapters;
    plan.continuesAdapters = plan.rank > 0;
    if (plan.continuesAdapters) {
        const Settings preset = stageSettings({.name = stage.name});
        const auto contradicts = [&](const auto& key, auto own) {
            return settings[key] != own && settings[key] != preset[key];
        };
        if (contradicts(rank, plan.rank) || contradicts(setting::kLoraAlpha, plan.alpha))
            fail("stage {}: the {} has adapters of rank {} and alpha {:g}, which {} and lora_alpha cannot change; to "
                 "start new ones, train on a merged export",
                 stage.name, nameOf(part), plan.rank, plan.alpha, rank.key);
        return;
    }
    plan.rank = settings[rank];
    plan.alpha = settings[setting::kLoraAlpha] > 0 ? settings[setting::kLoraAlpha] : 2 * plan.rank;
    for (const MappedTensor& matrix : adaptableMatrices(config, part))
        plan.adapterParameters += plan.rank * (matrix.shape()[0] + matrix.shape()[1]);
}

PartPlan planPart(PartPlan plan, const ModelConfig& config, Part part, const StageSpec& stage) {
    const Settings settings = stageSettings(stage);
    const PartSettings& own = kSettingsOf[part];
    const std::string fourBit = settings[setting::kFourBitParts];
    const bool packs = (part == Part::Decoder && fourBit != "none") || (part == Part::Encoder && fourBit == "both");
    plan.method = Method::Frozen;
    if (own.rank != nullptr && settings[*own.rank] > 0) {
        planAdapters(plan, config, part, stage);
    } else if (settings[*own.trains]) {
        if (packs)
            fail("stage {}: the {} cannot train in full in 4 bits; set {} to a rank, or four_bit to none", stage.name,
                 own.name, own.rank->key);
        plan = {.method = Method::Full};
    }
    if (packs) plan.fourBitParameters = fourBitCount(config, part);
    plan.rate = settings[*own.rate] > 0 ? settings[*own.rate] : settings[setting::kLearningRate];
    if (plan.rate > 0 && settings[setting::kLearningRate] == 0)
        fail("stage {}: {} follows the schedule of lr, which is 0", stage.name, own.rate->key);
    return plan;
}

} // namespace

std::string_view nameOf(Part part) {
    return kSettingsOf[part].name;
}

PartPlans storedParts(const NamedTensors& tensors, const ModelConfig& config) {
    PartPlans parts;
    for (const Part part : kParts) {
        PartPlan& plan = parts[part];
        if (isFourBit(tensors, config, part)) plan.fourBitParameters = fourBitCount(config, part);
        for (const MappedTensor& matrix : adaptableMatrices(config, part)) {
            const auto a = tensors.find(matrix.parts.front().name + kLoraA);
            if (a == tensors.end()) continue;
            plan.rank = static_cast<int>(a->second.size(0));
            plan.alpha = alphaOf(tensors, matrix.parts.front().name);
            plan.adapterParameters += plan.rank * (matrix.shape()[0] + matrix.shape()[1]);
        }
    }
    return parts;
}

PartPlans planParts(const PartPlans& before, const ModelConfig& config, const StageSpec& stage,
                    std::int64_t newTokens) {
    const Model model(config);
    PartPlans parts;
    for (const Part part : kParts) {
        const std::int64_t count =
            model.parameters().count({part == Part::Encoder, part == Part::Projector, part == Part::Decoder});
        if (count == 0) continue;
        PartPlan& plan = parts[part] = planPart(before[part], config, part, stage);
        plan.parameters = count;
        plan.trainedParameters = plan.method == Method::Full ? count : 0;
        if (plan.method == Method::Adapters) plan.trainedParameters = plan.adapterParameters;
    }
    if (PartPlan& decoder = parts[Part::Decoder]; decoder.method != Method::Full)
        decoder.trainedParameters += model.parameters().count({.tokenRows = true}, newTokens);
    return parts;
}

TrainedParts trainedPartsOf(const PartPlans& parts) {
    const auto is = [&](Part part, Method method) { return parts[part].method == method; };
    return {.encoder = is(Part::Encoder, Method::Full),
            .projector = is(Part::Projector, Method::Full),
            .decoder = is(Part::Decoder, Method::Full),
            .encoderAdapters = is(Part::Encoder, Method::Adapters),
            .decoderAdapters = is(Part::Decoder, Method::Adapters)};
}

} // namespace tilewright
