#pragma once

#include "engine/project/run_events.h"

namespace tilewright {

struct BranchRequest {
    /// Is moved back to the last place that a branch can start from: a checkpoint, the start of a stage, or that of
    /// the run. The end of a stage is given as the start of the next.
    RunPoint from;
    std::vector<RunEvent> changes; ///< as steerRun() takes them; they hold from the branch point on
    bool keepsLaterChanges = true; ///< those made in the parent after the branch point, each at its own step
};

/// Makes `branch` a stopped run that has its parent's history up to the point that it returns, and needs the parent
/// no more. `branch` must be absent or empty.
RunPoint branchRun(const RunFolder& parent, const RunFolder& branch, const BranchRequest& request);

} // namespace tilewright
