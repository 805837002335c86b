#include "engine/data/run_rows.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/data/corpus_exclusion.h"
#include "engine/data/problem.h"
#include "engine/project/setting_list.h"

#include <ranges>

namespace tilewright {
namespace {

constexpr std::size_t kLabelBytes = 120;

bool isAsRecorded(const Corpus& corpus, const RunFolder& run) {
    const Json record = readJsonObject(run.path / "data.json");
    Json recorded = record.value("later_fingerprints", Json::array());
    recorded.push_back(record.value("fingerprint", ""));
    return std::ranges::count(recorded, Json(fmt::format("{:016x}", corpus.fingerprint()))) > 0;
}

} // namespace

std::shared_ptr<const Corpus> RunRows::corpusOf(int stage, const Job& job) const {
    const std::scoped_lock lock(m_mutex);
    const std::filesystem::path model = std::filesystem::absolute(m_run.baseModelOf(stage));
    if (model == m_model) return m_corpus;
    Project project = openProject(m_run.projectFile());
    project.settings.set(setting::kModel.key, model.string());
    // The quick look is enough while the cache still knows what the engine found.
    for (const MediaCheck check : {MediaCheck::Cached, MediaCheck::Pixels}) {
        auto corpus = asRunBegan(Corpus::open(project, check, job), m_run, job);
        if (!isAsRecorded(*corpus, m_run)) continue;
        m_model = model;
        return m_corpus = std::move(corpus);
    }
    fail("{}: the rows or their images have changed since this run began, so its row numbers may lead to other rows",
         m_run.path.string());
}

RowLabels RunRows::describe(int stage, std::span<const std::int64_t> rows, const Job& job) const {
    const auto corpus = corpusOf(stage, job);
    RowLabels labels{.datasets = corpus->datasetMarks()};
    for (const std::int64_t row : rows) {
        if (job.stop.stop_requested()) throw Cancelled();
        const RowSummary summary = corpus->summary(row);
        RowLabel& label = labels.rows.emplace_back(
            RowLabel{.dataset = summary.dataset, .line = summary.line, .key = corpus->keyOf(row)});
        const std::vector<Turn> turns = corpus->preview(row).conversation.turns;
        if (const auto question = std::ranges::find(turns, Role::User, &Turn::role); question != turns.end())
            label.question = excerpt(question->text, kLabelBytes);
        if (!turns.empty()) label.answer = excerpt(turns.back().text, kLabelBytes);
    }
    return labels;
}

RunRow RunRows::row(const SampleKey& use, int longestSide, const Job& job) const {
    RunRow found{.sample = corpusOf(use.stage, job)->sample(use.row)};
    try {
        found.images = readShownImages(found.sample, use, longestSide, job);
    } catch (const Error& error) {
        found.imageError = error.what();
    }
    return found;
}

} // namespace tilewright
