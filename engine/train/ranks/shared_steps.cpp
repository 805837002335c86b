#include "engine/train/ranks/shared_steps.h"

#include "engine/ops/tensor_memory.h"

#include <algorithm>

namespace tilewright {

SharedSteps::SharedSteps(const StageContext& stage, const Objective& objective, MemoryPlan& memory,
                         PackLoader::Source packs, const std::string& journal)
    : m_stage(stage), m_ranks(stage.prepared.ranks.get()), m_source(std::move(packs)),
      m_runner(stage, objective, memory, [this] { return m_ranks != nullptr ? nextOwnPack() : m_source(); }) {
    if (m_ranks != nullptr && m_ranks->leads()) m_ranks->order(Message::of(Order::BeginSteps, journal));
}

StepWork SharedSteps::next() {
    if (m_ranks == nullptr) return m_runner.next();
    Message order = Message::of(Order::Step, m_stage.progress.rewardSum, m_stage.progress.rewardCount);
    while (m_steps.size() < 2) {
        std::optional<Step> step = planStep();
        if (!step) break;
        order.put(true);
        step->packs.put(order);
        order.put(step->rows);
        enqueue(*std::move(step));
    }
    order.put(false);
    m_ranks->order(std::move(order));
    return runStep();
}

void SharedSteps::follow(Message& order) {
    while (order.take<bool>()) enqueue({SharedPacks(order), order.take<std::vector<std::int64_t>>()});
    resetPeakTensorBytes(m_stage.model.device()); // on rank 0 the step's report does
    std::ignore = runStep();
}

std::optional<SharedSteps::Step> SharedSteps::planStep() const {
    Step step;
    std::vector<PackOrder> packs;
    while (packs.empty() || !packs.back().endsStep) {
        std::optional<PackOrder> pack = m_source();
        if (!pack) return std::nullopt;
        step.packSizes.push_back(pack->samples.size());
        packs.push_back(*std::move(pack));
    }
    step.packs.add(packs, m_stage.model.config(), m_stage.plan(), *m_stage.prepared.corpus, m_ranks->size());
    step.rows = packs.front().rowsOfStep;
    step.after = packs.back().after;
    return step;
}

void SharedSteps::enqueue(Step step) {
    std::vector<PackOrder> own = step.packs.packsOf(*m_ranks);
    own.front().rowsOfStep = step.rows;
    own.back().endsStep = true;
    std::ranges::move(own, std::back_inserter(m_ownPacks));
    m_steps.push_back(std::move(step));
}

std::optional<PackOrder> SharedSteps::nextOwnPack() {
    if (m_ownPacks.empty()) return std::nullopt;
    PackOrder pack = std::move(m_ownPacks.front());
    m_ownPacks.pop_front();
    return pack;
}

StepWork SharedSteps::runStep() {
    StepWork work = m_runner.next();
    Step step = std::move(m_steps.front());
    m_steps.pop_front();
    work.samples = step.packs.gather(*m_ranks, work.samples);
    work.packSizes = std::move(step.packSizes);
    work.after = step.after;
    work.waitSeconds = std::ranges::max(m_ranks->exchange(work.waitSeconds));
    work.peakBytes = std::ranges::max(m_ranks->exchange(peakTensorBytes(m_stage.model.device())));
    return work;
}

} // namespace tilewright
