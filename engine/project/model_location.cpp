#include "engine/project/model_profile.h"

#include "engine/base/error.h"
#include "engine/hub/weight_files.h"
#include "engine/project/adapter_folder.h"
#include "engine/project/run_folder.h"
#include "engine/project/setting_paths.h"

namespace tilewright {
namespace fs = std::filesystem;
namespace {

bool namesHubModel(std::string_view model) {
    std::error_code absent;
    return isHubName(model) && !fs::exists(model, absent);
}

ModelLocation checkpointOf(const RunFolder& run, const fs::path& checkpoint) {
    std::ignore = readRunStatus(run); // refuses a newer format
    return {.folder = run.baseModelOf(RunFolder::stageOf(checkpoint)), .checkpoint = checkpoint};
}

ModelLocation locateInRun(const RunFolder& run) {
    const std::vector<fs::path> saved = run.savedCheckpoints();
    if (saved.empty())
        fail("{}: this run has saved no checkpoint yet; the model that it started from is {}", run.path.string(),
             run.baseModel().string());
    return checkpointOf(run, saved.back());
}

ModelLocation locateInFolder(const fs::path& given) {
    const fs::path folder = folderOf(given / "");
    if (const RunFolder run{folder}; run.exists()) return locateInRun(run);
    const fs::path real = fs::canonical(folder);
    if (const RunFolder run{real.parent_path().parent_path()}; run.exists() && real.parent_path() == run.checkpoints())
        return checkpointOf(run, real);
    return {.folder = folder};
}

void requireWeights(const fs::path& folder) {
    if (!fs::exists(folder / "config.json"))
        fail("{}: no such file, so {} is no model folder", (folder / "config.json").string(), folder.string());
    std::ignore = weightFilesOf(folder);
}

ModelLocation locatePlainModel(std::string_view model, ModelFiles files, const Job& job) {
    if (model.empty()) fail<UsageError>("no model: give --model a folder or a Hugging Face name");
    if (namesHubModel(model)) {
        try {
            return {.folder = fetchFromHub(model, files, job)};
        } catch (const Error& error) {
            fail("{}: no such folder, and as a Hugging Face name: {}", model, error.what());
        }
    }
    std::error_code error;
    const fs::file_status status = fs::status(model, error);
    if (error) fail("{}: {}; a model is a folder, or a Hugging Face name such as owner/name", model, error.message());
    if (!fs::is_directory(status)) fail("{}: is a file; name the model's folder instead", model);
    ModelLocation location = locateInFolder(model);
    if (files == ModelFiles::WithWeights) requireWeights(location.folder);
    return location;
}

} // namespace

ModelLocation locateModel(std::string_view model, ModelFiles files, const Job& job) {
    ModelLocation location = isAdapterFolder(model) ? ModelLocation{.folder = folderOf(fs::path(model) / "")}
                                                    : locatePlainModel(model, files, job);
    if (!isAdapterFolder(location.folder)) return location;
    const std::string base = baseOfAdapter(location.folder);
    location = {.folder = locatePlainModel(base, files, job).folder, .checkpoint = location.folder};
    if (isAdapterFolder(location.folder)) fail("{}: its base model {} is an adapter too", model, base);
    return location;
}

bool needsDownload(std::string_view model, ModelFiles files) {
    std::string name(model);
    try {
        const fs::path folder = namesHubModel(model) ? findInHubCache(model, files).value_or("") : fs::path(model);
        if (isAdapterFolder(folder)) name = baseOfAdapter(folder);
    } catch (const Error&) { // locateModel() gives the cause
        return false;
    }
    return namesHubModel(name) && !findInHubCache(name, files);
}

} // namespace tilewright
