#include "engine/train/resumption.h"

#include "engine/base/error.h"
#include "engine/project/edit_journal.h"
#include "engine/project/memory_settings.h"
#include "engine/project/rank_settings.h"
#include "engine/project/record_settings.h"
#include "engine/project/reuse_settings.h"
#include "engine/project/setting_list.h"
#include "engine/project/stage.h"
#include "engine/project/steering.h"
#include "engine/project/tuning_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <set>

namespace tilewright {
namespace {

constexpr std::array kMachinery{setting::kDevice.key,        setting::kDtype.key,       setting::kThreads.key,
                                setting::kCache.key,         setting::kSaveEvery.key,   setting::kRecompute.key,
                                setting::kValidateEvery.key, setting::kSampleEvery.key, setting::kSampleRows.key,
                                setting::kSampleTokens.key,  setting::kKeepLast.key,    setting::kKeepBest.key,
                                setting::kTokenLossCap.key,  setting::kMemoryLimit.key, setting::kRanks.key,
                                setting::kShardWeights.key,  setting::kFeatureCache.key};

/// The run has its own copy of these, under other names.
constexpr std::array kCopied{setting::kModel.key, setting::kTemplate.key, setting::kAdapter.key};

void addDifferences(const Settings& frozen, const Settings& other, std::set<std::string_view>& keys) {
    for (const SettingSpec& spec : allSettings())
        if (other.has(spec.key) && other.value(spec.key) != frozen.value(spec.key) &&
            std::ranges::count(kMachinery, spec.key) + std::ranges::count(kCopied, spec.key) == 0)
            keys.insert(spec.key);
}

/// The two have the same datasets.
std::set<std::string_view> differences(const Project& frozen, const Project& other) {
    std::set<std::string_view> keys;
    addDifferences(frozen.settings, other.settings, keys);
    for (std::size_t dataset = 0; dataset < frozen.datasets.size(); ++dataset)
        addDifferences(frozen.datasets[dataset].settings, other.datasets[dataset].settings, keys);
    const auto sameStage = [](const StageSpec& a, const StageSpec& b) {
        return a.name == b.name && a.datasets == b.datasets;
    };
    if (!std::ranges::equal(frozen.stages, other.stages, sameStage)) keys.insert("stages");
    for (std::size_t stage = 0; !keys.contains("stages") && stage < frozen.stages.size(); ++stage)
        addDifferences(frozen.stages[stage].settings, stageSettings(other.stages[stage]), keys);
    return keys;
}

std::vector<std::uint64_t> operationsOf(const SharedEdits& edits) {
    std::vector<std::uint64_t> ids;
    if (!edits) return ids;
    for (const Edits::Entry& entry : edits->entries)
        if (!entry.isUndone) ids.push_back(entry.operation->id);
    return ids;
}

/// Whether `asked` has edits that the run neither began with nor has taken since.
bool hasOtherEdits(const Project& frozen, const Project& asked, const RunFolder& run) {
    if (operationsOf(asked.edits) == operationsOf(frozen.edits)) return false;
    const std::filesystem::path taken = steeringAt(readEvents(run), {.stage = INT_MAX}).journal;
    return taken.empty() || operationsOf(asked.edits) != operationsOf(readJournal(run.laterEdits() / taken.filename()));
}

} // namespace

Project withMovedFiles(Project frozen, const Project& asked) {
    const auto follow = [](Settings& own, const Settings& given, std::string_view key) {
        const std::filesystem::path path = toText(own.value(key));
        if (!path.is_absolute() || std::filesystem::exists(path)) return;
        own.unset(key);
        if (given.has(key)) own.set(key, given.value(key));
    };
    if (!std::ranges::equal(frozen.datasets, asked.datasets, {}, &DatasetSpec::name, &DatasetSpec::name)) return frozen;
    for (std::size_t dataset = 0; dataset < frozen.datasets.size(); ++dataset)
        for (const std::string_view key : {setting::kAnnotation.key, setting::kRoot.key})
            follow(frozen.datasets[dataset].settings, asked.datasets[dataset].settings, key);
    follow(frozen.settings, asked.settings, setting::kValidation.key);
    return frozen;
}

Project projectToResume(const Project& frozen, const Project& asked, const Project& optioned,
                        const std::function<void(std::string_view)>& onNote) {
    const auto fileOf = [](const DatasetSpec& dataset) {
        return std::filesystem::weakly_canonical(dataset.settings[setting::kAnnotation]);
    };
    if (!std::ranges::equal(frozen.datasets, asked.datasets, {}, fileOf, fileOf))
        fail("{}: the run began with other datasets; {} names its own", asked.source.string(), frozen.source.string());
    if (const auto keys = differences(frozen, optioned); !keys.empty())
        fail("{}: the run began with another value of: {}. Leave that out, or start a new run", frozen.source.string(),
             fmt::join(keys, ", "));
    if (const auto keys = differences(frozen, asked); !keys.empty())
        onNote(fmt::format("the run keeps the values that it began with, not those in {}, of: {}",
                           asked.source.string(), fmt::join(keys, ", ")));
    if (const RunFolder run{frozen.source.parent_path()}; hasOtherEdits(frozen, asked, run))
        onNote(fmt::format("the edits of {0} are not the run's; `tilewright steer {1} --edits-from {0}` takes them",
                           asked.source.string(), run.path.string()));
    for (const std::string_view key : kCopied)
        if (optioned.settings.value(key) != frozen.settings.value(key))
            onNote(fmt::format("the run goes on with its own copy of the {} that it began with, whatever --{} says",
                               key, key));

    Project project = frozen;
    for (const std::string_view key : kMachinery)
        if (asked.settings.has(key)) project.settings.set(key, asked.settings.value(key));
    return project;
}

} // namespace tilewright
