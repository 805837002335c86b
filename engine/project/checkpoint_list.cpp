#include "engine/project/checkpoint_list.h"

#include "engine/base/config_section.h"
#include "engine/project/record_settings.h"

#include <algorithm>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

CheckpointInfo describe(const fs::path& checkpoint) {
    const Json stored = readJsonObject(checkpoint / kProgressFile);
    const ConfigSection values(stored, checkpoint / kProgressFile);
    CheckpointInfo info{.path = checkpoint,
                        .id = RunFolder::pointOf(checkpoint),
                        .endsStage = values.get<bool>("stage_is_done"),
                        .isPinned = fs::exists(RunFolder::pinOf(checkpoint))};
    if (values.has("val_loss")) info.validationLoss = values.get<double>("val_loss");
    for (const fs::directory_entry& entry : fs::directory_iterator(checkpoint))
        if (entry.is_regular_file()) info.bytes += entry.file_size();
    return info;
}

/// Does nothing on a file system without links.
void linkBest(const RunFolder& run, const fs::path& checkpoint) {
    const fs::path aside = run.checkpoints() / ".best";
    std::error_code error;
    fs::create_directory_symlink(run.checkpoints().filename() / checkpoint.filename(), aside, error);
    if (!error) fs::rename(aside, run.path / "best", error);
}

} // namespace

std::vector<CheckpointInfo> listCheckpoints(const RunFolder& run) {
    std::vector<CheckpointInfo> checkpoints;
    for (const fs::path& path : run.savedCheckpoints()) {
        try {
            checkpoints.push_back(describe(path));
        } catch (const std::exception&) {
            if (fs::exists(path)) throw; // else it has just been pruned
        }
    }
    if (const std::vector<CheckpointInfo> ranked = bestFirst(checkpoints); !ranked.empty())
        std::ranges::find(checkpoints, ranked.front().id, &CheckpointInfo::id)->isBest = true;
    return checkpoints;
}

std::vector<CheckpointInfo> bestFirst(std::span<const CheckpointInfo> checkpoints) {
    std::vector<CheckpointInfo> ranked;
    for (const CheckpointInfo& checkpoint : checkpoints) {
        if (!checkpoint.validationLoss) continue;
        if (!ranked.empty() && ranked.back().id.stage != checkpoint.id.stage) ranked.clear();
        ranked.push_back(checkpoint);
    }
    std::ranges::stable_sort(ranked, {}, &CheckpointInfo::validationLoss);
    return ranked;
}

std::vector<CheckpointInfo> bestToKeep(std::span<const CheckpointInfo> checkpoints, const Settings& settings) {
    std::vector<CheckpointInfo> ranked = bestFirst(checkpoints);
    ranked.resize(std::min<std::size_t>(ranked.size(), std::max(settings[setting::kKeepBest], 1)));
    return ranked;
}

void pruneCheckpoints(const RunFolder& run, const Settings& settings) {
    const int last = settings[setting::kKeepLast];
    for (const fs::directory_entry& entry : fs::directory_iterator(run.checkpoints()))
        if (entry.path().filename().string().starts_with('.')) fs::remove_all(entry.path());
    const std::vector<CheckpointInfo> all = listCheckpoints(run);
    const std::vector<CheckpointInfo> ranked = bestToKeep(all, settings);
    if (!ranked.empty()) linkBest(run, ranked.front().path);
    for (const CheckpointInfo& old : std::span(all).first(all.size() - std::min<std::size_t>(all.size(), last))) {
        if (old.endsStage || old.isPinned || std::ranges::count(ranked, old.id, &CheckpointInfo::id) > 0) continue;
        // Hidden first, so that a half-removed one is never taken for a checkpoint.
        const fs::path hidden = run.checkpoints() / ("." + old.path.filename().string());
        fs::rename(old.path, hidden);
        fs::remove_all(hidden);
    }
}

} // namespace tilewright
