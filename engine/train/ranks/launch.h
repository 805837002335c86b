#pragma once

#include "engine/train/ranks/rank_place.h"

#include <sys/types.h>

#include <vector>

namespace tilewright {

/// A socket for the rendezvous: on loopback alone if all ranks are on this machine. Fills in a port of 0.
[[nodiscard]] int listenForRanks(RankPlace& place);

/// Starts ranks 1 and up as copies of this process, with torchrun's variables. They die with the calling thread.
[[nodiscard]] std::vector<pid_t> startFollowers(const RankPlace& place);

/// Waits until the child has ended and says how, as in "was killed by signal 9". Leaves it to be reaped.
[[nodiscard]] std::string awaitEnd(pid_t child);

} // namespace tilewright
