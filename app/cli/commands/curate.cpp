#include "app/cli/commands/commands.h"

#include "app/cli/commands/copying.h"
#include "app/cli/commands/curate_find.h"
#include "app/cli/stop_signals.h"
#include "app/cli/terminal.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/curate/filter.h"
#include "engine/curate/split.h"
#include "engine/export/dataset_export.h"

#include <fmt/format.h>

namespace tilewright {
namespace {

MediaCopying copyingOf(const Arguments& arguments) {
    if (arguments.has("--copy-outside")) return MediaCopying::Everything;
    return arguments.has("--copy-media") ? MediaCopying::WithinRoots : MediaCopying::None;
}

/// Rows that --where leaves out go first, so that none of them is the one that stays of its duplicates.
void chooseRows(const std::shared_ptr<const Corpus>& corpus, RuleSet rules, const std::vector<std::string>& filters,
                const Job& job, ExportOptions& options) {
    if (rules.none() && filters.empty()) return;
    FigureTable table = openTable(corpus);
    const Filter filter(filters.empty() ? "" : fmt::format("({})", fmt::join(filters, ") (")), table);
    table = table.deepened(std::max(filter.depth(), depthOf(rules)), job);
    noteUncomparedRows(table);
    const std::vector<std::int64_t> usable = corpus->usableRows({0, corpus->rowCount()});
    std::vector<std::int64_t> unmatched;
    if (!filters.empty()) std::ranges::set_difference(usable, filter.rowsOf(table, job), std::back_inserter(unmatched));
    const auto flags = std::make_shared<const RuleFlags>(table, rules, corpus->settings(), unmatched);
    for (const std::int64_t row : usable)
        if (flags->of(row).any() || std::ranges::binary_search(unmatched, row)) options.gone.push_back(row);
    options.whyGone = [flags, unmatched](std::int64_t row) -> Omission {
        if (std::ranges::binary_search(unmatched, row)) return {"where", "the filter does not take it"};
        Omission omission;
        for (const RuleSpec& rule : allRules()) {
            if (!flags->of(row)[rule.bit()]) continue;
            if (omission.code.empty())
                omission = {std::string(rule.name), flags->why(row, rule.rule)};
            else
                omission.reason += fmt::format("; also {}: {}", rule.name, flags->why(row, rule.rule));
        }
        return omission;
    };
}

void print(const ExportReport& report, const Arguments& arguments) {
    for (const std::string& note : report.notes) printNote(note);
    if (arguments.json()) {
        fmt::print("{}", jsonLine({{"rows", report.rows},
                                   {"kept", report.kept},
                                   {"dropped", report.rows - report.kept},
                                   {"held_out", report.heldOut},
                                   {"reasons", report.omissions},
                                   {"caveats", report.caveats},
                                   {"media_files", report.mediaFiles}}));
        return;
    }
    fmt::print("rows     {}\nkept     {}{}\ndropped  {}\n", report.rows, report.kept,
               report.heldOut > 0 ? fmt::format(", of which {} are held out", report.heldOut) : "",
               report.rows - report.kept);
    for (const auto& [code, rows] : report.omissions) fmt::print("  {:>9}  {}\n", rows, code);
    const std::filesystem::path folder = arguments.text("--out");
    fmt::print("Wrote {}; {} gives each dropped row's reason.\n", printable((folder / "meta.json").string()),
               printable((folder / "dropped.csv").string()));
}

int curate(const Arguments& arguments) {
    ExportOptions options{
        .folder = arguments.text("--out"),
        .format = exportFormatNamed(arguments.has("--format") ? arguments.text("--format") : kFormatNames.front()),
        .copying = copyingOf(arguments),
        .splits = arguments.has("--val")};
    RuleSet rules;
    for (const std::string& names : arguments.all("--drop")) rules |= rulesNamed(names);
    if (options.folder.empty()) fail<UsageError>("--out needs a folder");
    if (options.splits && !validationShare(arguments.overrides()))
        fail<UsageError>("--val takes a share, such as 0.05");
    requireUnusedFolder(options.folder);

    const Job job = arguments.job();
    const std::shared_ptr<const Corpus> corpus = openWithAnyModel(arguments.project(), MediaCheck::Pixels, job);
    chooseRows(corpus, rules, arguments.all("--where"), job, options);
    writeOrExplain([&] { print(exportDatasets(*corpus, options, stoppedBySignals(job)), arguments); });
    return 0;
}

} // namespace

Command curateCommand() {
    using enum ArgumentKind;
    static const std::string kDropHelp = [] {
        std::vector<std::string_view> names;
        for (const RuleSpec& rule : allRules()) names.push_back(rule.name);
        return fmt::format("Leave out the rows that these rules flag: {}", fmt::join(names, ", "));
    }();
    return {.name = "curate",
            .summary = "Export the rows with their edits, less those that rules or filters drop",
            .groups = {.data = true},
            .arguments = {{"--out", Required, "DIR", "An absent or empty folder"},
                          {"--drop", Repeated, "RULE,...", kDropHelp},
                          {"--where", Repeated, "FILTER", "Keep only the rows that this filter takes"},
                          {"--format", Optional, "internvl|llamafactory|ms-swift", "By default internvl"},
                          {"--val", Optional, "SHARE", "Write this share of the rows apart, for validation"},
                          {"--copy-media", Flag, "", "Copy the pictures and videos, so that DIR can be moved"},
                          {"--copy-outside", Flag, "", "The same, also for files outside a dataset's media folder"}},
            .run = curate};
}

} // namespace tilewright
