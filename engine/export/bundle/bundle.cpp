#include "engine/export/bundle/bundle.h"

#include "engine/base/files.h"
#include "engine/curate/split.h"
#include "engine/curate/validation_project.h"
#include "engine/export/bundle/bundled_data.h"
#include "engine/export/bundle/bundled_models.h"
#include "engine/export/media_copier.h"
#include "engine/project/edits.h"
#include "engine/project/media_settings.h"
#include "engine/project/rule_settings.h"
#include "engine/project/setting_list.h"
#include "engine/project/stand_in_model.h"
#include "engine/project/tuning_settings.h"
#include "engine/scores/score_column.h"
#include "engine/scores/stored_column.h"

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// One project file of the bundle.
struct Part {
    fs::path file;
    std::shared_ptr<const Corpus> corpus;
    std::vector<DatasetSpec> datasets;
};

/// Edits know a renamed dataset by its file's path, which the bundle changes. So they get today's names.
std::shared_ptr<const Edits> editsOf(const Corpus& corpus) {
    if (!corpus.project().edits) return nullptr;
    auto edits = std::make_shared<Edits>(*corpus.project().edits);
    const std::vector<DatasetMark> present = corpus.datasetMarks();
    for (Edits::Entry& entry : edits->entries) {
        auto operation = std::make_shared<Operation>(*entry.operation);
        for (std::size_t place = 0; const int dataset : corpus.findDatasets(operation->datasets)) {
            if (dataset >= 0) operation->datasets[place] = present[dataset];
            ++place;
        }
        entry.operation = std::move(operation);
    }
    return edits;
}

void save(Project project, const Part& part) {
    project.datasets = part.datasets;
    project.edits = editsOf(*part.corpus);
    saveProject(project, part.file);
    const fs::path scores = scoreFolderOf(part.file);
    copyScores(scoreFolderOf(part.corpus->project().source), scores);
    for (const std::string& column : columnsIn(scores)) StoredColumn(*part.corpus, scores / column).saveDatasets();
}

/// Plans the copies of the models and single files that `settings` name. A folder of any other kind, such as a cache,
/// belongs to this machine.
void carryPaths(Settings& settings, BundledModels& models, CopyPlan& plan) {
    for (const SettingSpec& spec : allSettings()) {
        const std::string text = spec.path == PathKind::None ? "" : toText(settings.value(spec.key));
        if (text.empty()) continue;
        if (spec.path == PathKind::Folder) {
            settings.unset(spec.key);
        } else if (spec.path == PathKind::NameOrFolder) {
            settings.set(spec.key, models.add(text, /*hasOwnBase=*/spec.key == setting::kAdapter.key));
        } else if (const fs::path file = text; file.is_absolute()) {
            const fs::path place = plan.newPlace("files", file.filename().native());
            plan.add(file, place);
            settings.set(spec.key, place.string());
        }
    }
}

/// The data that settings name beside the project's own, by their keys.
std::map<std::string_view, Project> sideProjectsOf(const Corpus& corpus) {
    std::map<std::string_view, Project> projects;
    const Settings& settings = corpus.project().settings;
    if (!settings[setting::kValidation].empty() && !validationShare(settings))
        projects[setting::kValidation.key] = validationProject(corpus);
    if (const std::string file = settings[setting::kEvaluationSet]; !file.empty())
        (projects[setting::kEvaluationSet.key] = openProject(file)).settings = settings;
    return projects;
}

std::vector<std::string> notesOn(const Corpus& corpus, const BundledData& data, const BundledModels& models) {
    std::vector<std::string> notes = corpus.warnings();
    if (!data.missing().empty())
        notes.push_back(fmt::format("missing or unreadable here, and so in the bundle: {}, first {}",
                                    counted(std::ssize(data.missing()), "media file"), *data.missing().begin()));
    for (const std::string& name : models.names())
        notes.push_back(fmt::format("{} is a Hugging Face name, which the other machine downloads itself", name));
    return notes;
}

} // namespace

BundleReport writeBundle(const Project& project, const BundleOptions& options, const Job& job) {
    StagedFolder staged(options.folder);
    CopyPlan plan(staged.path());
    BundledData data(plan);
    BundledModels models(plan, options.copiesWeights ? ModelFiles::WithWeights : ModelFiles::ConfigAndTokenizer);
    const auto add = [&](const Project& source, std::string_view name) {
        Part part{plan.folder() / fmt::format("{}.json", name), Corpus::open(source, MediaCheck::Headers, job)};
        part.datasets = data.add(*part.corpus, job);
        return part;
    };
    const Part main = add(withAnyModel(project), "project");
    Project bundled = project;
    std::map<std::string_view, Part> sides;
    for (const auto& [key, side] : sideProjectsOf(*main.corpus)) {
        sides[key] = add(side, key);
        bundled.settings.unset(key);
    }
    carryPaths(bundled.settings, models, plan);
    for (StageSpec& stage : bundled.stages) carryPaths(stage.settings, models, plan);
    bundled.settings.unset(setting::kThreads.key);
    if (!data.fetchedFolder().empty()) {
        fs::create_directory(data.fetchedFolder());
        bundled.settings.set(setting::kFetchedFolder.key, data.fetchedFolder().string());
    }
    if (!options.copiesOutside && !plan.outside().empty()) throw MediaOutsideRoots(plan.outside());

    const std::int64_t bytes = plan.copy(project.settings[setting::kThreads], job);
    for (const auto& [key, side] : sides) save({.settings = bundled.settings}, side);
    for (const auto& [key, side] : sides) bundled.settings.set(key, side.file.string());
    save(bundled, main);
    staged.commit();
    return {.project = options.folder / main.file.filename(),
            .rows = main.corpus->rowCount(),
            .files = plan.count(),
            .bytes = bytes,
            .notes = notesOn(*main.corpus, data, models)};
}

} // namespace tilewright
