// Opens the run that its argument names, and prints a JSON line for each line of its input:
// `refresh`, or `step STAGE STEP`, which gives all that the window shows of that step.

#include "engine/base/json.h"
#include "engine/data/hash.h"
#include "engine/remote/run_access.h"

#include <iostream>

namespace tilewright {
namespace {

Json refreshed(RunAccess& run) {
    run.refresh({});
    Json checkpoints = Json::array();
    for (const auto& checkpoint : run.folder().savedCheckpoints())
        checkpoints.push_back(checkpoint.filename().string());
    return {{"folder", run.folder().path.string()},
            {"state", nameOf(readRunStatus(run.folder()).state)},
            {"checkpoints", checkpoints}};
}

std::uint64_t digestOf(const Image& image) {
    return hashOf(bytesOf(image.pixels.data(), image.pixels.size()));
}

Json shown(RunAccess& run, const StepRecord& step, const RowRecord& record) {
    const RowLabels labels = run.describe(step.id, std::span(&record.key.row, 1), {});
    const RowLabel& label = labels.rows.front();
    const RunRow row = run.row(step.id, record.key.row, step.useOf(record), {});
    Json json{{"row", record.key.row},
              {"figures", {record.loss, record.share, record.pack}},
              {"token_losses", record.tokenLosses},
              {"label", {labels.datasets.at(label.dataset).name, label.line, label.key.hash, label.answer}},
              {"text", row.tokenizer.decode(row.sample.tokens.ids)},
              {"tiles", Json::array()}};
    for (const TokenOrigin& origin : row.sample.tokens.origins)
        json["origins"].push_back({origin.turn, origin.image, origin.role, origin.kind, origin.supervised});
    for (const ShownImage& image : row.images) {
        json["pictures"].push_back({image.source.name(), image.source.plan.columns, digestOf(image.picture)});
        for (const Image& tile : image.tiles) json["tiles"].push_back(digestOf(tile));
    }
    return json;
}

Json answer(RunAccess& run, const std::string& request) try {
    if (request == "refresh") return refreshed(run);
    RunPoint id;
    std::cin >> id.stage >> id.step;
    Json rows = Json::array();
    if (const std::optional<StepRecord> step = run.step(id, {}))
        for (const RowRecord& record : step->rows) rows.push_back(shown(run, *step, record));
    return {{"rows", rows}};
} catch (const std::exception& error) {
    return {{"error", error.what()}};
}

} // namespace
} // namespace tilewright

int main(int /*argc*/, char** argv) {
    using namespace tilewright;
    const std::shared_ptr<RunAccess> run = RunAccess::open(parseRunAddress(argv[1]));
    for (std::string request; std::cin >> request;) std::cout << jsonLine(answer(*run, request)) << std::flush;
}
