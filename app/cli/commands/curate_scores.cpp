#include "app/cli/commands/curate_scores.h"

#include "app/cli/open_corpus.h"
#include "app/cli/print_line.h"
#include "app/cli/score_options.h"
#include "app/cli/stop_signals.h"
#include "app/cli/terminal.h"
#include "engine/base/json.h"
#include "engine/data/ascii.h"
#include "engine/scores/column_report.h"
#include "engine/scores/score_column.h"
#include "engine/scores/score_import.h"
#include "engine/scores/server_judge.h"

namespace tilewright {
namespace {

using enum ArgumentKind;

/// No variable is read unless it is named, so that a key left in the environment goes to no other address.
std::string keyOf(const Arguments& arguments) {
    if (!arguments.has("--key-variable")) return {};
    const char* key = std::getenv(arguments.text("--key-variable").c_str());
    // Not quoted, since it may be the key itself.
    if (key == nullptr || withoutBlanks(key).empty())
        fail<UsageError>("--key-variable takes the name of an environment variable that is set");
    return std::string(withoutBlanks(key));
}

int askServer(const Arguments& arguments) {
    const auto count = [&](std::string_view option, int usual) {
        return static_cast<int>(std::min<std::int64_t>(kMostRequests, arguments.integer(option, 1).value_or(usual)));
    };
    ServerJudge server{{arguments.text("--address"), keyOf(arguments), arguments.has("--plain-http")},
                       arguments.text("--judge")};
    server.requestsAtOnce = count("--at-once", server.requestsAtOnce);
    server.attempts = count("--attempts", server.attempts);
    server.mostTokens = arguments.integer("--max-new-tokens", 1).value_or(server.mostTokens);
    server.allowsOutsideMedia = arguments.has("--outside-root");
    const Maker maker = server.maker();
    const Job job = stoppedBySignals(arguments.job());
    const auto corpus = openCorpusToScore(arguments, job);
    noteExcludedRows(*corpus);
    Judging judging(*corpus, judgeOrderOf(arguments, corpus, job), maker, job);
    try {
        judgeWithServer(judging, server, job);
    } catch (const OutsideMedia& error) {
        fail("{}; --outside-root allows that", error.what());
    } catch (const Cancelled&) {
        fail("stopped; the same command goes on from here. {}", describe(judging.tally(), 0));
    }
    printTally(arguments, judging.column(), judging.tally(), judging.skipped());
    return 0;
}

int importFile(const Arguments& arguments) {
    const Job job = arguments.job();
    const auto corpus = openCorpusToScore(arguments, job);
    const ScoreImportReport report = importScores(
        *corpus,
        {arguments.text("FILE"), arguments.text("--field"), arguments.text("--key"), arguments.text("--dataset")},
        {.folder = scoreFolderToWrite(arguments, *corpus),
         .column = arguments.text(kColumnOption.name),
         .others = otherScoresOf(arguments)},
        job);
    Json result{{"column", report.column}, {"entries", report.entries}, {"scored", report.scored}};
    for (const auto& [name, left] :
         {std::pair("unmatched", &report.unmatched), std::pair("ambiguous", &report.ambiguous),
          std::pair("unreadable", &report.unreadable)}) {
        result[name] = left->count;
        result["examples"][name] = left->examples;
    }
    printLine(arguments, result, report.text(), LineBreaks::Keep);
    return 0;
}

int listColumns(const Arguments& arguments) {
    const std::filesystem::path folder = scoreFolderOf(arguments.project().source);
    if (arguments.has("--remove")) removeColumn(folder, arguments.text("--remove"));
    const auto corpus = openCorpusToScore(arguments, arguments.job());
    if (const std::string name = arguments.text("--unreadable"); arguments.has("--unreadable")) {
        requireColumn(folder, name);
        for (const auto& [row, cause, reply] : unreadableReplies(StoredColumn(*corpus, folder / name)))
            printLine(arguments, {{"row", row}, {"cause", cause}, {"reply", reply}},
                      fmt::format("row {}: {}: \"{}\"", row, cause, reply));
        return 0;
    }
    const std::vector<ColumnSummary> columns = summariseColumns(*corpus, folder);
    for (const ColumnSummary& column : columns)
        printLine(arguments,
                  {{"column", column.name},
                   {"scored", column.scored},
                   {"unreadable", column.unreadable},
                   {"mean", column.scored > 0 ? Json(column.mean) : Json()},
                   {"makers", column.makers}},
                  fmt::format("{}: {} of {} rows, {}{} answered without a score ({})", column.name, column.scored,
                              corpus->rowCount(), column.scored > 0 ? fmt::format("mean {:.3g}, ", column.mean) : "",
                              column.unreadable, column.madeBy()));
    if (columns.empty() && !arguments.json()) fmt::print("No scores.\n");
    return 0;
}

int writePrompts(const Arguments& arguments) {
    const JudgePrompts prompts(scoreFolderToWrite(arguments.project().source));
    for (const std::string& criterion : prompts.criteria())
        for (const std::string& domain : prompts.domains(criterion)) {
            const std::string file = prompts.fileOf(criterion, domain);
            if (!std::filesystem::exists(file)) prompts.write(criterion, domain, prompts.read(criterion, domain));
            printLine(arguments, {{"criterion", criterion}, {"domain", domain}, {"file", file}}, file);
        }
    return 0;
}

} // namespace

std::vector<Command> curateScoreCommands() {
    Command judge = judgeCommandOutline();
    judge.run = askServer;
    judge.needsEngine = [](const Arguments& arguments) { return !arguments.has("--address"); };
    return {
        lossCommandOutline(),
        judge,
        {.name = "curate import-scores",
         .summary = "Store the scores of a CSV, JSON Lines or Parquet file as a column",
         .groups = {.data = true},
         .arguments = {{"FILE", Required, "", "A score for each entry, with its row's number or key"},
                       {"--field", Optional, "NAME", "The field that holds the scores"},
                       {"--key", Optional, "FIELD[=ROW_FIELD]", "Find the rows by this field instead of by \"row\""},
                       {"--dataset", Optional, "NAME", "Look in this dataset only, and count \"row\" within it"},
                       kColumnOption,
                       kOthersOption,
                       kStoreOption},
         .run = importFile},
        {.name = "curate scores",
         .summary = "List the columns of scores, and what made them",
         .groups = {.data = true},
         .arguments = {{"--unreadable", Optional, "COLUMN", "List its rows that were answered without a score"},
                       {"--remove", Optional, "COLUMN", "Delete it"}},
         .run = listColumns},
        {.name = "curate prompts",
         .summary = "Give the project its own copies of the judge's prompts, and print their paths",
         .groups = {.data = true},
         .run = writePrompts},
    };
}

} // namespace tilewright
