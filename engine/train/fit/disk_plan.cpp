#include "engine/train/fit/disk_plan.h"

#include "engine/base/error.h"
#include "engine/hub/weight_files.h"
#include "engine/project/record_settings.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"
#include "engine/train/preparation.h"

#include <linux/magic.h>
#include <sys/vfs.h>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t kFloat = 4;

std::int64_t weightFileBytes(const fs::path& folder) {
    std::int64_t bytes = 0;
    for (const fs::path& file : weightFilesOf(folder)) bytes += static_cast<std::int64_t>(fs::file_size(file));
    return bytes;
}

std::int64_t baseBytes(const Preparation& leg, const PartPlans& parts) {
    if (!leg.assembly) return weightFileBytes(leg.corpus->model().location.folder);
    return weightFileBytes(leg.assembly->decoder.folder) +
           ((parts[Part::Encoder].parameters + parts[Part::Projector].parameters) * kFloat);
}

std::int64_t recordBytes(std::span<const StagePlan> stages, const Settings& settings) {
    constexpr std::int64_t kOfStep = 1100; // its metrics, and their copy for TensorBoard
    constexpr std::int64_t kOfRow = 50;
    std::int64_t lines = 0;
    std::int64_t tokenLosses = 0;
    for (const StagePlan& stage : stages) {
        const double epochs = static_cast<double>(stage.length.steps * stage.length.packsPerStep) /
                              static_cast<double>(stage.packsPerEpoch);
        lines +=
            (stage.length.steps * kOfStep) + std::llround(epochs * static_cast<double>(stage.rowsPerEpoch * kOfRow));
        tokenLosses += std::llround(epochs * static_cast<double>(stage.targetsPerEpoch * kFloat));
    }
    return lines + std::min<std::int64_t>(tokenLosses, std::llround(settings[setting::kTokenLossCap] * (1 << 20)));
}

fs::path nearestExisting(const fs::path& folder) {
    fs::path path = fs::absolute(folder.empty() ? "." : folder);
    while (!fs::exists(path)) path = path.parent_path();
    return path;
}

bool mayClone(const fs::path& folder) {
    struct statfs system{};
    return statfs(nearestExisting(folder).c_str(), &system) == 0 &&
           (system.f_type == BTRFS_SUPER_MAGIC || system.f_type == XFS_SUPER_MAGIC);
}

} // namespace

DiskNeed planDisk(std::span<const Preparation> legs, std::span<const StagePlan> stages) {
    const Settings& settings = legs.front().corpus->settings();
    const std::int64_t saveEvery = settings[setting::kSaveEvery];
    const std::int64_t last = settings[setting::kKeepLast];
    const std::int64_t best = legs.front().validation.rows.empty() ? 0 : settings[setting::kKeepBest];
    DiskNeed need{.records = recordBytes(stages, settings)};
    for (const Preparation& leg : legs) need.base += baseBytes(leg, stages[leg.firstStage].parts);

    PerPart<std::int64_t> trainedSoFar;
    for (const StagePlan& stage : stages) {
        if (!stage.settings[setting::kNewDecoder].empty()) trainedSoFar = {};
        std::int64_t trained = 0;
        std::int64_t withEarlier = 0;
        for (const Part part : kParts) {
            trained += stage.parts[part].trainedParameters;
            withEarlier += trainedSoFar[part] = std::max(trainedSoFar[part], stage.parts[part].trainedParameters);
        }
        const bool linksEarlier = stage.trained.encoderAdapters || stage.trained.decoderAdapters;
        const std::int64_t weights = (linksEarlier ? trained : withEarlier) * kFloat;
        const std::int64_t withMoments = weights + (2 * trained * kFloat);
        const std::int64_t asked = saveEvery > 0 ? (stage.length.steps - 1) / saveEvery : 0;
        need.stageEnds += weights;
        need.checkpoints = std::max(need.checkpoints, std::min(last + best + 1, stage.length.steps - 1) * withMoments);
        need.sureCheckpoints = std::max(need.sureCheckpoints, std::min(last, asked) * withMoments);
    }
    return need;
}

std::int64_t freeDiskBytes(const fs::path& folder) {
    return static_cast<std::int64_t>(fs::space(nearestExisting(folder)).available);
}

void checkDisk(const DiskNeed& need, const fs::path& folder, const std::function<void(std::string_view)>& onNote) {
    const std::int64_t free = freeDiskBytes(folder);
    const std::int64_t sure = (mayClone(folder) ? 0 : need.base) + need.stageEnds + need.sureCheckpoints;
    const std::string place = nearestExisting(folder).string();
    if (sure > free)
        fail("the run needs at least {} of disk for its model and checkpoints, but {} has {} free; make room{} or "
             "choose another --out",
             bytesText(sure), place, bytesText(free), need.sureCheckpoints > 0 ? ", lower --keep-last" : "");
    if (need.total() > free)
        onNote(fmt::format("the run may grow to {}, but {} has {} free; a lower --keep-last needs less",
                           bytesText(need.total()), place, bytesText(free)));
}

} // namespace tilewright
