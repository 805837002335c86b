#include "engine/curate/validation_project.h"

#include "engine/project/setting_list.h"

#include <set>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// The tile limit and the media folder that all datasets with images share. Pictures beside their rows say nothing
/// about where another file's are.
Settings commonMediaSettings(const Corpus& corpus) {
    std::set<fs::path> roots;
    std::set<int> limits;
    for (int dataset = 0; dataset < std::ssize(corpus.project().datasets); ++dataset) {
        if (corpus.totals(corpus.rowsOf(dataset)).tiles == 0) continue;
        const Settings& settings = corpus.project().datasets[dataset].settings;
        const fs::path root = corpus.mediaRoot(dataset);
        std::error_code absent;
        roots.insert(fs::equivalent(root, fs::path(settings[setting::kAnnotation]).parent_path(), absent) ? "" : root);
        limits.insert(settings[setting::kDatasetMaxTiles]);
    }
    Settings common;
    if (roots.size() == 1 && !roots.begin()->empty()) common.set(setting::kRoot.key, roots.begin()->string());
    if (limits.size() == 1) common.set(setting::kDatasetMaxTiles.key, *limits.begin());
    return common;
}

} // namespace

Project validationProject(const Corpus& corpus) {
    Project project = openProject(corpus.settings()[setting::kValidation]);
    project.settings = corpus.project().settings;
    project.settings.unset(setting::kValidation.key);
    const Settings common = commonMediaSettings(corpus);
    for (DatasetSpec& dataset : project.datasets) dataset.settings = common.under(dataset.settings);
    return project;
}

} // namespace tilewright
