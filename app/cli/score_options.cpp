#include "app/cli/score_options.h"

#include "app/cli/open_corpus.h"
#include "app/cli/row_choice.h"
#include "engine/base/json.h"
#include "engine/project/stand_in_model.h"
#include "engine/scores/score_column.h"

#include <fmt/format.h>

#include <sstream>

namespace tilewright {
namespace {

using enum ArgumentKind;

/// The place of the option's value among `choices`, which are in the order of the enumeration.
template <class Enumeration>
Enumeration choiceOf(const Arguments& arguments, std::string_view option, std::span<const std::string_view> choices,
                     Enumeration usual) {
    if (!arguments.has(option)) return usual;
    const auto found = std::ranges::find(choices, arguments.text(option));
    if (found == choices.end()) fail<UsageError>("{} must be one of {}", option, fmt::join(choices, ", "));
    return static_cast<Enumeration>(found - choices.begin());
}

std::vector<ArgumentSpec> withOrder(std::vector<ArgumentSpec> arguments) {
    arguments.insert(arguments.end(),
                     {kColumnOption,
                      kOthersOption,
                      {"--limit", Optional, "N", "Score at most so many rows now"},
                      {"--retry", Flag, "", "Also take the rows that were answered without a score"},
                      {"--row-list", Optional, "FILE", "Only the rows whose numbers this file lists, one a line"},
                      kStoreOption});
    return withRowChoice(std::move(arguments));
}

std::vector<bool> rowsListedIn(const std::string& file, std::int64_t rowCount) {
    std::vector<bool> isListed(rowCount);
    std::istringstream numbers(readFile(file));
    for (std::int64_t row = 0; !(numbers >> std::ws).eof(); isListed[row] = true)
        if (!(numbers >> row) || row < 0 || row >= rowCount)
            fail("{}: it must hold nothing but numbers of rows, from 0 to {}", file, rowCount - 1);
    return isListed;
}

} // namespace

Command lossCommandOutline() {
    return {.name = "curate loss",
            .summary = "Store the model's loss on each row as a column",
            .groups = {.data = true, .device = true},
            .arguments = withOrder({})};
}

Command judgeCommandOutline() {
    return {
        .name = "curate judge",
        .summary = "Store a judge model's score of each row as a column",
        .groups = {.data = true, .device = true},
        .arguments = withOrder({
            {"--judge", Required, "MODEL", "A folder or Hugging Face name; with --address, the server's name for it"},
            {"--for", Optional, "CRITERION", "quality (the default), repetition, or one with a prompt of your own"},
            {"--pictures", Optional, "skip|omit|send",
             "Skip rows with media, judge their text alone, or send the pictures too; by default omit for "
             "repetition, else skip"},
            {"--max-new-tokens", Optional, "N", "The longest reply; by default 1024"},
            {"--at-once", Optional, "N", "Requests or replies side by side; by default 8 for a server"},
            {"--judge-template", Optional, "NAME|FILE", "The chat template of a local judge whose own is unknown"},
            {"--address", Optional, "URL", "An OpenAI-compatible server, such as http://localhost:8000/v1"},
            {"--key-variable", Optional, "NAME", "The environment variable that holds the key for this address"},
            {"--plain-http", Flag, "", "Let the key go unencrypted to another machine"},
            {"--outside-root", Flag, "", "Also send pictures that lie outside their dataset's root"},
            {"--attempts", Optional, "N", "For one request to a busy or failing server; by default 8"},
        })};
}

std::filesystem::path scoreFolderToWrite(const Arguments& arguments, const Corpus& corpus) {
    const std::filesystem::path given = arguments.text(kStoreOption.name);
    return given.empty() ? scoreFolderToWrite(corpus.project().source) : given;
}

OtherScores otherScoresOf(const Arguments& arguments) {
    return choiceOf(arguments, kOthersOption.name, kOtherScoresNames, OtherScores::Refuse);
}

ScoreOrder scoreOrderOf(const Arguments& arguments, const std::shared_ptr<const Corpus>& corpus,
                        const std::string& usualColumn, const Job& job) {
    ScoreOrder order{.column = arguments.has(kColumnOption.name) ? arguments.text(kColumnOption.name) : usualColumn,
                     .rows = chosenRows(arguments, corpus, job),
                     .others = otherScoresOf(arguments),
                     .retries = arguments.has("--retry"),
                     .limit = arguments.integer("--limit", 1).value_or(0)};
    const std::vector<bool> isListed = arguments.has("--row-list")
                                           ? rowsListedIn(arguments.text("--row-list"), corpus->rowCount())
                                           : std::vector(corpus->rowCount(), true);
    std::erase_if(order.rows,
                  [&](std::int64_t row) { return !isListed[row] || corpus->summary(row).fate == RowFate::Excluded; });
    if (order.rows.empty()) fail("{}: no usable row to score", corpus->project().source.string());
    order.folder = scoreFolderToWrite(arguments, *corpus);
    return order;
}

JudgeOrder judgeOrderOf(const Arguments& arguments, const std::shared_ptr<const Corpus>& corpus, const Job& job) {
    const std::string criterion = arguments.has("--for") ? arguments.text("--for") : std::string(kQuality);
    const JudgedMedia media = choiceOf(arguments, "--pictures", kJudgedMediaNames, usualMediaOf(criterion));
    return {scoreOrderOf(arguments, corpus, usualColumnOf(criterion), job), criterion, media};
}

std::shared_ptr<const Corpus> openCorpusToScore(const Arguments& arguments, const Job& job) {
    return openCorpus(withAnyModel(arguments.project()), MediaCheck::Headers, job);
}

void printTally(const Arguments& arguments, const std::string& column, const ScoreTally& tally, std::int64_t skipped) {
    if (arguments.json())
        return fmt::print("{}", jsonLine({{"column", column},
                                          {"scored", tally.scored},
                                          {"unreadable", tally.unreadable},
                                          {"earlier", tally.earlier},
                                          {"skipped", skipped}}));
    fmt::print("{}: {}\n", column, describe(tally, skipped));
    if (tally.unreadable > 0)
        fmt::print("`tilewright curate scores DATA --unreadable {}` shows why, and --retry asks again.\n", column);
    if (skipped > 0) fmt::print("--pictures send judges such rows with their pictures.\n");
}

} // namespace tilewright
