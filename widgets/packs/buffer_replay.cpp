#include "widgets/packs/buffer_replay.h"

#include "engine/data/packing/sample_order.h"

namespace tilewright {
namespace {

/// InternVL's packer counts a picture's tiles for every row that has it.
std::shared_ptr<const StagePacks> withRowsApart(StagePacks packs) {
    for (std::size_t sample = 0; sample < packs.epoch.loads.size(); ++sample)
        if (int& tiles = packs.epoch.loads[sample].tiles; tiles == 0)
            tiles = packs.corpus->summary(packs.epoch.samples[sample].row).load.tiles;
    return std::make_shared<const StagePacks>(std::move(packs));
}

} // namespace

BufferReplay::BufferReplay(const std::shared_ptr<const StagePacks>& packs, std::int64_t arrivals, const Job& job)
    : m_packs(withRowsApart(*packs)), m_packer(m_packs->limit, m_packs->corpus->packConfig().openBuffers) {
    Random random = m_packs->draws();
    m_order = shuffledIndices(m_packs->epoch.loads.size(), random);
    for (; m_arrivals + 1 < std::min(arrivals, std::ssize(m_order)); ++m_arrivals) {
        if (job.stop.stop_requested()) throw Cancelled();
        m_packer.add(m_order[m_arrivals], m_packs->epoch.loads[m_order[m_arrivals]]);
    }
    advance();
}

void BufferReplay::advance() {
    if (isAtEnd()) return;
    const std::uint32_t sample = m_order[m_arrivals++];
    const Load load = m_packs->epoch.loads[sample];
    m_sample = m_packs->contentsOf({&sample, 1});
    m_buffers.clear();
    for (const StreamingBuffers::Buffer& open : m_packer.open())
        m_buffers.push_back({.contents = m_packs->contentsOf(open.members), .excess = m_packer.excess(open, load)});
    m_arrival = m_packer.add(sample, load);
    if (m_arrival.refusals == std::ssize(m_buffers)) m_buffers.emplace_back();
}

} // namespace tilewright
