#include "engine/demo/demo.h"

#include "app/cli/stop_signals.h"
#include "app/engine/commands.h"
#include "app/engine/common.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"

namespace tilewright {
namespace {

int demo(const Arguments& arguments) {
    const std::filesystem::path folder = arguments.text("DIR");
    const Job job = stoppedBySignals(arguments.job()); // first, so that no signal can leave the staged folder behind
    StagedFolder staged(folder);
    writeDemo(staged.path(), job);
    staged.commit();
    const std::string project = folder / "project.json";
    const std::string heldOut = folder / "heldout.jsonl";
    printResult(
        arguments, {{"project", project}, {"heldout", heldOut}},
        fmt::format("Wrote the demo. Next:\n  tilewright train {0} --out {1}\n  tilewright eval {2} --model {1}",
                    project, (folder / "run").string(), heldOut));
    return 0;
}

} // namespace

Command demoCommand() {
    return {.name = engine_command::kDemo.name,
            .summary = engine_command::kDemo.summary,
            .arguments = {{"DIR", ArgumentKind::Required, "DIR", "An absent or empty folder"}},
            .run = demo};
}

} // namespace tilewright
