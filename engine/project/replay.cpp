#include "engine/project/replay.h"

#include "engine/base/error.h"
#include "engine/project/mixture_settings.h"
#include "engine/project/setting_list.h"
#include "engine/project/stage.h"

#include <algorithm>

namespace tilewright {
namespace {

/// Null if there is none.
const StageSpec* replayedStage(const Project& project, int stage) {
    static const StageSpec everything;
    const StageSpec& own = project.stages[stage];
    const std::string name = own.settings[setting::kReplayFrom];
    if (own.settings[setting::kReplay] == 0) return nullptr;
    if (name == setting::kAllOtherDatasets) return &everything;
    for (int earlier = stage - 1; earlier >= 0; --earlier)
        if (name.empty() || project.stages[earlier].name == name) return &project.stages[earlier];
    if (name.empty()) return nullptr;
    fail(R"({}: stage {} replays "{}", which is no earlier stage)", project.source.string(), own.name, name);
}

} // namespace

bool usesDataset(const StageSpec& stage, const DatasetSpec& dataset) {
    return stage.datasets.empty() || std::ranges::count(stage.datasets, dataset.name) > 0;
}

std::vector<double> datasetSharesOf(const Project& project, int stage) {
    const StageSpec& own = project.stages.at(stage);
    for (const std::string& name : own.datasets)
        if (std::ranges::count(project.datasets, name, &DatasetSpec::name) == 0)
            fail(R"({}: a stage names the dataset "{}", which the project lacks)", project.source.string(), name);
    const StageSpec* replayed = replayedStage(project, stage);
    std::vector<double> shares;
    for (const DatasetSpec& dataset : project.datasets) {
        const double replay =
            replayed != nullptr && usesDataset(*replayed, dataset) ? own.settings[setting::kReplay] : 0;
        shares.push_back(usesDataset(own, dataset) ? 1 : replay);
    }
    return shares;
}

Project withStageNamed(Project project, const std::string& name) {
    requireStagePreset(name);
    if (std::ranges::count(project.stages, name, &StageSpec::name) == 0) project.stages.push_back({.name = name});
    return project;
}

Project withOnlyStage(Project project, std::string_view name) {
    const auto chosen = std::ranges::find(project.stages, name, &StageSpec::name);
    if (std::ranges::count(project.stages, name, &StageSpec::name) == 1 && chosen->settings[setting::kReplay] > 0) {
        const std::vector<double> shares = datasetSharesOf(project, static_cast<int>(chosen - project.stages.begin()));
        for (std::size_t dataset = 0; dataset < shares.size(); ++dataset)
            if (shares[dataset] == 0) project.datasets[dataset].settings.set(setting::kRepeat.key, 0.0);
        chosen->settings.set(setting::kReplayFrom.key, std::string(setting::kAllOtherDatasets));
    }
    std::erase_if(project.stages, [name](const StageSpec& stage) { return stage.name != name; });
    return project;
}

} // namespace tilewright
