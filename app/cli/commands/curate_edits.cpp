#include "app/cli/commands/curate_edits.h"

#include "app/cli/open_corpus.h"
#include "app/cli/orphan_report.h"
#include "app/cli/print_line.h"
#include "app/cli/row_choice.h"
#include "app/cli/terminal.h"
#include "engine/base/json.h"
#include "engine/data/edits/operations.h"
#include "engine/data/edits/remedies.h"
#include "engine/project/edit_journal.h"
#include "engine/project/journal_place.h"
#include "engine/project/stand_in_model.h"

#include <algorithm>

namespace tilewright {
namespace {

using enum ArgumentKind;
using Rows = std::vector<std::int64_t>;

constexpr std::size_t kShownExamples = 10;
constexpr std::int64_t kShownOrphans = 100;

/// Only a filter can ask for token counts, or for the pictures as they are now.
std::shared_ptr<const Corpus> openToEdit(const Arguments& arguments) {
    const bool filters = arguments.has("--where");
    return Corpus::open(filters ? arguments.project() : withAnyModel(arguments.project()),
                        filters ? MediaCheck::Headers : MediaCheck::Cached, arguments.job());
}

/// Returns how many rows it changed.
std::size_t record(const Arguments& arguments, const Corpus& corpus, const Rows& rows, Change change) {
    const Project& project = corpus.project();
    Operation operation = operationOn(corpus, rows, std::move(change), arguments.job());
    const std::size_t changed = operation.rows.size();
    Json result{{"edit", describe(operation.change)}, {"chosen", rows.size()}, {"rows", changed}};
    std::string text = "That changes no row.";
    if (changed > 0) {
        const std::filesystem::path journal = journalToWrite(project.source);
        result["journal"] = journal.string();
        text = fmt::format("Saved in {}: {}", journal.string(), describe(operation));
        std::ignore = addToJournal(journal, project.edits, std::move(operation));
    }
    printLine(arguments, result, text);
    return changed;
}

void requireRowChoice(const Arguments& arguments) {
    if (!hasRowChoice(arguments)) fail<UsageError>("choose the rows with --rows, --where or --all");
}

int mark(const Arguments& arguments, Change change) {
    requireRowChoice(arguments);
    const auto corpus = openToEdit(arguments);
    record(arguments, *corpus, chosenRows(arguments, corpus, arguments.job()), std::move(change));
    return 0;
}

template <Verdict kVerdict>
int review(const Arguments& arguments) {
    const bool hasFilterAsReason = kVerdict == Verdict::Dropped && !arguments.has("--reason");
    return mark(arguments, change::Review{kVerdict, arguments.text(hasFilterAsReason ? "--where" : "--reason")});
}

int tag(const Arguments& arguments) {
    return mark(arguments, change::Tag{arguments.text("--tag"), !arguments.has("--remove")});
}

int turn(const Arguments& arguments) {
    if (!arguments.has("--text") && !arguments.has("--on") && !arguments.has("--off"))
        fail<UsageError>("say what to change: --text, --on or --off");
    if (arguments.has("--on") && arguments.has("--off")) fail<UsageError>("--on and --off exclude each other");
    const std::int64_t row = arguments.integer("--row", 0).value_or(0);
    const std::int64_t number = std::min<std::int64_t>(arguments.integer("--turn", 1).value_or(1), INT32_MAX);
    const auto corpus = openToEdit(arguments);
    const Conversation conversation = corpus->preview(row).conversation;
    change::OfTurn change = changeOfTurn(conversation, static_cast<int>(number - 1), arguments.has("--rejected"));
    if (arguments.has("--text")) change.text = arguments.text("--text");
    if (arguments.has("--on") || arguments.has("--off")) {
        if ((change.isRejected ? conversation.rejected : conversation.turns)[change.turn].role != Role::Assistant)
            fail("turn {} of row {} is no answer, and only answers are switched", number, row);
        change.isSupervised = arguments.has("--on");
    }
    record(arguments, *corpus, {row}, change);
    return 0;
}

void printPreview(const Arguments& arguments, const ReplacePreview& preview) {
    Json examples = Json::array();
    for (const auto& [row, before, after] : preview.examples) {
        examples.push_back({{"row", row}, {"before", before}, {"after", after}});
        if (!arguments.json() && examples.size() <= kShownExamples)
            fmt::print("row {}\n  - {}\n  + {}\n", row, printable(before), printable(after));
    }
    printLine(arguments, {{"rows", preview.rows.size()}, {"matches", preview.matches}, {"examples", examples}},
              fmt::format("Matches: {} in {}. Nothing was changed.", preview.matches,
                          counted(std::ssize(preview.rows), "row")));
}

int replace(const Arguments& arguments) {
    change::Replace change{arguments.text("--find"), arguments.text("--with"), arguments.has("--regex"),
                           arguments.has("--ignore-case")};
    if (const std::string turns = arguments.text("--in"); turns == "questions" || turns == "answers")
        change.turns = turns == "questions" ? change::Turns::Questions : change::Turns::Answers;
    else if (arguments.has("--in") && turns != "all")
        fail<UsageError>("--in takes all, questions or answers, not '{}'", turns);
    if (!arguments.has("--dry-run")) return mark(arguments, change);
    requireRowChoice(arguments);
    const auto corpus = openToEdit(arguments);
    const Job job = arguments.job();
    printPreview(arguments, previewReplace(*corpus, chosenRows(arguments, corpus, job), change, job));
    return 0;
}

ProblemCode codeNamed(std::string_view name) {
    for (int code = 0; code < kProblemCodeCount; ++code)
        if (nameOf(static_cast<ProblemCode>(code)) == name) return static_cast<ProblemCode>(code);
    fail<UsageError>("'{}' is no finding's code; `tilewright check` shows those of the data", name);
}

int remedy(const Arguments& arguments) {
    const std::string name = arguments.text("--code");
    const bool drops = arguments.has("--drop");
    const ProblemCode code = codeNamed(name);
    if (!drops && automaticRemedyOf(code).empty())
        fail<UsageError>("{} has no automatic remedy, but --drop drops its rows. {}", name, remedyOf(code));
    const auto corpus = openCorpus(arguments, drops ? MediaCheck::Pixels : MediaCheck::Headers);
    Rows rows;
    std::ranges::set_intersection(rowsWith(*corpus, code), chosenRows(arguments, corpus, arguments.job()),
                                  std::back_inserter(rows));
    const Change change = drops ? Change(change::Review{Verdict::Dropped, name}) : change::Remedy{name};
    if (const std::size_t changed = record(arguments, *corpus, rows, change); changed < rows.size())
        printNote(fmt::format("Rows left alone, since the remedy would have to guess: {}", rows.size() - changed));
    return 0;
}

int dismiss(const Arguments& arguments) {
    record(arguments, *openToEdit(arguments), {}, change::Dismiss());
    return 0;
}

template <bool kUndoes>
int step(const Arguments& arguments) {
    const Project project = arguments.project();
    const Edits none;
    const Edits& edits = project.edits ? *project.edits : none;
    const Operation* operation = kUndoes ? edits.nextToUndo() : edits.nextToRedo();
    if (operation == nullptr) fail("{}: there is no edit to {}", project.source.string(), kUndoes ? "undo" : "redo");
    std::ignore = setUndone(journalToWrite(project.source), project.edits, operation->id, kUndoes);
    printLine(arguments, {{"edit", describe(operation->change)}, {"rows", operation->rows.size()}},
              fmt::format("{}: {}", kUndoes ? "Undone" : "Redone", describe(*operation)));
    return 0;
}

int list(const Arguments& arguments) {
    const SharedEdits edits = arguments.project().edits;
    Json result{{"journal", nullptr}, {"operations", Json::array()}, {"orphans", Json::array()}};
    if (!edits) {
        printLine(arguments, result, "There are no edits.");
        return 0;
    }
    const auto corpus = openToEdit(arguments);
    for (const auto& [operation, isUndone] : edits->entries) {
        result["operations"].push_back(
            {{"edit", describe(operation->change)}, {"rows", operation->rows.size()}, {"undone", isUndone}});
        if (!arguments.json()) fmt::print("{}{}\n", isUndone ? "undone: " : "", printable(describe(*operation)));
    }
    result["journal"] = edits->journal.string();
    if (arguments.json())
        result["orphans"] = orphansAsJson(*corpus);
    else
        printOrphans(*corpus, kShownOrphans);
    printLine(arguments, result, "The journal is " + edits->journal.string());
    return 0;
}

} // namespace

std::vector<Command> curateEditCommands() {
    const OptionGroups data{.data = true};
    return {
        {"curate keep", "Mark rows as reviewed and good", data, withRowChoice({}), review<Verdict::Kept>},
        {"curate drop", "Leave rows out of training and exports", data,
         withRowChoice({{"--reason", Optional, "TEXT", "Why; by default the filter"}}), review<Verdict::Dropped>},
        {"curate unmark", "Take back the verdict on rows", data, withRowChoice({}), review<Verdict::None>},
        {"curate tag", "Tag rows", data,
         withRowChoice({{"--tag", Required, "NAME", "The tag"}, {"--remove", Flag, "", "Take the tag away"}}), tag},
        {"curate turn",
         "Rewrite a turn, or switch its supervision",
         data,
         {{"--row", Required, "N", "The row, counted from 0 across datasets"},
          {"--turn", Required, "N", "The turn, counted from 1 as findings do"},
          {"--rejected", Flag, "", "Count in a pair's rejected side"},
          {"--text", Optional, "TEXT", "Its new text"},
          {"--on", Flag, "", "Train on this answer"},
          {"--off", Flag, "", "Do not train on this answer"}},
         turn},
        {"curate replace", "Replace text in rows", data,
         withRowChoice({{"--find", Required, "TEXT", "What to replace"},
                        {"--with", Required, "TEXT", "What takes its place; with --regex, $1 is the first group"},
                        {"--regex", Flag, "", "--find is a regular expression in Perl's syntax"},
                        {"--ignore-case", Flag, "", "Upper and lower case match each other"},
                        {"--in", Optional, "all|questions|answers", "The turns to replace in"},
                        {"--dry-run", Flag, "", "Count the matches and show the first"}}),
         replace},
        {"curate remedy", "Mend or drop all rows that have a finding", data,
         withRowChoice({{"--code", Required, "CODE", "The finding, such as control-string"},
                        {"--drop", Flag, "", "Drop the rows instead"}}),
         remedy},
        {"curate dismiss", "Stop reporting the edits that are orphaned now", data, {}, dismiss},
        {"curate undo", "Undo the last edit", data, {}, step<true>},
        {"curate redo", "Redo the edit that was last undone", data, {}, step<false>},
        {"curate edits", "List the edits, and those that are orphaned", data, {}, list},
    };
}

} // namespace tilewright
