#include "engine/data/corpus_exclusion.h"

#include "engine/base/json.h"
#include "engine/data/fitted_dataset.h"
#include "engine/project/edit_journal.h"

#include <fstream>

namespace tilewright {
namespace {

/// The stage that put in the decoder whose tokenizer counted these rows. Empty for the one that the run began with.
std::string stageThatBrought(const Corpus& corpus, const RunFolder& run) {
    const std::vector<StageSpec> stages = openProject(run.projectFile()).stages;
    std::error_code absent;
    for (int stage = 0; stage < std::ssize(stages); ++stage)
        if (std::filesystem::equivalent(corpus.model().location.folder, run.scaledModel(stage), absent))
            return stages[stage].name;
    return {};
}

std::vector<std::int64_t> rowsExcludedFrom(std::string_view stage, const RunFolder& run, RunData data) {
    std::vector<std::int64_t> rows;
    std::ifstream findings(run.findingsFile());
    for (std::string line; std::getline(findings, line);) {
        if (line.find(nameOf(RowFate::Excluded)) == std::string::npos) continue; // spares most lines the parser
        const Json finding = Json::parse(line, nullptr, /*allow_exceptions=*/false);
        // A row that is no pair was usable all along, and merely had no stage.
        if (!finding.is_object() || finding.value("fate", "") != nameOf(RowFate::Excluded) ||
            finding.contains("validation") != (data == RunData::Validation) ||
            finding.value("from_stage", "") != stage || finding.value("code", "") == nameOf(ProblemCode::NoPair))
            continue;
        rows.push_back(finding.value("row", std::int64_t{-1}));
    }
    return rows;
}

} // namespace

std::shared_ptr<const Corpus> Corpus::without(std::span<const std::int64_t> rows, const Job& job) const {
    const std::shared_ptr<Corpus> fewer(new Corpus(m_project, m_extent, this, Reuse::ModelAndIndexes, job));
    for (const std::int64_t row : rows) {
        const auto [dataset, number] = locate(row);
        fewer->m_datasets[dataset].exclude(number);
    }
    return fewer;
}

std::vector<std::int64_t> rowsExcludedBy(const RunFolder& run, RunData data) {
    return rowsExcludedFrom("", run, data);
}

std::shared_ptr<const Corpus> withLaterEdits(std::shared_ptr<const Corpus> corpus, const RunFolder& run,
                                             const std::filesystem::path& journal, const Job& job) {
    if (journal.empty()) return corpus;
    const std::filesystem::path file = run.laterEdits() / journal.filename();
    Project project = corpus->project();
    project.edits = readJournal(file);
    if (!project.edits) fail("{}: the edits that the run took are gone", file.string());
    return corpus->replanned(project, job);
}

std::shared_ptr<const Corpus> asRunBegan(std::shared_ptr<const Corpus> corpus, const RunFolder& run, const Job& job,
                                         RunData data) {
    std::vector<std::int64_t> mended = rowsExcludedFrom(stageThatBrought(*corpus, run), run, data);
    std::erase_if(mended, [&corpus](std::int64_t row) {
        return row < 0 || row >= corpus->rowCount() || corpus->summary(row).fate == RowFate::Excluded;
    });
    return mended.empty() ? std::move(corpus) : corpus->without(mended, job);
}

} // namespace tilewright
