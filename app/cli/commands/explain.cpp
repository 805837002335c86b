#include "app/cli/commands/commands.h"

#include "app/cli/run_report.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/data/problem.h"
#include "engine/data/run_rows.h"
#include "engine/project/run_events.h"
#include "engine/project/spikes.h"
#include "engine/project/step_record.h"

#include <algorithm>

namespace tilewright {
namespace {

int listSpikes(const RunFolder& run, const Arguments& arguments) {
    SpikeDetector detector;
    std::int64_t steps = 0;
    Json spikes = Json::array();
    std::string table = fmt::format("{:<16} {:>10} {:>10} {:>10}\n", "step", "loss", "usual", "gradient");
    MetricsTail(run.metricsFile())
        .visit([] {},
               [&](const StepMetrics& step) {
                   ++steps;
                   if (!detector.add(step)) return;
                   const bool wasSkipped = !std::isfinite(step.gradientNorm);
                   spikes.push_back({{"stage", step.stage},
                                     {"step", step.step},
                                     {"loss", step.loss},
                                     {"usual_loss", detector.usualLoss()},
                                     {"grad_norm", step.gradientNorm},
                                     {"skipped", wasSkipped}});
                   table += fmt::format("{:<16} {:10.4f} {:10.4f} {:10.4f}{}\n",
                                        printable(fmt::format("{}:{}", step.stage, step.step)), step.loss,
                                        detector.usualLoss(), step.gradientNorm, wasSkipped ? "  skipped" : "");
               });
    if (arguments.json())
        fmt::print("{}", jsonLine({{"steps", steps}, {"spikes", spikes}}));
    else if (spikes.empty())
        fmt::print("No spike in {}. --step STAGE:STEP shows the rows of any step.\n", counted(steps, "step"));
    else
        fmt::print("{}{} in {}. --step STAGE:STEP shows the rows of one.\n", table,
                   counted(std::ssize(spikes), "spike"), counted(steps, "step"));
    return 0;
}

Json asJson(const StepRecord& step, const RowRecord& row) {
    Json json{{"row", row.key.row}, {"pack", row.pack}, {"loss", row.loss}};
    if (row.margin) json["margin"] = *row.margin;
    if (step.isDetailed)
        json.update({{"share", row.share},
                     {"weight", row.weight},
                     {"dataset", row.dataset},
                     {"epoch", row.key.epoch},
                     {"copy", row.key.copy},
                     {"tokens", row.tokens},
                     {"supervised_tokens", row.supervisedTokens},
                     {"tiles", row.tiles}});
    return json;
}

int listRows(const StepRecord& step, const Arguments& arguments) {
    if (arguments.json()) {
        Json rows = Json::array();
        for (const std::size_t index : step.ranking()) rows.push_back(asJson(step, step.rows[index]));
        fmt::print(
            "{}",
            jsonLine({{"stage", step.stage}, {"step", step.id.step}, {"packs", step.packCount()}, {"rows", rows}}));
        return 0;
    }
    fmt::print("{:>10} {:>5} {:>10}{}\n", "row", "pack", "loss",
               step.isDetailed ? "   share  weight  supervised  dataset" : "");
    for (const std::size_t index : step.ranking()) {
        const RowRecord& row = step.rows[index];
        fmt::print("{:>10} {:>5} {:10.4f}", row.key.row, row.pack, row.loss);
        if (step.isDetailed)
            fmt::print(" {:6.1f}% {:6.1f}% {:>11}  {}", 100 * row.share, 100 * row.weight, row.supervisedTokens,
                       printable(row.dataset));
        fmt::print("\n");
    }
    if (step.hasTokenLosses) printNote("--row N shows the loss of each of a row's tokens.");
    return 0;
}

std::vector<std::string> supervisedTexts(const TokenSequence& tokens, const Tokenizer& tokenizer) {
    std::vector<std::string> texts;
    for (std::size_t position = 0; position < tokens.ids.size(); ++position)
        if (tokens.origins[position].supervised) texts.push_back(tokenizer.decode({&tokens.ids[position], 1}));
    return texts;
}

/// Of the chosen side and of the rejected. They come from the data, without which there are the losses alone.
std::array<std::vector<std::string>, 2> tokenTexts(const RunFolder& run, const StepRecord& step, const RowRecord& row,
                                                   const Job& job) {
    try {
        const RunRow shown = RunRows(run).row(step.id, row.key.row, step.useOf(row), job);
        return {supervisedTexts(shown.sample.tokens, shown.tokenizer),
                supervisedTexts(shown.sample.rejected, shown.tokenizer)};
    } catch (const Error& error) {
        printNote(fmt::format("the tokens' text cannot be shown: {}", error.what()));
        return {};
    }
}

void printTokens(std::string_view title, std::span<const float> losses, std::span<const std::string> texts) {
    if (!losses.empty()) fmt::print("{:>10}  {}\n", "loss", title);
    for (std::size_t index = 0; index < losses.size(); ++index)
        fmt::print("{:10.4f}  {}\n", losses[index],
                   texts.size() == losses.size() ? fmt::format("\"{}\"", printable(texts[index])) : "");
}

int listTokens(const RunFolder& run, const StepRecord& step, std::int64_t number, const Arguments& arguments) {
    const auto isAsked = [&](const RowRecord& row) { return row.key.row == number; };
    const auto first = std::ranges::find_if(step.rows, isAsked);
    if (first == step.rows.end()) fail("step {}:{} did not train on row {}", step.stage, step.id.step, number);
    if (!step.hasTokenLosses)
        fail("the token losses of step {}:{} {}; `tilewright score` gives those under a checkpoint's weights",
             step.stage, step.id.step,
             step.isDetailed ? "are not kept (see token_losses_mib)" : "were not recorded by its release");
    const auto [chosen, rejected] = tokenTexts(run, step, *first, arguments.job());
    for (const RowRecord& row : step.rows) { // a repeated row may be in a step twice
        if (!isAsked(row)) continue;
        if (arguments.json()) {
            Json json = asJson(step, row);
            json.update({{"token_losses", row.tokenLosses}, {"token_texts", chosen}});
            if (row.rejectedTokens > 0)
                json.update({{"rejected_losses", row.rejectedLosses}, {"rejected_texts", rejected}});
            fmt::print("{}", jsonLine(json));
            continue;
        }
        fmt::print("Row {} ({}), pack {}: loss {:.4f}, {:.1f}% of the step's\n", number, printable(row.dataset),
                   row.pack, row.loss, 100 * row.share);
        printTokens("token", row.tokenLosses, chosen);
        printTokens("rejected token", row.rejectedLosses, rejected);
    }
    return 0;
}

int explain(const Arguments& arguments) {
    const std::optional<std::int64_t> row = arguments.integer("--row", 0);
    if (row && !arguments.has("--step")) fail<UsageError>("--row needs --step STAGE:STEP");
    const RunFolder run = runNamedBy(arguments);
    const RunStatus status = readRunStatus(run);
    if (!arguments.has("--step")) return listSpikes(run, arguments);
    const std::optional<StepRecord> step = readStepRecord(run, pointNamed(arguments.text("--step"), status.stages));
    const auto dropsRows = [](const RunEvent& event) {
        return event.kind == EventKind::Drop || event.kind == EventKind::Edits;
    };
    if (!step)
        fail("{}: has no record of step {}{}", run.path.string(), arguments.text("--step"),
             std::ranges::any_of(readEvents(run), dropsRows)
                 ? "; one that lost most of its rows to a drop was joined to the next, and has that one's number"
                 : "");
    return row ? listTokens(run, *step, *row, arguments) : listRows(*step, arguments);
}

} // namespace

Command explainCommand() {
    using enum ArgumentKind;
    return {.name = "explain",
            .summary = "List a run's spikes, a step's rows by their share of the loss, or a row's token losses",
            .arguments = {kRunArgument,
                          {"--step", Optional, "STAGE:STEP", "Rank the rows of this step, such as 2:150"},
                          {"--row", Optional, "N", "With --step: the loss of each of this row's supervised tokens"}},
            .run = explain};
}

} // namespace tilewright
