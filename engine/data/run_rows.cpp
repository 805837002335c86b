#include "engine/data/run_rows.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/data/corpus_exclusion.h"
#include "engine/data/problem.h"
#include "engine/project/setting_list.h"
#include "engine/project/steering.h"

#include <algorithm>

namespace tilewright {
namespace {

constexpr std::size_t kLabelBytes = 120;
constexpr int kLongestSide = 1024;

bool isAsRecorded(const Corpus& corpus, const RunFolder& run) {
    const Json record = readJsonObject(run.dataFile());
    Json recorded = record.value("later_fingerprints", Json::array());
    recorded.push_back(record.value("fingerprint", ""));
    return std::ranges::count(recorded, Json(fmt::format("{:016x}", corpus.fingerprint()))) > 0;
}

std::shared_ptr<const Corpus> openAsBegun(const RunFolder& run, const std::filesystem::path& model, const Job& job) {
    Project project = openProject(run.projectFile());
    project.settings.set(setting::kModel.key, model.string());
    // The quick look is enough while the cache still knows what the engine found.
    for (const MediaCheck check : {MediaCheck::Cached, MediaCheck::Pixels})
        if (auto corpus = asRunBegan(Corpus::open(project, check, job), run, job); isAsRecorded(*corpus, run))
            return corpus;
    fail("{}: the rows or their images have changed since this run began, so its row numbers may lead to other rows",
         run.path.string());
}

} // namespace

std::shared_ptr<const Corpus> RunRows::corpusAt(RunPoint step, const Job& job) const {
    const std::scoped_lock lock(m_mutex);
    if (const auto model = std::filesystem::absolute(m_run.baseModelOf(step.stage)); model != m_model) {
        m_asBegun = openAsBegun(m_run, model, job);
        m_model = model;
        m_journal.clear();
    }
    const std::string journal = steeringAt(readEvents(m_run), {step.stage, step.step - 1}).journal;
    if (journal.empty()) return m_asBegun;
    if (journal != m_journal) {
        m_edited = withLaterEdits(m_asBegun, m_run, journal, job)->withDroppedRows();
        m_journal = journal;
    }
    return m_edited;
}

RowLabels RunRows::describe(RunPoint step, std::span<const std::int64_t> rows, const Job& job) const {
    const auto corpus = corpusAt(step, job);
    RowLabels labels{.datasets = corpus->datasetMarks()};
    for (const std::int64_t row : rows) {
        if (job.stop.stop_requested()) throw Cancelled();
        const RowSummary summary = corpus->summary(row);
        RowLabel& label = labels.rows.emplace_back(
            RowLabel{.dataset = summary.dataset, .line = summary.line, .key = corpus->keyOf(row)});
        const std::vector<Turn> turns = corpus->preview(row).conversation.turns;
        if (const auto question = std::ranges::find(turns.rbegin(), turns.rend(), Role::User, &Turn::role);
            question != turns.rend())
            label.question = excerpt(question->text, kLabelBytes);
        if (!turns.empty()) label.answer = excerpt(turns.back().text, kLabelBytes);
    }
    return labels;
}

RunRow RunRows::row(RunPoint step, std::int64_t row, const std::optional<SampleKey>& use, const Job& job) const {
    const auto corpus = corpusAt(step, job);
    RunRow found{.sample = corpus->sample(row), .tokenizer = corpus->encoder().tokenizer()};
    try {
        found.images = readShownImages(found.sample, use, kLongestSide, job);
    } catch (const Error& error) {
        found.imageError = error.what();
    }
    return found;
}

} // namespace tilewright
