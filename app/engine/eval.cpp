#include "app/cli/open_corpus.h"
#include "app/cli/terminal.h"
#include "app/engine/commands.h"
#include "app/engine/common.h"
#include "app/engine/eval_report.h"
#include "app/engine/question_list.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/model/generation/generator.h"

#include <chrono>

namespace tilewright {
namespace {

/// Writes lines in the order of their numbers, each as soon as those before it are there.
class OrderedLines {
public:
    /// Without a path it writes nothing.
    explicit OrderedLines(const std::filesystem::path& path) {
        if (!path.empty()) m_file = File::create(path);
    }

    void add(std::int64_t number, std::string line) {
        m_waiting[number] = std::move(line);
        for (; m_waiting.contains(m_next); m_waiting.erase(m_next++))
            if (m_file) m_file->write(m_waiting[m_next]);
    }

private:
    std::optional<File> m_file;
    std::map<std::int64_t, std::string> m_waiting;
    std::int64_t m_next = 0;
};

int eval(const Arguments& arguments) {
    const std::int64_t mostTokens = mostNewTokens(arguments);
    const std::int64_t batchSize = arguments.integer("--batch-size", 1).value_or(0);
    const Job job = arguments.job();
    const QuestionList questions = openQuestions(arguments, job);
    const std::string data = questions.project.source.string();
    if (questions.rows.empty())
        fail("{}: {}", data,
             questions.plainText > 0 ? "all rows are plain text, with no answer to grade" : "no usable row");
    if (questions.plainText > 0)
        printNote(fmt::format("Rows of plain text, with no answer to grade: {}", questions.plainText));
    if (!arguments.has("--out") &&
        std::ranges::none_of(questions.rows, [&](std::int64_t row) { return questions.answerOf(row).has_value(); }))
        fail<UsageError>("{}: there is no answer to grade; give --out FILE for the predictions", data);
    requireReplaceable(arguments.text("--out"), EvalReport::isPredictionLine, questions.project);
    const std::shared_ptr<const Model> model = loadModelToUse(questions.model, questions.settings);

    OrderedLines lines(arguments.text("--out"));
    EvalReport report;
    std::int64_t refused = 0;
    const auto count = std::ssize(questions.rows);
    const auto showProgress = [&] { job.report("Answering", report.count() + refused, count); };
    const PromptList prompts{
        .count = count,
        .promptAt = [&](std::int64_t index) { return questions.promptOf(questions.rows[index]); },
        .onAnswer =
            [&](std::int64_t index, const Sample& prompt, const Answer& answer) {
                const std::int64_t row = questions.rows[index];
                lines.add(index, jsonLine(report.add(prompt, {.row = row,
                                                              .text = questions.model.tokenizer.decode(answer.tokens),
                                                              .tokens = std::ssize(answer.tokens),
                                                              .hasStopped = answer.ending == Ending::StopToken,
                                                              .answer = questions.answerOf(row)})));
                showProgress();
            },
        .onRefusal =
            [&](std::int64_t index, const Error& error) {
                printNote(fmt::format("row {}: {} (excluded)", questions.rows[index], error.what()));
                lines.add(index, {});
                ++refused;
                showProgress();
            }};
    showProgress();
    const auto began = std::chrono::steady_clock::now();
    answerAll(*model, prompts, {questions.stop, mostTokens}, batchSize);
    if (report.count() == 0) fail("{}: no usable row", data);

    Json result = report.toJson();
    result.update({{"excluded", questions.excluded + refused},
                   {"plain_text", questions.plainText},
                   {"seconds", std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count()},
                   {"data", data}});
    printResult(arguments, result, report.toText(questions.excluded + refused));
    return 0;
}

} // namespace

Command evalCommand() {
    using enum ArgumentKind;
    return {
        .name = engine_command::kEval.name,
        .summary = engine_command::kEval.summary,
        .groups = {.data = true, .device = true},
        .arguments = {{"--out", Optional, "FILE", "Write each row's prediction here, as JSON Lines"},
                      {"--held-out", Flag, "", "Only what the run, or else the project, holds out with val"},
                      {"--prompt", Optional, "TEXT", "Ask this about each picture in the folder DATA"},
                      kMostNewTokens,
                      {"--batch-size", Optional, "N", "The most answers at once; by default 64 on a CPU, else 256"}},
        .run = eval};
}

} // namespace tilewright
