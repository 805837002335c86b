#include "engine/train/export/adapter_export.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/model/adapter_tensors.h"
#include "engine/model/files/peft_adapter.h"
#include "engine/model/tensor_names.h"
#include "engine/model/tuning.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"
#include "engine/text/model_files.h"
#include "engine/train/run_models.h"

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// Under the keys of a model's config.
Json recordOf(const ModelLocation& location, const fs::path& folder) {
    const Settings settings = readModelProfile(location).settings;
    Json record = Json::object();
    if (const fs::path name = settings[setting::kTemplate]; name.has_parent_path()) {
        writeFile(folder / kOwnTemplateFile, readFile(name));
        record["template"] = fmt::format("./{}", kOwnTemplateFile);
    } else if (!name.empty()) {
        record["template"] = name;
    }
    if (settings.has(setting::kSystemText.key)) record["system_message"] = settings[setting::kSystemText];
    record["min_dynamic_patch"] = settings[setting::kMinTiles];
    record["max_dynamic_patch"] = settings[setting::kMaxTiles];
    record["use_thumbnail"] = settings[setting::kThumbnail];
    return record;
}

/// That of the last stage with adapters, for those who train on with PEFT.
double dropoutOf(const ModelLocation& location) {
    double dropout = setting::kLoraDropout.defaultValue;
    const RunFolder run{location.folder.parent_path()};
    if (!run.exists()) return dropout;
    for (const StageSpec& stage : openProject(run.projectFile()).stages)
        if (stage.settings[setting::kLoraDecoder] > 0 || stage.settings[setting::kLoraEncoder] > 0)
            dropout = stage.settings[setting::kLoraDropout];
    return dropout;
}

void requireSame(const NamedTensors& tuning, const NamedTensors& reread, const fs::path& folder) {
    for (const auto& [name, tensor] : tuning) {
        const auto found = reread.find(name);
        const bool isInTable = found == reread.end() && !isAnnotation(name) && name.ends_with(']');
        if (isInTable && reread.contains(name.substr(0, name.find('[')))) continue;
        if (found == reread.end() || !found->second.allclose(tensor.to(at::kFloat), 1e-5, 0))
            fail("{}: tensor {} does not read back as it was trained", folder.string(), name);
    }
}

} // namespace

ExportedAdapter exportAdapter(const ModelLocation& location, const fs::path& folder) {
    const ModelConfig config = openStoredModel(location).config;
    const NamedTensors tuning = readTuning(location, config);
    if (!isAdapterTuning(tuning, config))
        fail("{}: {}, so it cannot be written as an adapter; export it merged, with --layout hf or original",
             (location.checkpoint.empty() ? location.folder : location.checkpoint).string(),
             std::ranges::any_of(tuning, [](const auto& entry) { return entry.first.ends_with(kLoraA); })
                 ? "its encoder or decoder trained in full too"
                 : "this model has no LoRA adapters");
    ExportedAdapter adapter{.base = sourceOfWeights(location.folder)};
    fs::create_directories(folder);
    writePeftAdapter(folder, tuning, config, {adapter.base, dropoutOf(location)}, recordOf(location, folder));
    requireSame(tuning, readPeftAdapter(folder, config), folder);

    for (const auto& [name, tensor] : tuning) {
        if (name.ends_with(kLoraA)) {
            (name.starts_with(kEncoderPrefix) ? adapter.parts.encoderAdapters : adapter.parts.decoderAdapters) = true;
            adapter.rank = std::max(adapter.rank, static_cast<int>(tensor.size(0)));
        }
        adapter.isFourBit = adapter.isFourBit || name.ends_with(kFourBit);
        if (!isAnnotation(name))
            (name.starts_with(kProjectorPrefix) ? adapter.parts.projector : adapter.parts.tokenRows) = true;
    }
    return adapter;
}

} // namespace tilewright
