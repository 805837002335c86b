#include "engine/train/data_record.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/data/corpus_exclusion.h"
#include "engine/data/hash.h"
#include "engine/project/edit_journal.h"
#include "engine/project/replay.h"
#include "engine/project/setting_list.h"
#include "engine/project/steering.h"
#include "engine/train/record/arithmetic.h"

#include <fmt/format.h>

namespace tilewright {
namespace {

std::string hexOf(std::uint64_t hash) {
    return fmt::format("{:016x}", hash);
}

/// What must be the same for the run's place in the data to hold.
Json planRecord(std::span<const Preparation> legs) {
    const Preparation& first = legs.front();
    Json packs = Json::array();
    for (const StagePlan& stage : first.summary.stages) packs.push_back(stage.packsPerEpoch);
    Json record{{"fingerprint", hexOf(first.corpus->fingerprint())},
                {"packs_per_epoch", packs},
                {"held_out_rows", std::vector(first.heldOut().begin(), first.heldOut().end())}};
    for (const Preparation& leg : legs.subspan(1))
        record["later_fingerprints"].push_back(hexOf(leg.corpus->fingerprint()));
    return record;
}

/// What tells one dataset's change from another's.
Json datasetsRecord(const Corpus& corpus) {
    Json datasets = Json::array();
    for (int dataset = 0; dataset < std::ssize(corpus.project().datasets); ++dataset) {
        const RowRange rows = corpus.rowsOf(dataset);
        std::uint64_t text = 0;
        std::uint64_t pictures = 0;
        for (std::int64_t row = rows.begin; row < rows.end; ++row) {
            const std::uint64_t content = corpus.contentHash(row);
            text = hashOf(bytesOf(&content, 1), text);
            if (corpus.summary(row).images == 0) continue;
            for (const SampleImage& image : corpus.images(row)) pictures = hashOf(bytesOf(&image.size, 1), pictures);
        }
        datasets.push_back({{"name", corpus.project().datasets[dataset].name},
                            {"rows", rows.end - rows.begin},
                            {"text", hexOf(text)},
                            {"pictures", hexOf(pictures)}});
    }
    return datasets;
}

bool hasValidationFile(const Preparation& leg) {
    return leg.validation.corpus != leg.corpus;
}

Json detailsRecord(const Preparation& leg) {
    Json record{{"datasets", datasetsRecord(*leg.corpus)}};
    if (hasValidationFile(leg)) record["validation_datasets"] = datasetsRecord(*leg.validation.corpus);
    return record;
}

/// Roughly, from a thousand rows of each dataset: it serves only to tell the time left.
double flopsOfStage(const Preparation& leg, int stage) {
    const Corpus& corpus = *leg.corpus;
    const StagePlan& plan = leg.summary.stages[stage];
    double flops = 0;
    double rows = 0;
    for (int dataset = 0; const double share : datasetSharesOf(corpus.project(), stage)) {
        const double uses = share * corpus.project().datasets[dataset].settings[setting::kRepeat];
        const RowRange range = corpus.rowsOf(dataset++);
        const std::int64_t stride = 1 + ((range.end - range.begin) / 1000);
        for (std::int64_t row = range.begin; row < range.end; row += stride) {
            const RowSummary each = corpus.summary(row);
            if (each.fate == RowFate::Excluded) continue;
            const double weight = uses * static_cast<double>(stride);
            rows += weight;
            flops +=
                weight * necessaryFlops(leg.base.config, plan.parts, plan.trained,
                                        {1.0 * each.load.tokens, 1.0 * each.load.tiles, 1.0 * each.supervisedTokens});
        }
    }
    const std::int64_t stepsPerEpoch = (plan.packsPerEpoch + plan.length.packsPerStep - 1) / plan.length.packsPerStep;
    const double epochs = static_cast<double>(plan.length.steps) / static_cast<double>(stepsPerEpoch);
    return rows > 0 ? flops / rows * static_cast<double>(plan.rowsPerEpoch) * epochs : 0;
}

void freezeValidationEdits(const Preparation& leg, const RunFolder& run) {
    if (!hasValidationFile(leg) || !leg.validation.corpus->project().edits) return;
    std::filesystem::create_directory(run.laterEdits());
    copyJournal(*leg.validation.corpus->project().edits, validationEditsOf(run));
}

/// Empty if no difference shows. `before` is null in a record of an older format.
std::string differenceOf(const Corpus& corpus, int dataset, const Json& now, const Json& before,
                         std::span<const std::int64_t> excludedBefore) {
    const auto differs = [&](const char* key) { return before.is_object() && now.at(key) != before.at(key); };
    if (differs("rows")) return fmt::format("has {} rows, and had {}", now.at("rows").dump(), before.at("rows").dump());
    if (differs("text")) return "has rows that were changed or moved";
    std::vector<std::int64_t> lost;
    for (std::int64_t row = corpus.rowsOf(dataset).begin; row < corpus.rowsOf(dataset).end; ++row)
        if (corpus.summary(row).fate == RowFate::Excluded && !std::ranges::binary_search(excludedBefore, row))
            lost.push_back(row);
    if (!lost.empty())
        return fmt::format("has {} that can no longer be used, first {}", counted(std::ssize(lost), "row"),
                           describe(corpus.findings({lost.front(), lost.front() + 1}).front()));
    return differs("pictures") ? "has pictures of another size" : "";
}

std::vector<std::string> differencesOf(const Corpus& corpus, const Json& before, const RunFolder& run, RunData data) {
    const Json now = datasetsRecord(corpus);
    const std::vector<std::int64_t> excluded = rowsExcludedBy(run, data);
    std::vector<std::string> differences;
    for (int dataset = 0; dataset < std::ssize(now); ++dataset) {
        const Json earlier = dataset < std::ssize(before) ? before[dataset] : Json();
        const DatasetSpec& spec = corpus.project().datasets[dataset];
        if (const std::string how = differenceOf(corpus, dataset, now[dataset], earlier, excluded); !how.empty())
            differences.push_back(fmt::format("{} ({}) {}", spec.name, spec.settings[setting::kAnnotation], how));
        if (earlier.is_object() && earlier.at("rows") != now[dataset].at("rows"))
            break; // the later rows' numbers moved
    }
    return differences;
}

/// So that the next resume, a branch and the window find them without being told again.
void recordMovedFiles(const Project& found, const RunFolder& run) {
    Project frozen = openProject(run.projectFile());
    const std::string validation = found.settings[setting::kValidation];
    if (frozen.datasets == found.datasets && frozen.settings[setting::kValidation] == validation) return;
    frozen.datasets = found.datasets;
    frozen.settings.set(setting::kValidation.key, validation);
    saveProject(frozen, run.projectFile());
}

} // namespace

void writeDataRecord(std::span<const Preparation> legs, const RunFolder& run) {
    Json record = planRecord(legs);
    record.update(detailsRecord(legs.front()));
    record["origin"] = legs.front().corpus->project().source.string();
    for (int stage = 0; stage < std::ssize(legs.front().summary.stages); ++stage)
        record["stage_flops"].push_back(flopsOfStage(legOf(legs, stage), stage));
    writeJson(run.dataFile(), record);
    freezeValidationEdits(legs.front(), run);
}

void checkDataRecord(std::span<const Preparation> legs, const RunFolder& run, const TrainingObserver& observer) {
    const Preparation& first = legs.front();
    const Json stored = readJsonObject(run.dataFile());
    Json record = stored;
    record.update(planRecord(legs));
    if (record != stored) {
        const auto found = differencesOf(*first.corpus, stored.value("datasets", Json()), run, RunData::Training);
        fail("{0}: the rows or their images have changed since this run began{1}{2}. Restore them, or start a new run "
             "from this one's weights with --model {0}",
             run.path.string(), found.empty() ? "" : ": dataset ", fmt::join(found, "; dataset "));
    }
    recordMovedFiles(first.corpus->project(), run);
    if (!stored.contains("datasets")) {
        freezeValidationEdits(first, run);
        record.update(detailsRecord(first));
        writeJson(run.dataFile(), record);
    } else if (hasValidationFile(first)) {
        for (const std::string& difference : differencesOf(
                 *first.validation.corpus, stored.value("validation_datasets", Json()), run, RunData::Validation))
            observer.onNote(fmt::format("validation losses no longer compare with earlier ones: {}", difference));
    }
}

} // namespace tilewright
