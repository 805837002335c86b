#include "app/cli/commands/commands.h"

#include "app/cli/open_corpus.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/curate/mixture.h"
#include "engine/project/replay.h"
#include "engine/project/setting_list.h"

#include <set>

namespace tilewright {
namespace {

Json toJson(const Portion& portion) {
    return {{"rows", portion.rows},
            {"tokens", portion.tokens},
            {"supervised_tokens", portion.supervisedTokens},
            {"loss_weight", portion.lossWeight}};
}

Json toJson(const Mixture& mixture, const Project& project, int stage) {
    Json datasets = Json::array();
    for (int index = 0; const DatasetSpec& dataset : project.datasets) {
        Json entry{{"name", dataset.name}, {"repeat", mixture.uses[index] * dataset.settings[setting::kRepeat]}};
        entry.update(toJson(mixture.datasets[index]));
        entry["shares"] = {{"rows", shareOf(mixture, index, &Portion::rows)},
                           {"tokens", shareOf(mixture, index, &Portion::tokens)},
                           {"supervised_tokens", shareOf(mixture, index, &Portion::supervisedTokens)},
                           {"loss_weight", shareOf(mixture, index, &Portion::lossWeight)}};
        datasets.push_back(std::move(entry));
        ++index;
    }
    Json result{{"stage", project.stages[stage].name}};
    result.update(toJson(mixture.total));
    result.update({{"held_out", mixture.heldOut},
                   {"packs", mixture.packs},
                   {"packs_per_step", mixture.length.packsPerStep},
                   {"steps_per_epoch", mixture.stepsPerEpoch},
                   {"steps", mixture.length.steps},
                   {"datasets", datasets},
                   {"warnings", mixture.warnings}});
    return result;
}

void printTable(const Mixture& mixture, const Project& project, int stage) {
    fmt::print("Stage {}: an epoch has {} rows and {} tokens in {} packs, which make {} steps of {}; {} rows are held "
               "out\n  repeat  rows/epoch    rows  tokens  supervised  loss weight  dataset\n",
               printable(project.stages[stage].name), mixture.total.rows, mixture.total.tokens, mixture.packs,
               mixture.stepsPerEpoch, mixture.length.packsPerStep, mixture.heldOut);
    for (int index = 0; index < std::ssize(project.datasets); ++index) {
        if (mixture.uses[index] == 0) continue;
        const DatasetSpec& dataset = project.datasets[index];
        const auto percent = [&](auto figure) { return 100 * shareOf(mixture, index, figure); };
        fmt::print("{:8.3g}{:12}{:7.1f}%{:7.1f}%{:11.1f}%{:12.1f}%  {}{}\n",
                   mixture.uses[index] * dataset.settings[setting::kRepeat], mixture.datasets[index].rows,
                   percent(&Portion::rows), percent(&Portion::tokens), percent(&Portion::supervisedTokens),
                   percent(&Portion::lossWeight), printable(dataset.name),
                   mixture.uses[index] < 1 ? " (replayed)" : "");
    }
}

int mix(const Arguments& arguments) {
    const Job job = arguments.job();
    const std::string name = arguments.text("--stage");
    Project project = openProject(arguments.text("DATA"));
    if (!name.empty()) project = withStageNamed(std::move(project), name);
    const auto corpus = openCorpus(arguments.overridden(project), MediaCheck::Pixels, job);
    noteExcludedRows(*corpus);
    std::set<std::string> warned;
    for (int stage = 0; stage < std::ssize(project.stages); ++stage) {
        if (!name.empty() && project.stages[stage].name != name) continue;
        const Mixture mixture = measureMixture(*corpus, stage, job);
        if (arguments.json())
            fmt::print("{}", jsonLine(toJson(mixture, corpus->project(), stage)));
        else
            printTable(mixture, corpus->project(), stage);
        for (const std::string& warning : mixture.warnings)
            if (warned.insert(warning).second) printNote(warning);
    }
    return 0;
}

} // namespace

Command curateMixCommand() {
    return {.name = "curate mix",
            .summary = "Show each dataset's share of a stage's rows, tokens and loss",
            .groups = {.data = true, .training = true},
            .arguments = {{"--stage", ArgumentKind::Optional, "NAME", "One of the project's stages, or a preset"}},
            .run = mix};
}

} // namespace tilewright
