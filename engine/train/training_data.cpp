#include "engine/train/training_data.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/curate/split.h"
#include "engine/curate/validation_project.h"
#include "engine/data/corpus_exclusion.h"
#include "engine/project/edit_journal.h"
#include "engine/project/setting_list.h"
#include "engine/project/steering.h"

#include <algorithm>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

std::vector<std::int64_t> shareOf(const Corpus& corpus, std::optional<std::vector<std::int64_t>> settled,
                                  const TrainingObserver& observer) {
    if (settled) {
        std::erase_if(*settled, [&corpus](std::int64_t row) {
            return row >= corpus.rowCount() || corpus.summary(row).fate == RowFate::Excluded;
        });
        return std::move(*settled);
    }
    Split split = splitRows(corpus, observer.job);
    for (const std::string& note : split.notes) observer.onNote(note);
    return std::move(split.heldOut);
}

} // namespace

void accountForExcludedRows(const Corpus& corpus, const TrainingObserver& observer) {
    for (const std::string& warning : corpus.warnings()) observer.onNote(warning);
    for (int dataset = 0; dataset < std::ssize(corpus.project().datasets); ++dataset) {
        const CorpusTotals totals = corpus.totals(corpus.rowsOf(dataset));
        const std::string& name = corpus.project().datasets[dataset].name;
        if (totals.dropped > 0)
            observer.onNote(fmt::format("{} of the {} rows of {} are dropped", totals.dropped, totals.rows, name));
        if (totals.excluded == totals.dropped) continue;
        std::int64_t first = corpus.rowsOf(dataset).begin;
        while (corpus.summary(first).fate != RowFate::Excluded || corpus.marks(first).verdict == Verdict::Dropped)
            ++first;
        const std::string account =
            fmt::format("{} of the {} rows of {} are excluded, first {}", totals.excluded - totals.dropped, totals.rows,
                        name, describe(corpus.findings({first, first + 1}).front()));
        if (totals.needsConsent() && !corpus.settings()[setting::kAcceptExcluded])
            fail("{}. That is over 1%: mend them (`tilewright check` lists all), or pass --accept-excluded", account);
        observer.onNote(account);
    }
}

std::vector<std::int64_t> rowsHeldOutBy(const RunFolder& run) {
    return readJsonObject(run.dataFile()).value("held_out_rows", std::vector<std::int64_t>());
}

Validation openValidation(const std::shared_ptr<const Corpus>& corpus, const TrainingObserver& observer,
                          const std::optional<RunFolder>& resumed, std::optional<std::vector<std::int64_t>> settled) {
    const fs::path file = corpus->settings()[setting::kValidation];
    if (file.empty() || validationShare(corpus->settings()))
        return {corpus, shareOf(*corpus, std::move(settled), observer)};
    Project project = validationProject(*corpus);
    if (resumed && readJsonObject(resumed->dataFile()).contains("validation_datasets")) // older runs froze no edits
        project.edits = readJournal(validationEditsOf(*resumed));
    for (const DatasetSpec& dataset : project.datasets) {
        for (const DatasetSpec& trained : corpus->project().datasets)
            if (std::error_code absent;
                fs::equivalent(trained.settings[setting::kAnnotation], dataset.settings[setting::kAnnotation], absent))
                observer.onNote(
                    fmt::format("{} is both trained and validated on", trained.settings[setting::kAnnotation]));
    }
    Validation validation{Corpus::open(project, MediaCheck::Pixels, observer.job)};
    if (resumed) validation.corpus = asRunBegan(validation.corpus, *resumed, observer.job, RunData::Validation);
    accountForExcludedRows(*validation.corpus, observer);
    validation.rows = validation.corpus->usableRows({0, validation.corpus->rowCount()});
    if (validation.rows.empty()) fail("{}: no usable row to validate on", file.string());
    return validation;
}

} // namespace tilewright
