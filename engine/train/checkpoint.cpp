#include "engine/train/checkpoint.h"

#include "engine/base/config_section.h"
#include "engine/base/file_sharing.h"
#include "engine/base/files.h"
#include "engine/model/adapter_tensors.h"
#include "engine/model/token_rows.h"
#include "engine/model/tuning.h"
#include "engine/project/adapter_folder.h"
#include "engine/project/checkpoint_list.h"

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kMomentsFile = "optimiser.safetensors";

/// With what earlier stages trained over the same base. Beside adapters, which are small, that is linked, not copied.
void writeTrained(const NamedTensors& trained, const RunFolder& run, int stage, const fs::path& folder) {
    const bool links = std::ranges::any_of(trained, [](const auto& entry) { return isAnnotation(entry.first); });
    NamedTensors all = trained;
    if (const fs::path previous = run.latestCheckpointOver(run.baseModelOf(stage)); !previous.empty()) {
        for (const fs::path& file : tuningFilesOf(previous)) {
            const std::size_t before = all.size();
            addEarlier(all, readSafetensors(file));
            if (!links || all.size() == before) continue;
            const std::string name =
                fmt::format("{}{:02}.safetensors", kEarlierWeightsPrefix, RunFolder::stageOf(previous) + 1);
            linkFile(file, folder / (file.filename() == kTrainedWeightsFile ? fs::path(name) : file.filename()));
        }
    }
    writeSafetensors(folder / kTrainedWeightsFile, links ? trained : all, at::kFloat);
}

} // namespace

Progress readProgress(const fs::path& checkpoint) {
    const Json stored = readJsonObject(checkpoint / kProgressFile);
    const ConfigSection values(stored, checkpoint / kProgressFile);
    return {.stage = values.get<int>("stage_index"),
            .step = values.get<std::int64_t>("step"),
            .stageIsDone = values.get<bool>("stage_is_done"),
            .position = {values.get<int>("epoch"), values.get<std::int64_t>("next_pack")},
            .updates = values.get<std::int64_t>("updates"),
            .log = readRecordExtent(checkpoint),
            .usedFloat32 = values.get<bool>("used_float32"),
            .rewardSum = values.get<double>("reward_sum", 0),
            .rewardCount = values.get<std::int64_t>("reward_count", 0)};
}

bool trainedInFloat32(const ModelLocation& location) {
    return !location.checkpoint.empty() && !isAdapterFolder(location.checkpoint) &&
           readProgress(location.checkpoint).usedFloat32;
}

void saveCheckpoint(const RunFolder& run, const Progress& progress, const ParameterStore& parameters,
                    const Optimiser& optimiser) {
    StagedFolder folder(run.checkpoint(progress.stage, progress.step));
    writeTrained(parameters.trainedTensors(), run, progress.stage, folder.path());
    if (!progress.stageIsDone) writeSafetensors(folder.path() / kMomentsFile, optimiser.moments(), at::kFloat);
    Json stored = toJson(progress.log);
    stored.update({{"stage_index", progress.stage},
                   {"step", progress.step},
                   {"stage_is_done", progress.stageIsDone},
                   {"epoch", progress.position.epoch},
                   {"next_pack", progress.position.pack},
                   {"updates", progress.updates},
                   {"used_float32", progress.usedFloat32},
                   {"reward_sum", progress.rewardSum},
                   {"reward_count", progress.rewardCount}});
    if (progress.log.last != RunPoint{progress.stage, progress.step}) stored.erase("val_loss");
    writeJson(folder.path() / kProgressFile, stored);
    folder.commit();
}

void restoreOptimiser(Optimiser& optimiser, const fs::path& checkpoint) {
    const fs::path file = checkpoint / kMomentsFile;
    optimiser.restore(readSafetensors(file), readProgress(checkpoint).updates, file);
}

} // namespace tilewright
