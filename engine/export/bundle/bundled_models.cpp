#include "engine/export/bundle/bundled_models.h"

#include "engine/base/json.h"
#include "engine/data/ascii.h"
#include "engine/hub/weight_files.h"
#include "engine/project/adapter_folder.h"
#include "engine/project/run_folder.h"

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// A config, a part of the tokenizer, the model's code or its licence.
bool describesModel(const fs::path& file) {
    const std::string name = file.filename();
    return !name.starts_with('.') && fs::is_regular_file(file) &&
           (name.starts_with("LICENSE") ||
            isOneOf(file.extension().native(), {".json", ".jinja", ".txt", ".model", ".tiktoken", ".py", ".md"}));
}

std::vector<fs::path> tensorFilesIn(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const fs::path& file : fs::directory_iterator(folder))
        if (isOneOf(file.extension().native(), {".safetensors", ".bin"}) &&
            !file.filename().native().starts_with("optimi"))
            files.push_back(file);
    return files;
}

} // namespace

std::string BundledModels::add(const std::string& model, bool hasOwnBase) {
    if (isHubName(model) && !fs::exists(model)) return *m_names.insert(model).first;
    if (!m_places.contains(model))
        m_places[model] = isAdapterFolder(model) ? addAdapter(model, hasOwnBase) : addModel(model);
    return m_places[model];
}

fs::path BundledModels::addAdapter(const fs::path& folder, bool hasOwnBase) {
    fs::path place = m_plan->newPlace("models", folder.filename().native());
    Json config = readJsonObject(folder / kAdapterConfigFile);
    if (const fs::path base = hasOwnBase ? "" : add(baseOfAdapter(folder)); base.is_absolute())
        config["base_model_name_or_path"] = base.lexically_relative(place).string();
    fs::create_directories(place);
    writeJson(place / kAdapterConfigFile, config);
    addFiles(folder, place, tensorFilesIn(folder));
    return place;
}

fs::path BundledModels::addModel(const fs::path& folder) {
    const ModelLocation location = locateModel(folder.native(), ModelFiles::ConfigAndTokenizer, {});
    const bool hasWeights = m_files == ModelFiles::WithWeights;
    const auto weights = hasWeights ? weightFilesOf(location.folder) : std::vector<fs::path>();
    if (location.checkpoint.empty()) {
        fs::path place = m_plan->newPlace("models", folder.filename().native());
        addFiles(folder, place, weights);
        return place;
    }
    // As much of the run as makes a model: one checkpoint without its optimiser, and the base that it lies over.
    const RunFolder run{location.folder.parent_path()};
    const RunFolder copy{m_plan->newPlace("models", run.path.filename().native())};
    m_plan->add(run.statusFile(), copy.statusFile());
    addFiles(location.folder, copy.path / location.folder.filename(), weights);
    addFiles(location.checkpoint, copy.checkpoints() / location.checkpoint.filename(),
             tensorFilesIn(location.checkpoint));
    return copy.path;
}

void BundledModels::addFiles(const fs::path& folder, const fs::path& place, std::vector<fs::path> weights) {
    std::vector<fs::path> files = m_files == ModelFiles::WithWeights ? std::move(weights) : std::vector<fs::path>();
    for (const fs::path& file : fs::directory_iterator(folder))
        if (describesModel(file) && file.filename() != kAdapterConfigFile) files.push_back(file);
    fs::path root = fs::canonical(folder);
    // In Hugging Face's cache, each file is a link to a blob of its repository.
    if (root.parent_path().filename() == "snapshots") root = root.parent_path().parent_path();
    for (const fs::path& file : files) m_plan->add(file, place / file.filename(), root);
}

} // namespace tilewright
