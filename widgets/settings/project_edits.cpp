#include "widgets/settings/project_edits.h"

#include "engine/base/error.h"
#include "engine/project/setting_list.h"
#include "engine/project/stage.h"

#include <QCoreApplication>

#include <algorithm>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

struct ProjectEdits {
    Q_DECLARE_TR_FUNCTIONS(ProjectEdits)
};

[[noreturn]] void failWithoutData(const StageSpec& stage) {
    throw Error(ProjectEdits::tr("Stage %1 would be left without data. Give it another dataset first.")
                    .arg(QString::fromStdString(stage.name))
                    .toStdString());
}

} // namespace

Project withDatasets(Project project, const std::vector<DatasetSpec>& added) {
    for (DatasetSpec dataset : added) {
        const std::string name = dataset.name;
        for (int number = 2; std::ranges::count(project.datasets, dataset.name, &DatasetSpec::name) > 0; ++number)
            dataset.name = name + "-" + std::to_string(number);
        project.datasets.push_back(std::move(dataset));
    }
    return project;
}

Project withoutDataset(Project project, int dataset) {
    for (StageSpec& stage : project.stages) {
        const bool named = std::erase(stage.datasets, project.datasets[dataset].name) > 0;
        if (stage.datasets.empty() && (named || project.datasets.size() == 1)) failWithoutData(stage);
    }
    project.datasets.erase(project.datasets.begin() + dataset);
    return project;
}

Project withMovedMedia(const Corpus& corpus, const std::vector<int>& datasets, const fs::path& folder) {
    const auto rootOf = [&corpus](int dataset) {
        return (corpus.mediaRoot(dataset) / "").lexically_normal().parent_path();
    };
    fs::path from = rootOf(datasets.front());
    fs::path to = folder;
    for (; from.has_filename() && from.filename() == to.filename(); from = from.parent_path()) to = to.parent_path();
    Project project = corpus.project();
    for (const int dataset : datasets) {
        const fs::path root = rootOf(dataset);
        const fs::path moved = (to / root.lexically_relative(from) / "").lexically_normal().parent_path();
        std::error_code absent;
        if (root == rootOf(datasets.front())) {
            project.datasets[dataset].settings.set(setting::kRoot.key, folder.string());
        } else if (!fs::exists(root, absent) && fs::is_directory(moved, absent)) {
            project.datasets[dataset].settings.set(setting::kRoot.key, moved.string());
        }
    }
    return project;
}

Project withStage(Project project, const std::string& preset) {
    const auto later =
        std::ranges::find_if(project.stages, [&](const StageSpec& stage) { return stage.name > preset; });
    project.stages.insert(later, {.name = preset});
    return project;
}

Project withoutStage(Project project, int stage) {
    if (project.stages.size() == 1)
        throw Error(ProjectEdits::tr("A project needs a stage. Add another first.").toStdString());
    project.stages.erase(project.stages.begin() + stage);
    return project;
}

Project withDatasetUse(Project project, int stage, int dataset, bool used) {
    StageSpec& changed = project.stages[stage];
    std::vector<std::string> names;
    for (const DatasetSpec& each : project.datasets)
        if (&each == &project.datasets[dataset] ? used : usesDataset(changed, each)) names.push_back(each.name);
    if (names.empty()) failWithoutData(changed);
    if (names.size() == project.datasets.size()) names.clear();
    changed.datasets = std::move(names);
    return project;
}

Project withPolicy(const Corpus& corpus, const LossPolicy& policy) {
    Project project = corpus.project();
    const bool keepsTemplate = policy.chatTemplate == corpus.settings()[setting::kTemplate];
    if (!keepsTemplate) project.settings.set(setting::kTemplate.key, policy.chatTemplate);
    const std::string turns = policy.supervision == Supervision::LastTurn ? "last" : "all";
    const bool keepsTurns = keepsTemplate ? policy.supervision == corpus.encoder().supervision()
                                          : turns == corpus.settings()[setting::kSupervise];
    if (!keepsTurns) project.settings.set(setting::kSupervise.key, turns);
    const std::string weighting(specOf(setting::kLossWeighting.key).choices.at(static_cast<int>(policy.weighting)));
    for (StageSpec& stage : project.stages)
        if (lossWeightingOf(stageSettings(stage)) != policy.weighting)
            stage.settings.set(setting::kLossWeighting.key, weighting);
    return project;
}

} // namespace tilewright
