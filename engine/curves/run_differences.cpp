#include "engine/curves/run_differences.h"

#include "engine/base/json.h"
#include "engine/project/edits.h"
#include "engine/project/run_events.h"
#include "engine/project/setting_paths.h"
#include "engine/project/stage.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// Gathers what each run says of each subject.
class Comparison {
public:
    explicit Comparison(std::size_t runCount) : m_runCount(runCount) {}

    void add(std::size_t run, const std::string& place, std::string_view subject, const std::string& value) {
        auto row = std::ranges::find_if(
            m_rows, [&](const RunDifference& known) { return known.place == place && known.subject == subject; });
        if (row == m_rows.end())
            row = m_rows.insert(row, {place, std::string(subject), std::vector<std::string>(m_runCount)});
        row->values[run] += (row->values[run].empty() ? "" : "; ") + value;
    }

    [[nodiscard]] std::vector<RunDifference> differences() && {
        std::erase_if(m_rows, [](const RunDifference& row) {
            return std::ranges::count(row.values, row.values.front()) == std::ssize(row.values);
        });
        return std::move(m_rows);
    }

private:
    std::size_t m_runCount;
    std::vector<RunDifference> m_rows;
};

/// A run names its own copy of the model, so the source of that copy is what tells runs apart.
std::string modelOf(const RunFolder& run) {
    const fs::path source = run.baseModel() / "source.json";
    return fs::exists(source) ? readJsonObject(source).value("weights", "") : "";
}

void addRun(Comparison& comparison, std::size_t index, const RunFolder& run, const std::vector<Project>& projects) {
    const Project& project = projects[index];
    const auto addSettings = [&](const std::string& place, const Settings& settings, SettingScope scope, bool isInAll) {
        const Settings portable = withPathsFrom(settings, folderOf(run.projectFile()));
        for (const SettingSpec& spec : allSettings())
            if (spec.scope == scope && spec.key != "model" && (isInAll || portable.has(spec.key)))
                comparison.add(index, place, spec.key, toText(portable.value(spec.key)));
    };
    const auto allHave = [&projects](auto list, const auto& item) {
        return std::ranges::all_of(projects, [&](const Project& other) {
            return std::ranges::any_of(other.*list, [&item](const auto& own) { return own.name == item.name; });
        });
    };
    comparison.add(index, {}, "model", modelOf(run));
    addSettings({}, project.settings, SettingScope::Project, true);
    for (const DatasetSpec& dataset : project.datasets)
        addSettings("dataset " + dataset.name, dataset.settings, SettingScope::Dataset,
                    allHave(&Project::datasets, dataset));
    for (const StageSpec& stage : project.stages) {
        const std::string place = "stage " + stage.name;
        comparison.add(index, place, "datasets",
                       stage.datasets.empty() ? "all" : fmt::format("{}", fmt::join(stage.datasets, ", ")));
        addSettings(place, stageSettings(stage), SettingScope::Stage, allHave(&Project::stages, stage));
    }
    if (project.edits)
        for (const Edits::Entry& entry : project.edits->entries)
            if (!entry.isUndone) comparison.add(index, {}, "edits", describe(*entry.operation));
    for (const RunEvent& event : readEvents(run))
        if (event.isChange() || event.kind == EventKind::Branched)
            comparison.add(index, fmt::format("stage {}, after step {}", event.stage, event.point.step),
                           fmt::format("change/{}", nameOf(event.kind)), describe(event));
}

} // namespace

std::vector<RunDifference> differencesOf(std::span<const RunFolder> runs) {
    std::vector<Project> projects;
    for (const RunFolder& run : runs) projects.push_back(openProject(run.projectFile()));
    Comparison comparison(runs.size());
    for (std::size_t index = 0; index < runs.size(); ++index) addRun(comparison, index, runs[index], projects);
    return std::move(comparison).differences();
}

} // namespace tilewright
