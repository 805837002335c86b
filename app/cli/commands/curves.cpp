#include "app/cli/commands/commands.h"

#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/curves/curves_csv.h"
#include "engine/curves/run_differences.h"

namespace tilewright {
namespace fs = std::filesystem;
namespace {

void printDifferences(const RunHistories& runs, bool asJson) {
    std::vector<RunFolder> folders;
    for (const auto& run : runs) folders.push_back(run->folder);
    const std::vector<RunDifference> differences = differencesOf(folders);
    if (differences.empty() && !asJson) fmt::print("The runs' settings and changes do not differ.\n");
    for (const RunDifference& row : differences) {
        if (asJson) {
            fmt::print("{}", jsonLine({{"place", row.place}, {"subject", row.subject}, {"values", row.values}}));
            continue;
        }
        fmt::print("{}{}{}\n", printable(row.place), row.place.empty() ? "" : ": ", row.subject);
        for (std::size_t run = 0; run < runs.size(); ++run)
            fmt::print("  {}: {}\n", printable(runName(runs, run)),
                       row.values[run].empty() ? "-" : printable(row.values[run]));
    }
}

int curves(const Arguments& arguments) {
    const bool compares = arguments.has("--differences");
    if (compares == arguments.has("--out")) fail<UsageError>("give either --out FILE or --differences");
    if (arguments.all("RUN").size() < (compares ? 2U : 1U))
        fail<UsageError>("{}", compares ? "--differences needs at least two runs" : "name at least one run");
    const fs::path out = arguments.text("--out");
    const std::string start = curvesCsvStart();
    if (!compares && fs::exists(out) && !start.starts_with(File::openToRead(out).read(0, start.size())))
        fail("{}: exists and holds something other than curves", out.string());

    RunHistories runs;
    for (const std::string& path : arguments.all("RUN")) {
        const auto run = std::make_shared<RunHistory>(RunFolder{path});
        if (!run->folder.exists()) fail("{}: not a run folder", path);
        if (!compares) run->read();
        runs.push_back(run);
    }
    if (compares) {
        printDifferences(runs, arguments.json());
        return 0;
    }
    writeCurvesCsv(out, runs, arguments.job());
    if (arguments.json()) fmt::print("{}", jsonLine({{"out", out.string()}}));
    return 0;
}

} // namespace

Command curvesCommand() {
    return {.name = "curves",
            .summary = "Write the curves of runs as CSV, or say how the runs differ",
            .arguments = {{"RUN", ArgumentKind::Repeated, "", "Run folders"},
                          {"--out", ArgumentKind::Optional, "FILE", "The CSV file, with a record for each step"},
                          {"--differences", ArgumentKind::Flag, "", "List the settings and changes that differ"}},
            .run = curves};
}

} // namespace tilewright
