#include "engine/train/ranks/rank_place.h"

#include "engine/base/environment.h"
#include "engine/base/error.h"
#include "engine/base/number.h"
#include "engine/base/parallel.h"
#include "engine/project/rank_settings.h"
#include "engine/project/setting_list.h"

#include <algorithm>
#include <limits>
#include <optional>

namespace tilewright {
namespace {

constexpr int kMostPort = 65535;
constexpr int kAny = std::numeric_limits<int>::max();

/// Without a `fallback` the variable must be set.
int numberIn(const char* name, int least, int most, std::optional<int> fallback = {}) {
    const std::string text = environmentVariable(name);
    if (text.empty() && fallback) return *fallback;
    if (text.empty()) fail<UsageError>("the environment names several ranks, but lacks {}", name);
    const std::optional<int> number = parseNumber<int>(text);
    if (!number || *number < least || *number > most)
        fail<UsageError>("{} must be a whole number from {} to {}, not \"{}\"", name, least, most, text);
    return *number;
}

bool isLoopback(std::string_view host) {
    return host == "localhost" || host == "::1" || host.starts_with("127.");
}

/// gpu03 of "gpu[03-06,09],other".
std::string firstNodeOf(std::string nodes) {
    for (std::size_t open = 0; (open = nodes.find('[')) < nodes.find(',');) {
        const std::size_t end = std::min(nodes.find_first_of(",-]", open), nodes.size());
        nodes.erase(end, std::min(nodes.find(']', open), nodes.size()) + 1 - end).erase(open, 1);
    }
    return nodes.substr(0, nodes.find(','));
}

RankPlace placeByLauncher(int size) {
    RankPlace place{.rank = numberIn("RANK", 0, size - 1),
                    .size = size,
                    .starter = RankPlace::Starter::Launcher,
                    .host = environmentVariable("MASTER_ADDR"),
                    .port = numberIn("MASTER_PORT", 1, kMostPort),
                    .launcherServes = environmentVariable("TORCHELASTIC_USE_AGENT_STORE") == "True"};
    place.localSize = numberIn("LOCAL_WORLD_SIZE", 1, size, isLoopback(place.host) ? size : 1);
    place.localRank = numberIn("LOCAL_RANK", 0, size - 1, place.rank % place.localSize);
    return place;
}

RankPlace placeBySlurm(int size) {
    RankPlace place{.rank = numberIn("SLURM_PROCID", 0, size - 1),
                    .size = size,
                    .starter = RankPlace::Starter::Slurm,
                    .host = environmentVariable("MASTER_ADDR")};
    if (place.host.empty()) place.host = firstNodeOf(environmentVariable("SLURM_STEP_NODELIST"));
    // Jobs that share a node must not share a port. These lie below the ones that the kernel hands out.
    place.port = numberIn("MASTER_PORT", 1, kMostPort, 20000 + (numberIn("SLURM_JOB_ID", 0, kAny, 0) % 10000));
    const int nodes = numberIn("SLURM_STEP_NUM_NODES", 1, size, isLoopback(place.host) ? 1 : size);
    place.localSize = (size + nodes - 1) / nodes;
    place.localRank = numberIn("SLURM_LOCALID", 0, size - 1, place.rank % place.localSize);
    return place;
}

/// A batch script sees SLURM_NTASKS although it is one process, so that alone does not count.
int slurmTasks() {
    return numberIn("SLURM_STEP_NUM_TASKS", 1, kAny,
                    environmentVariable("MASTER_ADDR").empty() ? 1 : numberIn("SLURM_NTASKS", 1, kAny, 1));
}

} // namespace

RankPlace placeAmongRanks(const Settings& settings) {
    RankPlace place{.size = settings[setting::kRanks], .localSize = settings[setting::kRanks]};
    if (const int size = numberIn("WORLD_SIZE", 1, kAny, 1); size > 1)
        place = placeByLauncher(size);
    else if (slurmTasks() > 1)
        place = placeBySlurm(slurmTasks());
    if (place.isOneMachine() && !place.launcherServes) place.host = kLoopback;
    if (place.host.empty()) fail<UsageError>("the environment names several ranks, but lacks MASTER_ADDR");
    return place;
}

Settings withOwnMachinery(Settings settings) {
    const RankPlace place = placeAmongRanks(settings);
    if (place.size == 1) return settings;
    // Slurm may have given each task its own cores, and a single GPU that it sees as number 0.
    const bool bySlurm = place.starter == RankPlace::Starter::Slurm;
    if (settings[setting::kThreads] == 0) {
        const int share = std::max(1, threadCount(0) / place.localSize);
        settings.set(setting::kThreads.key, bySlurm ? numberIn("SLURM_CPUS_PER_TASK", 1, 1024, share) : share);
    }
    const std::string visible = environmentVariable("CUDA_VISIBLE_DEVICES");
    if (place.localRank == 0 || (bySlurm && !visible.empty() && visible.find(',') == std::string::npos))
        return settings;
    constexpr std::string_view kPrefix = "cuda:";
    const std::string device = settings[setting::kDevice];
    const std::optional<int> first = device.starts_with(kPrefix) ? parseNumber<int>(device.substr(kPrefix.size())) : 0;
    if (device != "cpu" && first)
        settings.set(setting::kDevice.key, fmt::format("{}{}", kPrefix, std::int64_t{*first} + place.localRank));
    return settings;
}

} // namespace tilewright
