#include "engine/curate/proposals.h"

#include "engine/curate/mixture.h"
#include "engine/curate/split.h"
#include "engine/project/replay.h"
#include "engine/project/setting_list.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tilewright {
namespace {

constexpr double kStepsAimedAt = 200;
constexpr double kMostEpochs = 5;
constexpr double kLeastRowsToSplit = 20;
constexpr double kMostHeldOutRows = 500;
constexpr double kMostHeldOutShare = 0.1;
constexpr unsigned kSmallestPack = 512;

/// Of an epoch of the first stage.
struct Amount {
    double rows = 0; ///< without repeats
    double tokens = 0;
    double tiles = 0;
};

Amount amountOf(const Corpus& corpus, const Project& project) {
    Amount amount;
    for (int dataset = 0; const double share : datasetSharesOf(project, 0)) {
        const double uses = share * project.datasets[dataset].settings[setting::kRepeat];
        const CorpusTotals totals = corpus.totals(corpus.rowsOf(dataset++));
        amount.rows += static_cast<double>(totals.usable);
        amount.tokens += uses * static_cast<double>(totals.tokens);
        amount.tiles += uses * static_cast<double>(totals.tiles);
    }
    return amount;
}

/// Leaves room for rows of twice the longest, since the pack's limit is also theirs.
void shrinkPacks(const Corpus& corpus, double tokensPerStep, Project& project) {
    int longest = 0;
    for (std::int64_t row = 0; row < corpus.rowCount(); ++row)
        longest = std::max(longest, corpus.summary(row).load.tokens);
    const auto tokens = static_cast<int>(
        std::max({kSmallestPack, std::bit_ceil(2U * longest), std::bit_floor(static_cast<unsigned>(tokensPerStep))}));
    if (tokens < corpus.packConfig().limit.tokens) project.settings.set(setting::kPackTokens.key, tokens);
}

double toDigits(double value, int digits) {
    const double scale = std::pow(10, digits - std::ceil(std::log10(value)));
    return std::round(value * scale) / scale;
}

} // namespace

Project withRecipe(const Corpus& corpus, std::span<const std::string> presets) {
    Project project = corpus.project();
    const std::vector<std::string> datasets = project.stages.back().datasets;
    project.stages.clear();
    for (const std::string& preset : presets) project.stages.push_back({.name = preset, .datasets = datasets});
    const Amount amount = amountOf(corpus, project);
    const bool hasValidation = !project.settings[setting::kValidation].empty();
    if (!hasValidation && amount.rows >= kLeastRowsToSplit)
        project.settings.set(
            setting::kValidation.key,
            fmt::format("{}", toDigits(std::min(kMostHeldOutShare, kMostHeldOutRows / amount.rows), 1)));
    if (presets.size() > 1 || amount.tokens == 0) return project;

    const Load limit = corpus.packConfig().limit;
    const double packs = std::max(amount.tokens / limit.tokens, amount.tiles / limit.tiles);
    const double epochs = std::min(std::ceil(kStepsAimedAt / packs), kMostEpochs);
    project.stages.front().settings.set(setting::kEpochs.key, epochs);
    const bool hasUnseenRows = hasValidation && !validationShare(project.settings);
    if (packs * epochs < kStepsAimedAt && !hasUnseenRows && !project.settings.has(setting::kPackTokens.key))
        shrinkPacks(corpus, amount.tokens * epochs / kStepsAimedAt, project);
    return project;
}

Project withBalance(const Corpus& corpus, int stage, double exponent) {
    Project project = corpus.project();
    std::vector<std::pair<Settings*, double>> sizes;
    double rows = 0;
    double weights = 0;
    for (int dataset = 0; const double share : datasetSharesOf(project, stage)) {
        Settings& settings = project.datasets[dataset].settings;
        const auto size = static_cast<double>(corpus.totals(corpus.rowsOf(dataset++)).usable);
        if (share < 1 || size == 0) continue;
        sizes.emplace_back(&settings, size);
        rows += size;
        weights += std::pow(size, exponent);
    }
    for (const auto& [settings, size] : sizes) {
        const double exact = rows * std::pow(size, exponent) / weights / size;
        const double repeat = exact > 1 ? std::min(std::round(exact), kMostAdvisedRepeat) : toDigits(exact, 2);
        if (repeat == 1)
            settings->unset(setting::kRepeat.key);
        else
            settings->set(setting::kRepeat.key, repeat);
    }
    return project;
}

} // namespace tilewright
