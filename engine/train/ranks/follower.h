#pragma once

#include "engine/train/training.h"

#include <span>

namespace tilewright {

struct Preparation;

/// Has the followers open the run as rank 0 has, and joins the devices. A `resumed` run's project may differ from the
/// frozen one in its machinery and its paths. Fails if a follower finds other rows.
void openOnFollowers(std::span<const Preparation> legs, const RunFolder& run, const Project* resumed);

/// All that a rank other than 0 does: it obeys orders until its process is ended. It writes nothing into the run.
[[noreturn]] void follow(const std::shared_ptr<Ranks>& ranks);

} // namespace tilewright
