#include "engine/data/packing/packing.h"

#include "engine/base/error.h"
#include "engine/data/packing/packing_buffers.h"
#include "engine/data/packing/packing_planner.h"
#include "engine/data/packing/packing_totals.h"
#include "engine/data/packing/sample_order.h"

#include <cmath>
#include <limits>

namespace tilewright {
namespace {

constexpr std::int64_t kSamplesPerReport = 65536;

void requirePackable(std::span<const Load> samples, Load limit) {
    if (limit.tokens < 1 || limit.tiles < 0)
        fail("pack: a limit of {} tokens and {} tiles holds nothing", limit.tokens, limit.tiles);
    constexpr std::size_t kMaxSamples = std::numeric_limits<std::int32_t>::max();
    if (samples.size() > kMaxSamples) fail("pack: {} samples are over the limit of {}", samples.size(), kMaxSamples);
    for (std::size_t index = 0; index < samples.size(); ++index) {
        const Load sample = samples[index];
        if (!Load{}.fitsIn(sample) || !sample.fitsIn(limit))
            fail("pack: sample {} has {} tokens and {} tiles; a pack holds {} and {}", index, sample.tokens,
                 sample.tiles, limit.tokens, limit.tiles);
    }
}

/// The planner's own order runs from the largest samples to the smallest.
PackPlan shuffledPacks(const PackPlan& plan, Random& random) {
    PackPlan shuffled;
    shuffled.members.reserve(plan.members.size());
    for (const std::uint32_t index : shuffledIndices(plan.packCount(), random)) {
        shuffled.addPack(plan.pack(index));
        random.shuffle(std::span(shuffled.members).last(plan.pack(index).size()));
    }
    return shuffled;
}

} // namespace

PackPlan packSamples(std::span<const Load> samples, const PackConfig& config, Random random, const Job& job) {
    requirePackable(samples, config.limit);
    const std::vector<std::uint32_t> order = shuffledIndices(samples.size(), random);
    if (config.packer == Packer::Best) return shuffledPacks(planPacks(samples, order, config, random, job), random);

    StreamingBuffers buffers(config.limit, config.openBuffers);
    for (std::int64_t done = 0; done < std::ssize(order); ++done) {
        if (done % kSamplesPerReport == 0) job.report(kPlanningTask, done, std::ssize(order));
        buffers.add(order[done], samples[order[done]]);
    }
    buffers.flush();
    return buffers.emitted();
}

PackStatistics measurePacks(std::span<const Load> samples, const PackPlan& plan, Load limit) {
    const TotalLoad total(samples);
    const auto fill = [&](std::int64_t used, std::int64_t room) {
        return used == 0 ? 0 : static_cast<double>(used) / static_cast<double>(room * plan.packCount());
    };
    return {.samples = std::ssize(samples),
            .packs = plan.packCount(),
            .lowerBound = static_cast<std::int64_t>(std::ceil(total.inPacks(limit))),
            .tokenFill = fill(total.tokens, limit.tokens),
            .tileFill = fill(total.tiles, limit.tiles)};
}

} // namespace tilewright
