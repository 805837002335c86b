#include "engine/curate/split.h"

#include "engine/base/number.h"
#include "engine/curate/row_groups.h"
#include "engine/curate/survey.h"
#include "engine/data/hash.h"
#include "engine/data/media/picture_table.h"
#include "engine/data/row_scan.h"
#include "engine/data/rows/row_fields.h"
#include "engine/project/mixture_settings.h"
#include "engine/project/rule_settings.h"
#include "engine/project/setting_list.h"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace tilewright {
namespace {

/// Raise it when the groups change.
constexpr int kVersion = 2;
/// A share that is missed by less than this part of it counts as met.
constexpr double kTolerance = 0.2;

std::vector<std::int32_t> groupsOfField(const Corpus& corpus, const std::string& field, const Job& job) {
    std::vector<std::uint64_t> values(corpus.rowCount());
    scanRecords(corpus, corpus.usableRows({0, corpus.rowCount()}), job, "Reading the field",
                [&](std::int64_t row, int, std::string_view record) {
                    if (const auto text = fieldText(record, field); text && !text->empty()) values[row] = hashOf(*text);
                });
    if (std::ranges::count(values, 0) == std::ssize(values))
        fail(R"({}: no row has the field "{}", which val_group names)", corpus.project().source.string(), field);
    return RowGroups::ofEqual(values).firstRows();
}

std::vector<std::int32_t> findGroups(const Corpus& corpus, const Job& job) {
    RowGroups groups(corpus.rowCount());
    const auto join = [&groups](std::span<const std::int32_t> firstRows) {
        for (std::int32_t row = 0; const std::int32_t first : firstRows) groups.join(first, row++);
    };
    if (const std::string field = corpus.settings()[setting::kValidationGroup]; !field.empty())
        join(groupsOfField(corpus, field, job));
    const Survey survey = surveyCorpus(corpus, {}, job);
    join(survey.sharedPictures);
    join(survey.nearDuplicates(static_cast<float>(corpus.settings()[setting::kRuleSimilarity])));
    return std::move(groups).firstRows();
}

/// Of all that findGroups() looks at.
std::uint64_t stateOf(const Corpus& corpus) {
    const Settings& settings = corpus.settings();
    std::uint64_t state =
        hashOf(fmt::format("{} {}", settings[setting::kRuleSimilarity], settings[setting::kValidationGroup]), kVersion);
    for (int dataset = 0; dataset < std::ssize(corpus.project().datasets); ++dataset) {
        state = hashOf(corpus.mediaRoot(dataset).native(), state + corpus.index(dataset).format().fingerprint());
        if (const PictureTable* pictures = corpus.pictures(dataset))
            state = hashOf(pictures->cache().bytes().value_or(""), state);
    }
    for (std::int64_t row = 0; row < corpus.rowCount(); ++row) {
        const RowSummary summary = corpus.summary(row);
        const std::uint64_t content = corpus.contentHash(row);
        state = hashOf(bytesOf(&content), state + (summary.fate == RowFate::Excluded ? 0 : summary.images + 1));
    }
    return state;
}

/// For each row, the first of its group. Dropped rows take part, so that reviewing needs no new survey.
std::vector<std::int32_t> cachedGroups(const Corpus& reviewed, const Job& job) {
    static std::timed_mutex surveying; // several views may ask at once, and one survey serves them all
    std::unique_lock lock(surveying, std::defer_lock);
    while (!lock.try_lock_for(std::chrono::milliseconds(50))) job.report("Grouping the rows", 0, 0);

    const std::shared_ptr<const Corpus> corpus = reviewed.withDroppedRows();
    std::uint64_t sources = 0;
    for (const DatasetSpec& dataset : corpus->project().datasets)
        sources = hashOf(dataset.settings[setting::kAnnotation], sources);
    CacheEntry cache(indexingOf(corpus->settings(), job).cacheFolder / fmt::format("{:016x}.groups", sources),
                     stateOf(*corpus));
    if (cache.bytes()) {
        const std::span<const std::int32_t> known = valuesIn<std::int32_t>(*cache.bytes());
        return {known.begin(), known.end()};
    }
    std::vector<std::int32_t> groups = findGroups(*corpus, job);
    cache.store([&groups](const CacheEntry::Append& append) { append(bytesOf(groups.data(), groups.size())); });
    return groups;
}

} // namespace

std::optional<double> validationShare(const Settings& settings) {
    const std::string text = settings[setting::kValidation];
    const auto share = parseNumber<double>(text);
    if (share && !(*share >= 0 && *share < 1))
        fail<UsageError>("val: a share lies between 0 and 1, and {} does not", text);
    return share;
}

Split splitRows(const Corpus& corpus, const Job& job, std::span<const std::int64_t> gone) {
    const double share = validationShare(corpus.settings()).value_or(0);
    if (share == 0) return {};
    const std::vector<std::int32_t> firstRows = cachedGroups(corpus, job);
    std::vector<std::int64_t> rows = corpus.usableRows({0, corpus.rowCount()});
    std::erase_if(rows, [gone](std::int64_t row) { return std::ranges::binary_search(gone, row); });

    // A group's place in the order comes from its contents, so that other rows coming or going hardly move the split.
    const std::uint64_t seed = corpus.settings()[setting::kSeed];
    std::vector<std::int64_t> sizes(firstRows.size());
    std::vector<std::pair<std::uint64_t, std::int32_t>> order;
    for (const std::int64_t row : rows)
        if (const std::int32_t first = firstRows[row]; sizes[first]++ == 0) {
            const auto content = static_cast<std::int64_t>(corpus.contentHash(first));
            order.emplace_back(Random(seed, DrawSite::ValidationSplit, {content}).next(), first);
        }
    if (order.size() < 2)
        fail("{}: no share can be held out, since that takes two usable rows that are no duplicates and have no "
             "picture{} in common",
             corpus.project().source.string(),
             corpus.settings()[setting::kValidationGroup].empty() ? "" : " or value of val_group");
    std::ranges::sort(order);

    // A group that would overshoot is passed over. If they all would, the smallest is held out even so.
    const auto [smallest, largest] =
        std::ranges::minmax(order, {}, [&sizes](const auto& group) { return sizes[group.second]; });
    const std::int64_t wanted = std::llround(share * static_cast<double>(rows.size()));
    std::int64_t room = std::clamp(wanted, sizes[smallest.second], std::ssize(rows) - 1);
    std::vector<bool> isHeld(firstRows.size());
    for (const auto& [place, first] : order) {
        isHeld[first] = sizes[first] <= room;
        if (isHeld[first]) room -= sizes[first];
    }
    Split split;
    for (const std::int64_t row : rows)
        if (isHeld[firstRows[row]]) split.heldOut.push_back(row);

    const std::int64_t most = sizes[largest.second];
    const std::int64_t miss = std::abs(std::ssize(split.heldOut) - wanted);
    const bool isMissed = miss > 1 && static_cast<double>(miss) > kTolerance * static_cast<double>(wanted);
    if (isMissed || (most > 1 && most * 2 > std::ssize(rows)))
        split.notes.push_back(fmt::format(
            "val holds out {} {}. Duplicates, shared pictures{} tie {} of the {} rows into one group, from row {} on, "
            "which stays on one side",
            counted(std::ssize(split.heldOut), "row"),
            isMissed ? fmt::format("instead of {}", wanted) : "that stand for under half of the data",
            corpus.settings()[setting::kValidationGroup].empty() ? " or copies of them" : " or val_group", most,
            rows.size(), largest.second));
    return split;
}

} // namespace tilewright
