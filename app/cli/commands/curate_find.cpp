#include "app/cli/commands/curate_find.h"

#include "app/cli/open_corpus.h"
#include "app/cli/stop_signals.h"
#include "app/cli/terminal.h"
#include "engine/base/json.h"
#include "engine/curate/duplicate_groups.h"
#include "engine/curate/filter.h"
#include "engine/curate/row_order.h"
#include "engine/curate/search_memory.h"
#include "engine/project/setting_list.h"
#include "engine/project/stand_in_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <ranges>

namespace tilewright {
namespace {

constexpr ArgumentSpec kWhere{"--where", ArgumentKind::Optional, "FILTER",
                              "Only the rows that this takes, such as 'tokens>2000 rule:repetition'"};
constexpr ArgumentSpec kLimit{"--limit", ArgumentKind::Optional, "N",
                              "Print at most so many; by default 20, and all with --json"};

/// DATA, surveyed for --where and for whatever else is asked, and the rows that --where takes.
struct Found {
    RuleFlags flags;
    std::vector<std::int64_t> rows;
};

Found findRows(const Arguments& arguments, const std::function<SurveyDepth(const FigureTable&)>& depthNeeded) {
    const Job job = stoppedBySignals(arguments.job()); // pictures that were looked at stay in the cache
    FigureTable table = openTable(openWithAnyModel(arguments.project(), MediaCheck::Headers, job));
    const Filter filter(arguments.text("--where"), table);
    table = table.deepened(std::max(filter.depth(), depthNeeded(table)), job);
    noteUncomparedRows(table);
    Found found{.flags = {table, rulesOffered(table), table.corpus()->settings()}};
    SearchMemory memory;
    found.rows = filter.rowsOf(found.flags, memory, job);
    for (const int signal : {SIGPIPE, SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
    return found;
}

std::size_t limitOf(const Arguments& arguments, std::size_t count) {
    return std::min<std::size_t>(count, arguments.integer("--limit", 0).value_or(arguments.json() ? count : 20));
}

void noteShown(std::size_t shown, std::size_t count, std::string_view noun) {
    printNote(counted(static_cast<std::int64_t>(count), noun) +
              (shown < count ? fmt::format("; --limit shows more than these {}", shown) : ""));
}

Json valueOf(const Figure& figure, std::int64_t row) {
    const double value = figure.of(row);
    if (!std::isfinite(value)) return nullptr;
    return figure.isWhole ? Json(static_cast<std::int64_t>(value))
                          : Json::parse(fmt::to_string(static_cast<float>(value)));
}

/// With every figure that has been measured.
Json describeRow(const RuleFlags& flags, std::int64_t row) {
    const FigureTable& table = flags.table();
    const RowSummary& summary = table.summary(row);
    Json object = Json::object();
    for (const Figure& figure : table.figures())
        if (figure.of && !figure.isScore) object[figure.name] = valueOf(figure, row);
    object["dataset"] = table.corpus()->project().datasets[summary.dataset].name;
    object["line"] = summary.line;
    object["fate"] = nameOf(summary.fate);
    object["verdict"] = std::array{"none", "kept", "dropped"}[static_cast<std::size_t>(table.verdict(row))];
    object["tags"] = table.corpus()->marks(row).tags;
    object["scores"] = Json::object();
    for (const Figure& figure : table.figures())
        if (figure.isScore) object["scores"][figure.name] = valueOf(figure, row);
    object["rules"] = Json::object();
    for (const RuleSpec& spec : allRules())
        if (flags.of(row)[spec.bit()]) object["rules"][std::string(spec.name)] = flags.why(row, spec.rule);
    return object;
}

void printRow(const RuleFlags& flags, std::int64_t row, std::string_view more) {
    const Corpus& corpus = *flags.table().corpus();
    const RowSummary& summary = flags.table().summary(row);
    const Verdict verdict = flags.table().verdict(row);
    fmt::print("row {} ({}, line {}){}{}\n", row, printable(corpus.project().datasets[summary.dataset].name),
               summary.line, printable(more),
               verdict == Verdict::None   ? ""
               : verdict == Verdict::Kept ? ", kept"
                                          : ", dropped");
    const RowPreview preview = corpus.preview(row);
    if (preview.conversation.turns.empty()) fmt::print("    {}\n", printable(excerpt(preview.text, 100)));
    for (const auto& [role, mark] : {std::pair{Role::User, 'Q'}, {Role::Assistant, 'A'}})
        if (const std::string text = textOf(preview.conversation, role); !text.empty())
            fmt::print("    {}: {}\n", mark, printable(excerpt(text, 100)));
    for (const RuleSpec& spec : allRules())
        if (flags.of(row)[spec.bit()]) fmt::print("    {}: {}\n", spec.name, printable(flags.why(row, spec.rule)));
}

void printHistogram(const Histogram& histogram, bool asJson) {
    if (asJson) {
        fmt::print(
            "{}", jsonLine({{"edges", histogram.edges}, {"counts", histogram.counts}, {"missing", histogram.missing}}));
        return;
    }
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
        const std::int64_t most = std::ranges::max(histogram.counts);
        fmt::print("{:>10} to {:<10}{:>9}  {}\n", histogram.edges[bin], histogram.edges[bin + 1], histogram.counts[bin],
                   std::string(((histogram.counts[bin] * 40) + most - 1) / most, '#'));
    }
    if (histogram.missing > 0) fmt::print("{:>10}{:>23}\n", "none", histogram.missing);
}

int find(const Arguments& arguments) {
    const bool draws = arguments.has("--histogram");
    const std::string name = draws                     ? arguments.text("--histogram")
                             : arguments.has("--sort") ? arguments.text("--sort")
                                                       : "row";
    Found found = findRows(arguments, [&name](const FigureTable& table) { return table.figure(name).depth; });
    const Figure& figure = found.flags.table().figure(name);
    if (draws) {
        printHistogram(histogramOf(found.rows, figure, 20), arguments.json());
        return 0;
    }
    sortRows(found.rows, figure, arguments.has("--descending") ? Direction::Descending : Direction::Ascending);
    const std::size_t shown = limitOf(arguments, found.rows.size());
    for (const std::int64_t row : std::span(found.rows).first(shown)) {
        if (arguments.json())
            fmt::print("{}", jsonLine(describeRow(found.flags, row)));
        else
            printRow(found.flags, row, name == "row" ? "" : fmt::format(", {} {}", name, valueOf(figure, row).dump()));
    }
    noteShown(shown, found.rows.size(), "row");
    return 0;
}

int countRules(const Arguments& arguments) {
    const RuleSet asked = arguments.has("--rule") ? rulesNamed(arguments.text("--rule")) : RuleSet().set();
    const Found found = findRows(arguments, [&](const FigureTable& table) {
        if (arguments.has("--rule")) requireEvaluationSet(asked, *table.corpus());
        return depthOf(asked);
    });
    const RuleSet rules = asked & found.flags.rules();
    const auto countOf = [&](RuleSet some) {
        return std::ranges::count_if(found.rows, [&](std::int64_t row) { return (found.flags.of(row) & some).any(); });
    };
    Json report{{"rows", found.rows.size()}, {"flagged", countOf(rules)}, {"rules", Json::object()}};
    for (const RuleSpec& spec : allRules()) {
        if (!rules[spec.bit()]) continue;
        const std::int64_t count = report["rules"][std::string(spec.name)] = countOf(RuleSet().set(spec.bit()));
        std::string thresholds;
        for (const std::string_view key : spec.thresholds)
            thresholds += fmt::format(" [{}={}]", key, toText(found.flags.thresholds().value(key)));
        if (!arguments.json()) fmt::print("{:>9}  {:<20}{}{}\n", count, spec.name, spec.help, thresholds);
    }
    if (arguments.json())
        fmt::print("{}", jsonLine(report));
    else
        fmt::print("{:>9}  of {} are flagged\n", countOf(rules), counted(std::ssize(found.rows), "row"));
    return 0;
}

int listGroups(const Arguments& arguments) {
    const RuleSpec& spec = arguments.has("--rule") ? ruleNamed(arguments.text("--rule")) : specOf(Rule::NearDuplicate);
    if (!spec.hasGroups()) fail<UsageError>("only duplicate, near-duplicate and conflict have groups");
    const Found found = findRows(arguments, [&spec](const FigureTable&) { return spec.depth; });
    const DuplicateGroups groups = groupsOf(found.flags, spec.rule, found.rows);
    const std::size_t shown = limitOf(arguments, groups.count());
    for (std::size_t group = 0; group < shown; ++group) {
        const std::span<const std::int64_t> rows = groups[group];
        if (!arguments.json()) fmt::print("{}{}\n", group > 0 ? "\n" : "", counted(std::ssize(rows), "row"));
        Json members = Json::array();
        for (const std::int64_t row : rows | std::views::take(arguments.json() ? rows.size() : 5)) {
            const std::string differs = row == rows[0] ? "" : differenceOf(found.flags.table(), row, rows[0]);
            if (arguments.json())
                members.emplace_back(describeRow(found.flags, row))["differs"] =
                    differs.empty() ? Json() : Json(differs);
            else
                printRow(found.flags, row, differs.empty() ? "" : ", differs in " + differs);
        }
        if (arguments.json()) fmt::print("{}", jsonLine({{"rows", members}}));
    }
    noteShown(shown, groups.count(), "group");
    return 0;
}

} // namespace

std::shared_ptr<const Corpus> openWithAnyModel(const Project& project, MediaCheck check, const Job& job) {
    if (project.settings[setting::kModel].empty())
        printNote("No model is named, so tokens are counted as bytes and no row is too long.");
    return openCorpus(withAnyModel(project), check, job);
}

Command curateFindCommand() {
    return {.name = "curate find",
            .summary = "List the rows that a filter takes, sorted by any figure",
            .groups = {.data = true},
            .arguments = {kWhere,
                          {"--sort", ArgumentKind::Optional, "FIGURE", "Such as tokens, repetition or a score"},
                          {"--descending", ArgumentKind::Flag, "", "The highest first"},
                          {"--histogram", ArgumentKind::Optional, "FIGURE", "Print this figure's histogram instead"},
                          kLimit},
            .run = find};
}

Command curateRulesCommand() {
    return {.name = "curate rules",
            .summary = "Count the rows that each rule flags",
            .groups = {.data = true},
            .arguments = {kWhere, {"--rule", ArgumentKind::Optional, "RULE,...", "Only these"}},
            .run = countRules};
}

Command curateGroupsCommand() {
    return {
        .name = "curate groups",
        .summary = "Show duplicates or conflicts in their groups",
        .groups = {.data = true},
        .arguments = {{"--rule", ArgumentKind::Optional, "RULE", "duplicate, conflict or, by default, near-duplicate"},
                      kWhere,
                      kLimit},
        .run = listGroups};
}

} // namespace tilewright
