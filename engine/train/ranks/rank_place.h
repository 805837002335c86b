#pragma once

#include <cstdint>
#include <string>

namespace tilewright {

class Settings;

inline constexpr const char* kLoopback = "127.0.0.1";

/// Where this process stands among those that train a run. Rank 0 leads, and the others follow its orders.
struct RankPlace {
    enum class Starter : std::uint8_t {
        Leader,   ///< rank 0 has yet to start the others
        Launcher, ///< torchrun, or whatever sets its variables
        Slurm,
    };

    int rank = 0;
    int size = 1;
    int localRank = 0; ///< among those of this machine
    int localSize = 1;
    Starter starter = Starter::Leader;
    std::string host = kLoopback; ///< of the rendezvous
    int port = 0;
    bool launcherServes = false; ///< the rendezvous, which is otherwise rank 0's to serve

    [[nodiscard]] bool isOneMachine() const { return localSize == size; }
};

/// What torchrun's or Slurm's variables say, or else rank 0 of the `ranks` setting. Starts and contacts nothing.
/// Throws UsageError if the variables are incomplete or make no sense.
[[nodiscard]] RankPlace placeAmongRanks(const Settings& settings);

/// With `device` and `threads` narrowed to this rank's own GPU and its share of the cores.
[[nodiscard]] Settings withOwnMachinery(Settings settings);

} // namespace tilewright
