#include "engine/project/run_folder.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr int kRunVersion = 3;
constexpr std::array<std::string_view, 5> kStateNames{"running", "finished", "stopped", "failed", "paused"};

} // namespace

fs::path RunFolder::checkpoint(int stageIndex, std::int64_t step) const {
    return checkpoints() / fmt::format("{:02}-step-{:09}", stageIndex + 1, step);
}

int RunFolder::stageOf(const fs::path& checkpoint) {
    const std::string name = checkpoint.filename();
    int number = 0;
    std::from_chars(name.data(), name.data() + std::min<std::size_t>(2, name.size()), number);
    return number - 1;
}

RunPoint RunFolder::pointOf(const fs::path& checkpoint) {
    const std::string name = checkpoint.filename();
    RunPoint point{.stage = stageOf(checkpoint)};
    std::from_chars(name.data() + (name.rfind('-') + 1), name.data() + name.size(), point.step);
    return point;
}

fs::path RunFolder::scaledModel(int stageIndex) const {
    return path / fmt::format("base-{:02}", stageIndex + 1);
}

fs::path RunFolder::baseModelOf(int stageIndex) const {
    for (int stage = stageIndex; stage >= 0; --stage)
        if (fs::exists(scaledModel(stage))) return scaledModel(stage);
    return baseModel();
}

std::vector<fs::path> RunFolder::savedCheckpoints() const {
    std::vector<fs::path> saved;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(checkpoints(), absent)) {
        const std::string name = entry.path().filename();
        if (!name.starts_with('.') && name.find("-step-") == 2 && entry.is_directory()) saved.push_back(entry.path());
    }
    std::ranges::sort(saved);
    return saved;
}

fs::path RunFolder::latestCheckpointOver(const fs::path& base) const {
    const std::vector<fs::path> saved = savedCheckpoints();
    return !saved.empty() && baseModelOf(stageOf(saved.back())) == base ? saved.back() : fs::path();
}

bool RunFolder::exists() const {
    return fs::is_regular_file(statusFile());
}

std::optional<int> RunFolder::engineProcess() const {
    if (!fs::exists(lockFile())) return std::nullopt;
    const File file = File::openToRead(lockFile());
    flock lock{.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(file.descriptor(), F_GETLK, &lock) != 0) failWithErrno(lockFile());
    return lock.l_type == F_UNLCK ? std::nullopt : std::optional(lock.l_pid);
}

std::string_view nameOf(RunState state) {
    return kStateNames.at(static_cast<std::size_t>(state));
}

RunStatus readRunStatus(const RunFolder& run) {
    // Asked first: an engine that ends between the two reads has written its last state by then.
    const bool hasEngine = run.engineProcess().has_value();
    const std::string file = run.statusFile();
    const Json stored = readJsonObject(file);
    try {
        if (const int version = stored.at("version"); version > kRunVersion)
            fail("{}: a newer Tilewright wrote this run (format {}; this one reads {})", file, version, kRunVersion);
        const auto* state = std::ranges::find(kStateNames, stored.at("state").get<std::string>());
        if (state == kStateNames.end()) fail("{}: unknown state {}", file, stored.at("state").dump());
        RunStatus status{.state = static_cast<RunState>(state - kStateNames.begin()),
                         .message = stored.at("message"),
                         .device = stored.at("device")};
        for (const Json& stage : stored.at("stages")) status.stages.push_back({stage.at("stage"), stage.at("steps")});
        if (status.hasEngine() && !hasEngine) {
            status.state = RunState::Failed;
            status.message = "the engine ended without saving; resume to go on from the last checkpoint";
        }
        return status;
    } catch (const Json::exception& error) {
        fail("{}: {}", file, causeOf(error));
    }
}

void writeRunStatus(const RunFolder& run, const RunStatus& status) {
    Json stages = Json::array();
    for (const PlannedStage& stage : status.stages) stages.push_back({{"stage", stage.name}, {"steps", stage.steps}});
    writeFile(run.statusFile(), jsonLine({{"format", "tilewright-run"},
                                          {"version", kRunVersion},
                                          {"state", nameOf(status.state)},
                                          {"message", status.message},
                                          {"device", status.device},
                                          {"stages", stages}}));
}

} // namespace tilewright
