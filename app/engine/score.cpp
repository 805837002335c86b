#include "app/cli/terminal.h"
#include "app/engine/commands.h"
#include "app/engine/common.h"
#include "engine/base/error.h"
#include "engine/base/input_lines.h"
#include "engine/base/json.h"
#include "engine/model/generation/generator.h"
#include "engine/text/unicode.h"
#include "engine/train/scoring.h"

namespace tilewright {
namespace {

/// A row's result, for programs and for people.
struct RowScore {
    Json json;
    std::string text;

    explicit RowScore(const SampleLoss& sample)
        : json{{"row", sample.row}, {"loss", sample.mean()}, {"token_losses", sample.tokenLosses}},
          text(fmt::format("row {:<7} loss {:.4f} over {} tokens", sample.row, sample.mean(),
                           sample.tokenLosses.size())) {
        if (sample.rejectedLosses.empty()) return;
        const double rejected = SampleLoss{.tokenLosses = sample.rejectedLosses}.mean();
        json.update({{"rejected_loss", rejected}, {"rejected_token_losses", sample.rejectedLosses}});
        text += fmt::format(", rejected {:.4f} over {}", rejected, sample.rejectedLosses.size());
    }

    void add(const TokenChoices& token, float loss, const Tokenizer& tokenizer) {
        const auto textOf = [&tokenizer](TokenId id) { return tilewright::textOf(tokenizer.bytesOf(id)); };
        const auto quoted = [&](TokenId id) { return '"' + printable(textOf(id)) + '"'; };
        Json likeliest = Json::array();
        text += fmt::format("\n  {:>8.4f}  {:<18}", loss, quoted(token.target));
        for (const auto& [id, probability] : token.likeliest) {
            likeliest.push_back({{"id", id}, {"text", textOf(id)}, {"probability", probability}});
            text += fmt::format("  {} {:.1f}%", quoted(id), 100 * probability);
        }
        json["token_ids"].push_back(token.target);
        json["alternatives"].push_back(std::move(likeliest));
    }
};

void requireRow(const Corpus& corpus, std::int64_t row) {
    if (row < 0 || row >= corpus.rowCount())
        fail("there is no row {}: the rows count from 0 to {}", row, corpus.rowCount() - 1);
}

std::int64_t rowAskedBy(const std::string& line, const Corpus& corpus) {
    const Json request = Json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (!request.contains("row") || !request["row"].is_number_integer())
        fail(R"(standard input: expected {{"row": N}}, got {})", line);
    requireRow(corpus, request["row"]);
    return request["row"];
}

int score(const Arguments& arguments) {
    const std::optional<std::int64_t> onlyRow = arguments.integer("--row", 0);
    const std::optional<std::int64_t> alternatives = arguments.integer("--alternatives", 1);
    const Job job = arguments.job();
    const std::shared_ptr<const Corpus> corpus = openCorpusToRun(projectToRun(arguments), job);
    const RowRange all{0, corpus->rowCount()};
    for (const Finding& finding : corpus->findings(all)) noteFate(finding);
    if (corpus->totals(all).usable == 0) fail("{}: no usable row", corpus->project().source.string());
    if (onlyRow) requireRow(*corpus, *onlyRow);
    double sum = 0;
    std::int64_t targets = 0;
    const std::shared_ptr<const Model> model = loadModelToUse(corpus->model(), corpus->settings());
    const auto print = [&](const SampleLoss& sample) {
        sum += sample.mean() * static_cast<double>(sample.tokenLosses.size());
        targets += std::ssize(sample.tokenLosses);
        RowScore result(sample);
        if (alternatives)
            for (auto loss = sample.tokenLosses.begin();
                 const TokenChoices& token : alternativesOf(*model, corpus->sample(sample.row), *alternatives))
                result.add(token, *loss++, corpus->model().tokenizer);
        printResult(arguments, result.json, result.text);
    };
    scoreRows(*model, *corpus, onlyRow ? std::vector{*onlyRow} : corpus->usableRows(all), job, print);
    if (arguments.has("--more-rows"))
        for (InputLines input; const std::optional<std::string> line = input.next();)
            if (!line->empty()) scoreRows(*model, *corpus, std::array{rowAskedBy(*line, *corpus)}, job, print);
    if (!arguments.json())
        fmt::print("all rows    loss {:.4f} over {} tokens\n", sum / static_cast<double>(targets), targets);
    return 0;
}

} // namespace

Command scoreCommand() {
    return {.name = engine_command::kScore.name,
            .summary = engine_command::kScore.summary,
            .groups = {.data = true, .device = true},
            .arguments = {{"--row", ArgumentKind::Optional, "N", "Score this row only"},
                          {"--alternatives", ArgumentKind::Optional, "N",
                           "List each token with the N that the model found likeliest there"},
                          {"--more-rows", ArgumentKind::Flag, "",
                           R"(Then keep the model loaded, and answer each line of input, {"row": N})"}},
            .run = score};
}

} // namespace tilewright
