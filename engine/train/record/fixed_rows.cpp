#include "engine/train/record/fixed_rows.h"

#include "engine/base/error.h"
#include "engine/data/prompt.h"
#include "engine/model/generation/generator.h"
#include "engine/project/record_settings.h"

#include <ranges>

namespace tilewright {
namespace {

using Rows = std::vector<std::int64_t>;

std::map<int, Rows> byDataset(const Corpus& corpus, std::span<const std::int64_t> rows) {
    std::map<int, Rows> groups;
    for (const std::int64_t row : rows) groups[corpus.summary(row).dataset].push_back(row);
    return groups;
}

Rows evenlySpread(const Rows& rows, std::size_t count) {
    if (count >= rows.size()) return rows;
    Rows chosen;
    for (std::size_t index = 0; index < count; ++index) chosen.push_back(rows[index * rows.size() / count]);
    return chosen;
}

/// The first usable rows of each dataset: enough to choose from, however large it is.
Rows firstRows(const Corpus& corpus) {
    constexpr std::int64_t kLookedAt = 4096;
    Rows rows;
    for (int dataset = 0; dataset < std::ssize(corpus.project().datasets); ++dataset) {
        const RowRange all = corpus.rowsOf(dataset);
        std::ranges::copy(corpus.usableRows({all.begin, std::min(all.end, all.begin + kLookedAt)}),
                          std::back_inserter(rows));
    }
    return rows;
}

std::string lastQuestion(const Sample& prompt) {
    for (const Turn& turn : prompt.turns | std::views::reverse)
        if (turn.role != Role::Assistant) return turn.text;
    return {};
}

} // namespace

Rows rowsToValidate(const Preparation& prepared) {
    constexpr std::size_t kFewestOfDataset = 16;
    const Validation& validation = prepared.validation;
    const std::size_t most = prepared.corpus->settings()[setting::kValidationRows];
    if (most == 0 || validation.rows.size() <= most) return validation.rows;
    Rows chosen;
    for (const auto& [dataset, rows] : byDataset(*validation.corpus, validation.rows)) {
        const std::size_t count =
            std::max(std::min(most, kFewestOfDataset), rows.size() * most / validation.rows.size());
        std::ranges::copy(evenlySpread(rows, count), std::back_inserter(chosen));
    }
    return chosen;
}

FixedRows::FixedRows(const StageContext& stage)
    : m_stage(stage), m_corpus(stage.prepared.validation.rows.empty() ? stage.prepared.corpus.get()
                                                                      : stage.prepared.validation.corpus.get()) {
    const std::size_t wanted = stage.prepared.corpus->settings()[setting::kSampleRows];
    Rows candidates = stage.prepared.validation.rows.empty() ? firstRows(*m_corpus) : stage.prepared.validation.rows;
    std::erase_if(candidates, [this](std::int64_t row) { return m_corpus->summary(row).turns < 2; }); // plain text
    std::map<int, Rows> groups = byDataset(*m_corpus, candidates);
    for (auto& [dataset, rows] : groups) rows = evenlySpread(rows, wanted);
    for (std::size_t turn = 0; turn < wanted; ++turn)
        for (const auto& [dataset, rows] : groups)
            if (turn < rows.size() && m_rows.size() < wanted) m_rows.push_back(rows[turn]);
}

std::vector<SampleGeneration> FixedRows::answer(RunPoint point, const Job& job) const {
    const Preparation& prepared = m_stage.prepared;
    const ChatEncoder& encoder = m_corpus->encoder();
    std::vector<SampleGeneration> generations;
    std::vector<Sample> prompts;
    for (const std::int64_t row : m_rows) {
        const Sample sample = m_corpus->sample(row);
        prompts.push_back(promptOf(sample, m_corpus->model(), encoder));
        generations.push_back({.id = point,
                               .stage = m_stage.plan().name,
                               .row = row,
                               .isOfValidationFile = m_corpus != prepared.corpus.get(),
                               .isHeldOut = !prepared.validation.rows.empty(),
                               .dataset = m_corpus->project().datasets.at(m_corpus->summary(row).dataset).name,
                               .prompt = lastQuestion(prompts.back()),
                               .expected = answerOf(sample, encoder)});
    }
    job.report("Answering", 0, 0);
    const PromptList list{.count = std::ssize(prompts),
                          .promptAt = [&](std::int64_t index) { return prompts[index]; },
                          .onAnswer =
                              [&](std::int64_t index, const Sample& /*prompt*/, const Answer& answer) {
                                  generations[index].text = m_corpus->model().tokenizer.decode(answer.tokens);
                                  job.report("Answering", 0, 0);
                              }};
    answerAll(m_stage.model, list, {encoder.stopToken(), prepared.corpus->settings()[setting::kSampleTokens]});
    return generations;
}

} // namespace tilewright
