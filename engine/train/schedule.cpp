#include "engine/train/schedule.h"

#include "engine/base/error.h"
#include "engine/project/setting_list.h"

#include <cmath>
#include <numbers>

namespace tilewright {

double rateFactor(std::int64_t step, const StageLength& length) {
    const auto done = static_cast<double>(step - 1);
    const auto warmup = static_cast<double>(length.warmupSteps);
    if (done < warmup) return done / warmup;
    const double progress = (done - warmup) / std::max(1.0, static_cast<double>(length.steps) - warmup);
    return 0.5 * (1 + std::cos(std::numbers::pi * progress));
}

PackSequence::PackSequence(const Corpus& corpus, std::span<const std::int64_t> heldOut, int stage, int packsPerStep,
                           DataPosition start, std::int64_t steps)
    : m_corpus(&corpus), m_heldOut(heldOut), m_stage(stage), m_packsPerStep(packsPerStep), m_position(start),
      m_stepsLeft(steps) {}

/// The packs of a step that is being put together.
struct PackSequence::Gathering {
    /// The n-th packs of joined steps share a pack as far as they fit, so that a step keeps about its usual number.
    void add(const SampleKey& key, Load load, std::int64_t place) {
        Slot& slot = slots[place];
        if (!slot.pack || !(slot.load + load).fitsIn(limit)) {
            slot = {packs.size()};
            packs.emplace_back();
        }
        packs[slot.pack.value_or(0)].samples.push_back(key);
        slot.load = slot.load + load;
    }

    struct Slot {
        std::optional<std::size_t> pack;
        Load load;
    };

    Load limit;
    std::vector<Slot> slots;
    std::vector<PackOrder> packs;
    std::int64_t keptTokens = 0; ///< as they were planned
};

void PackSequence::restart(DataPosition start, std::int64_t steps, RowSieve sieve) {
    if (start.epoch != m_position.epoch) m_epoch.reset();
    m_position = start;
    m_stepsLeft = steps;
    m_sieve = std::move(sieve);
    m_packs.clear();
    m_spans.clear();
}

std::optional<PackOrder> PackSequence::next() {
    if (m_packs.empty()) orderStep();
    if (m_packs.empty()) return std::nullopt;
    PackOrder order = std::move(m_packs.front());
    m_packs.pop_front();
    return order;
}

std::int64_t PackSequence::nextSpan() {
    if (m_spans.empty()) orderStep();
    if (m_spans.empty()) return 0;
    const std::int64_t span = m_spans.front();
    m_spans.pop_front();
    return span;
}

void PackSequence::orderStep() {
    Gathering step{.limit = m_corpus->packConfig().limit, .slots = std::vector<Gathering::Slot>(m_packsPerStep)};
    std::int64_t span = 0;
    for (bool isWhole = false; !isWhole && m_stepsLeft > 0; --m_stepsLeft, ++span) {
        const std::int64_t plannedTokens = gatherPlannedStep(step);
        isWhole = !step.packs.empty() && (2 * step.keptTokens >= plannedTokens || m_position.pack == 0);
    }
    if (step.packs.empty()) return;
    for (PackOrder& pack : step.packs) {
        pack.after = m_position;
        for (const SampleKey& key : pack.samples) step.packs.front().rowsOfStep.push_back(key.row);
    }
    step.packs.back().endsStep = true;
    std::ranges::move(step.packs, std::back_inserter(m_packs));
    m_spans.push_back(span);
}

std::int64_t PackSequence::gatherPlannedStep(Gathering& step) {
    if (!m_epoch) m_epoch = planEpoch(*m_corpus, m_heldOut, m_stage, m_position.epoch);
    const EpochPlan& epoch = *m_epoch;
    if (m_position.pack >= epoch.packs.packCount())
        fail("epoch {} has no pack {}", m_position.epoch + 1, m_position.pack + 1);
    const auto seed = static_cast<std::uint64_t>(m_corpus->settings()[setting::kSeed]);
    const std::int64_t end = std::min<std::int64_t>(m_position.pack + m_packsPerStep, epoch.packs.packCount());
    std::int64_t plannedTokens = 0;
    for (std::int64_t pack = m_position.pack; pack < end; ++pack)
        for (const std::uint32_t member : epoch.packs.pack(pack)) {
            const auto [row, copy] = epoch.samples[member];
            const Load planned = epoch.loads[member];
            plannedTokens += planned.tokens;
            const std::optional<Load> load = m_sieve ? m_sieve(row, planned) : planned;
            if (!load) continue;
            step.keptTokens += planned.tokens;
            step.add({seed, m_stage, m_position.epoch, row, copy}, *load, pack - m_position.pack);
        }
    m_position.pack = end;
    if (end == epoch.packs.packCount()) {
        m_position = {.epoch = m_position.epoch + 1};
        m_epoch.reset();
    }
    return plannedTokens;
}

} // namespace tilewright
