#pragma once

#include "engine/train/ranks/shared_packs.h"
#include "engine/train/step_runner.h"

namespace tilewright {

/// A StepRunner whose work all ranks share. On rank 0, next() returns what a single rank's would.
class SharedSteps {
public:
    /// On rank 0 this has the followers make theirs, whose `packs` are empty. `journal` names the edits that the
    /// stage's corpus has taken since the run began.
    SharedSteps(const StageContext& stage, const Objective& objective, MemoryPlan& memory, PackLoader::Source packs,
                const std::string& journal = {});
    SharedSteps(const SharedSteps&) = delete;
    SharedSteps& operator=(const SharedSteps&) = delete;

    [[nodiscard]] StepWork next();
    /// A follower's part in next(), with what is left of the order.
    void follow(Message& order);

private:
    struct Step {
        SharedPacks packs;
        std::vector<std::int64_t> rows;
        std::vector<std::size_t> packSizes; ///< as planned; only rank 0 has these and `after`
        DataPosition after;
    };

    [[nodiscard]] std::optional<Step> planStep() const;
    void enqueue(Step step);
    [[nodiscard]] std::optional<PackOrder> nextOwnPack();
    [[nodiscard]] StepWork runStep();

    StageContext m_stage;
    Ranks* m_ranks; ///< null on a single one
    PackLoader::Source m_source;
    std::deque<Step> m_steps; ///< the next one, and one more for the loaders to work on meanwhile
    std::deque<PackOrder> m_ownPacks;
    StepRunner m_runner;
};

} // namespace tilewright
