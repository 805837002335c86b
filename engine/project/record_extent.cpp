#include "engine/project/record_extent.h"

#include "engine/base/config_section.h"
#include "engine/base/file_sharing.h"
#include "engine/project/checkpoint_list.h"
#include "engine/project/tensorboard.h"
#include "engine/project/token_losses.h"

namespace tilewright {
namespace fs = std::filesystem;
namespace {

auto linesOf(const RunFolder& run, const RecordExtent& extent) {
    return std::array{std::pair{run.metricsFile(), extent.metricsBytes},
                      std::pair{run.samplesFile(), extent.samplesBytes},
                      std::pair{generationsFile(run), extent.generationsBytes}};
}

} // namespace

RecordExtent readRecordExtent(const fs::path& checkpoint) {
    const Json stored = readJsonObject(checkpoint / kProgressFile);
    const ConfigSection values(stored, checkpoint / kProgressFile);
    return {.last = RunFolder::pointOf(checkpoint),
            .metricsBytes = values.get<std::uint64_t>("metrics_bytes"),
            .samplesBytes = values.get<std::uint64_t>("samples_bytes"),
            .generationsBytes = values.get<std::uint64_t>("generations_bytes", 0),
            .validationLoss = values.has("val_loss") ? std::optional(values.get<double>("val_loss")) : std::nullopt};
}

Json toJson(const RecordExtent& extent) {
    Json stored{{"metrics_bytes", extent.metricsBytes},
                {"samples_bytes", extent.samplesBytes},
                {"generations_bytes", extent.generationsBytes}};
    if (extent.validationLoss) stored["val_loss"] = *extent.validationLoss;
    return stored;
}

void cutRecords(const RunFolder& run, const RecordExtent& kept) {
    for (const auto& [file, bytes] : linesOf(run, kept))
        if (fs::exists(file) && fs::file_size(file) > bytes) fs::resize_file(file, bytes);
    cutTokenLosses(run, kept.last);
    cutTensorBoard(run, kept.last);
}

void copyRecords(const RunFolder& parent, const RunFolder& branch, const fs::path& checkpoint) {
    const RecordExtent extent = readRecordExtent(checkpoint);
    for (const auto& [file, bytes] : linesOf(parent, extent))
        if (fs::exists(file)) cloneFile(file, branch.path / file.filename());
    copyTokenLosses(parent, branch, extent.last);
    if (fs::exists(tensorBoardFolder(parent)))
        fs::copy(tensorBoardFolder(parent), tensorBoardFolder(branch), fs::copy_options::recursive);
    cutRecords(branch, extent);
}

} // namespace tilewright
