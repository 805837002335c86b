#include "widgets/packs/buffer_replay.h"

#include "engine/data/packing/sample_order.h"

namespace tilewright {

BufferReplay::BufferReplay(std::shared_ptr<const StagePacks> packs, std::int64_t arrivals, const Job& job)
    : m_packs(std::move(packs)), m_packer(m_packs->limit, m_packs->corpus->packConfig().openBuffers) {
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
