#include "app/cli/commands/commands.h"

#include "app/cli/commands/copying.h"
#include "app/cli/stop_signals.h"
#include "app/cli/terminal.h"
#include "engine/base/json.h"
#include "engine/data/problem.h"
#include "engine/export/bundle/bundle.h"

namespace tilewright {
namespace {

void print(const BundleReport& report, const Arguments& arguments) {
    for (const std::string& note : report.notes) printNote(note);
    if (arguments.json()) {
        fmt::print("{}", jsonLine({{"project", report.project.string()},
                                   {"rows", report.rows},
                                   {"files", report.files},
                                   {"bytes", report.bytes}}));
    } else {
        fmt::print("Wrote {}: {}, with {} of {:.1f} MB. Copy the whole folder to the other machine.\n",
                   printable(report.project.string()), counted(report.rows, "row"), counted(report.files, "file"),
                   static_cast<double>(report.bytes) / 1e6);
    }
}

int bundle(const Arguments& arguments) {
    const BundleOptions options{.folder = arguments.text("--out"),
                                .copiesWeights = !arguments.has("--no-weights"),
                                .copiesOutside = arguments.has("--copy-outside")};
    if (options.folder.empty()) fail<UsageError>("--out needs a folder");
    writeOrExplain(
        [&] { print(writeBundle(arguments.project(), options, stoppedBySignals(arguments.job())), arguments); });
    return 0;
}

} // namespace

Command bundleCommand() {
    using enum ArgumentKind;
    return {
        .name = "bundle",
        .summary = "Copy a project with its edits, media and model, for another machine",
        .groups = {.data = true},
        .arguments = {{"--out", Required, "DIR", "An absent or empty folder"},
                      {"--no-weights", Flag, "", "Of a model folder, copy only the config and the tokenizer"},
                      {"--copy-outside", Flag, "", "Also copy files that lie outside their dataset's media folder"}},
        .run = bundle};
}

} // namespace tilewright
