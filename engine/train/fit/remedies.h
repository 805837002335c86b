#pragma once

#include "engine/train/fit/stage_demand.h"

namespace tilewright {

/// What planStageParts() needs to plan the stage again with other settings.
struct StageOrigin {
    StageSpec spec;
    PartPlans before;
    std::vector<TokenId> newTokens;
};

/// Lines of options, with any one of which the stage fits. Each has been planned, on the real rows.
[[nodiscard]] std::vector<std::string> remediesFor(const StageDemand& demand, const StageOrigin& origin,
                                                   const Job& job);

} // namespace tilewright
