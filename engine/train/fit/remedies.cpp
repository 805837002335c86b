#include "engine/train/fit/remedies.h"

#include "engine/data/epoch_plan.h"
#include "engine/ops/device.h"
#include "engine/ops/tensor_memory.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"
#include "engine/train/recipe.h"

#include <fmt/format.h>

#include <bit>

namespace tilewright {
namespace {

constexpr int kUsualRank = 16;
constexpr int kMostRanks = 256;

/// A demand, and the options that make it of the user's.
struct Variant {
    StageDemand demand;
    std::string options;
};

/// LoRA in place of full training, then a 4-bit base as well.
std::vector<Variant> lighterMethods(const StageDemand& demand, StageOrigin origin) {
    std::vector<Variant> variants;
    std::string options;
    const auto set = [&](std::string_view key, const SettingValue& value) {
        origin.spec.settings.set(key, value);
        options += fmt::format("--set {}:{}={} ", origin.spec.name, key, toText(value));
    };
    const auto add = [&] {
        variants.emplace_back(demand, options).demand.plan =
            planStageParts(origin.spec, *demand.config, origin.before, origin.newTokens);
    };
    if (demand.plan.trained.encoder) set(setting::kLoraEncoder.key, kUsualRank);
    if (demand.plan.trained.decoder) set(setting::kLoraDecoder.key, kUsualRank);
    if (!options.empty()) add();
    if (demand.plan.parts[Part::Decoder].fourBitParameters == 0) {
        set(setting::kFourBitParts.key, "decoder");
        add();
    }
    return variants;
}

std::int64_t usableCount(const StageDemand& demand) {
    return std::ranges::count_if(demand.rows,
                                 [&](const RowCopy& use) { return demand.workloadOf(use.row).tokens > 0; });
}

/// The highest multiple of `unit` below `tooHigh` for a limit on the rows, unless that leaves out most of them.
std::optional<std::string> lowerLimit(const Variant& variant, const Setting<int>& limit, int least, int tooHigh,
                                      int unit, const Job& job) {
    const Corpus& corpus = *variant.demand.corpus;
    std::optional<StageDemand> best;
    int low = ((least + unit - 1) / unit) - 1;
    for (int high = (tooHigh + unit - 1) / unit; high - low > 1;) {
        const int middle = (low + high) / 2;
        Settings lowered;
        lowered.set(limit.key, middle * unit);
        StageDemand tried = variant.demand;
        tried.corpus = corpus.replanned(withOverrides(corpus.project(), lowered), job);
        const bool fits = tried.fits();
        if (fits) best = std::move(tried);
        (fits ? low : high) = middle;
    }
    if (!best || 2 * usableCount(*best) < std::ssize(best->rows)) return std::nullopt;
    const RowRange all{0, corpus.rowCount()};
    const std::int64_t lost = corpus.totals(all).usable - best->corpus->totals(all).usable;
    return fmt::format("{}{} {}{}", variant.options, limit.option, low * unit,
                       lost > 0 ? fmt::format(" --accept-excluded (leaves out {} of the rows)", lost) : "");
}

std::vector<std::string> smallerSamples(const Variant& variant, const Job& job) {
    const StageDemand& demand = variant.demand;
    if (!demand.fits(demand.shareFor(demand.freeBytes), 1)) return {}; // the state alone is too much
    Workload most;
    for (const RowCopy& use : demand.rows) {
        const Load load = demand.corpus->summary(use.row).load;
        most = {std::max(most.tokens, load.tokens), std::max(most.tiles, load.tiles)};
    }
    constexpr unsigned kLengthsToChooseFrom = 32;
    const auto unit = static_cast<int>(std::bit_ceil(static_cast<unsigned>(most.tokens) / kLengthsToChooseFrom));
    const int leastTiles = demand.corpus->settings()[setting::kMinTiles];
    std::vector<std::string> lines;
    for (const auto& line : {lowerLimit(variant, setting::kMaxTiles, leastTiles, most.tiles, 1, job),
                             lowerLimit(variant, setting::kMaxLength, 1, most.tokens, unit, job)})
        if (line) lines.push_back(*line);
    return lines;
}

/// On a CPU, ranks share one memory, and so gain nothing unless each has a limit.
std::optional<std::string> moreRanks(StageDemand demand) {
    if (demand.device->place.is_cpu() && !memoryLimit()) return std::nullopt;
    const std::int64_t activations = demand.leastActivations();
    for (demand.ranks = static_cast<int>(std::bit_ceil(demand.ranks + 1U)); demand.ranks <= kMostRanks;
         demand.ranks *= 2)
        if (demand.fits(demand.shareFor(activations), activations))
            return fmt::format("--ranks {} (each with that much memory)", demand.ranks);
    return std::nullopt;
}

} // namespace

std::vector<std::string> remediesFor(const StageDemand& demand, const StageOrigin& origin, const Job& job) {
    std::vector<std::string> lines = smallerSamples({demand, ""}, job);
    const std::vector<Variant> methods = lighterMethods(demand, origin);
    const auto enough = std::ranges::find_if(methods, [](const Variant& method) { return method.demand.fits(); });
    if (enough != methods.end())
        lines.push_back(enough->options.substr(0, enough->options.size() - 1));
    else if (lines.empty() && !methods.empty())
        lines = smallerSamples(methods.back(), job);
    if (const auto line = moreRanks(demand)) lines.push_back(*line);
    return lines;
}

} // namespace tilewright
