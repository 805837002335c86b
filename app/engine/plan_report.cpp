#include "app/engine/plan_report.h"

#include "engine/base/json.h"
#include "engine/project/tuning_settings.h"
#include "engine/train/fit/disk_plan.h"

#include <fmt/format.h>

namespace tilewright {
namespace {

constexpr std::array<std::string_view, 3> kMethodNames{"frozen", "full", "lora"};

std::string methodText(const StagePlan& stage, Part part) {
    const PartPlan& plan = stage.parts[part];
    std::string text(kMethodNames.at(static_cast<std::size_t>(plan.method)));
    if (plan.method == Method::Adapters)
        text = fmt::format("LoRA of rank {}, alpha {:g}{}", plan.rank, plan.alpha,
                           plan.continuesAdapters ? ", continued" : "");
    if (plan.fourBitParameters > 0) text += plan.method == Method::Frozen ? " in 4 bits" : ", on a 4-bit base";
    if (part == Part::Decoder && !stage.tokenRows.empty())
        text += fmt::format(", {} new token{}", stage.tokenRows.size(), stage.tokenRows.size() == 1 ? "" : "s");
    return text;
}

std::vector<std::string> namesOfTrained(const StagePlan& stage) {
    std::vector<std::string> names;
    for (const Part part : kParts)
        if (stage.parts[part].method != Method::Frozen)
            names.push_back(fmt::format("{}{}", nameOf(part), stage.trained.adapts(part) ? " adapters" : ""));
    if (stage.trained.tokenRows) names.emplace_back("new tokens");
    return names;
}

/// Sizes by name, in the order in which they are shown.
using Sizes = std::vector<std::pair<std::string_view, std::int64_t>>;

Sizes sizesOf(const StageMemory& memory) {
    return {{"weights", memory.state.weights},       {"masters", memory.state.masters},
            {"gradients", memory.state.gradients},   {"moments", memory.state.moments},
            {"encoder", memory.activations.encoder}, {"decoder", memory.activations.decoder},
            {"head", memory.activations.head},       {"workspace", memory.activations.workspace}};
}

Sizes sizesOf(const DiskNeed& disk) {
    return {{"base", disk.base},
            {"stage_ends", disk.stageEnds},
            {"checkpoints", disk.checkpoints},
            {"records", disk.records}};
}

std::string listOf(std::span<const Sizes::value_type> sizes) {
    std::vector<std::string> items;
    for (const auto& [name, bytes] : sizes)
        if (bytes > 0) items.push_back(fmt::format("{} {}", name, bytesText(bytes)));
    std::string text = fmt::to_string(fmt::join(items, ", "));
    std::ranges::replace(text, '_', ' ');
    return text;
}

template <class Need>
Json jsonOf(const Need& need, std::int64_t freeBytes) {
    Json object{{"total", need.total()}, {"free", freeBytes}};
    for (const auto& [name, bytes] : sizesOf(need)) object[std::string(name)] = bytes;
    return object;
}

std::string describeLength(const StagePlan& stage) {
    return fmt::format("Stage {}: {} steps of {} pack{}, {} of warm-up, {} packs an epoch", stage.name,
                       stage.length.steps, stage.length.packsPerStep, stage.length.packsPerStep == 1 ? "" : "s",
                       stage.length.warmupSteps, stage.packsPerEpoch);
}

std::vector<std::string> describeMemory(const StageMemory& memory) {
    constexpr std::size_t kOfState = 4;
    const Sizes sizes = sizesOf(memory);
    const std::string ranks = memory.share.ranks == 1
                                  ? ""
                                  : fmt::format(" on each of {} ranks{}", memory.share.ranks,
                                                memory.share.weights ? ", with sharded weights" : "");
    const std::string recomputed =
        memory.recomputation == Recomputation{}
            ? "nothing is recomputed"
            : fmt::format("up to {} encoder and {} decoder blocks are recomputed", memory.recomputation.encoderBlocks,
                          memory.recomputation.decoderBlocks);
    const std::string pieces = memory.piecesPerPack == 1
                                   ? "packs run whole"
                                   : fmt::format("a pack runs in up to {} pieces", memory.piecesPerPack);
    return {fmt::format("  memory: {} of {} free{}; {}, and {}", bytesText(memory.total()), bytesText(memory.freeBytes),
                        ranks, pieces, recomputed),
            "    state: " + listOf(std::span(sizes).first(kOfState)),
            "    activations: " + listOf(std::span(sizes).subspan(kOfState))};
}

} // namespace

std::vector<std::string> describePlan(const TrainingSummary& summary, const std::filesystem::path& folder) {
    std::vector<std::string> lines{"Device: " + summary.device};
    for (const StagePlan& stage : summary.stages) {
        lines.push_back(describeLength(stage));
        std::ranges::move(describeParts(stage), std::back_inserter(lines));
        std::ranges::move(describeMemory(stage.memory), std::back_inserter(lines));
    }
    lines.push_back(fmt::format("Disk: up to {} of {} free: {}", bytesText(summary.disk.total()),
                                bytesText(freeDiskBytes(folder)), listOf(sizesOf(summary.disk))));
    return lines;
}

std::vector<std::string> describeParts(const StagePlan& stage) {
    std::vector<std::string> lines;
    if (const std::string decoder = stage.settings[setting::kNewDecoder]; !decoder.empty())
        lines.push_back(fmt::format("  puts in the decoder {}, with a fresh projector", decoder));
    for (const Part part : kParts) {
        const PartPlan& plan = stage.parts[part];
        if (plan.parameters == 0) continue;
        const std::string trained = fmt::format("; trains {} at a rate of {:g}", plan.trainedParameters, plan.rate);
        lines.push_back(fmt::format("  {:<10}{:>12} parameters: {}{}", nameOf(part), plan.parameters,
                                    methodText(stage, part), plan.trainedParameters > 0 ? trained : ""));
    }
    return lines;
}

Json outlineJson(const StagePlan& stage) {
    Json parts = Json::object();
    std::int64_t trained = 0;
    for (const Part part : kParts) {
        const PartPlan& plan = stage.parts[part];
        if (plan.parameters == 0) continue;
        trained += plan.trainedParameters;
        parts[std::string(nameOf(part))] = {{"method", kMethodNames.at(static_cast<std::size_t>(plan.method))},
                                            {"description", methodText(stage, part)},
                                            {"lora_rank", plan.rank},
                                            {"lora_alpha", plan.alpha},
                                            {"four_bit", plan.fourBitParameters > 0},
                                            {"lr", plan.trainedParameters > 0 ? plan.rate : 0},
                                            {"parameters", plan.parameters},
                                            {"trained_parameters", plan.trainedParameters}};
    }
    Json outline{{"stage", stage.name},
                 {"parts", parts},
                 {"trains", namesOfTrained(stage)},
                 {"trained_token_ids", stage.tokenRows},
                 {"trained_parameters", trained}};
    if (stage.settings.has(setting::kNewDecoder.key)) outline["decoder"] = stage.settings[setting::kNewDecoder];
    return outline;
}

Json toJson(const TrainingSummary& summary, const std::filesystem::path& folder) {
    Json stages = Json::array();
    for (const StagePlan& stage : summary.stages)
        stages.emplace_back(outlineJson(stage))
            .update({{"steps", stage.length.steps},
                     {"warmup_steps", stage.length.warmupSteps},
                     {"packs_per_step", stage.length.packsPerStep},
                     {"packs_per_epoch", stage.packsPerEpoch},
                     {"state_bytes", stage.memory.state.total()},
                     {"memory_bytes", jsonOf(stage.memory, stage.memory.freeBytes)},
                     {"recomputed_blocks",
                      {{"encoder", stage.memory.recomputation.encoderBlocks},
                       {"decoder", stage.memory.recomputation.decoderBlocks}}},
                     {"pieces_per_pack", stage.memory.piecesPerPack},
                     {"ranks", stage.memory.share.ranks},
                     {"shards_weights", stage.memory.share.weights}});
    return {
        {"device", summary.device}, {"stages", stages}, {"disk_bytes", jsonOf(summary.disk, freeDiskBytes(folder))}};
}

} // namespace tilewright
