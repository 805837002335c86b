#include "engine/data/packing/packing_buffers.h"

#include "engine/base/error.h"

#include <algorithm>

namespace tilewright {

StreamingBuffers::StreamingBuffers(Load limit, int bufferCount) : m_limit(limit), m_bufferCount(bufferCount) {
    if (bufferCount < 1) fail("pack: InternVL's packer needs at least one buffer, not {}", bufferCount);
}

Load StreamingBuffers::excess(const Buffer& buffer, Load load) const {
    const Load over = load - (m_limit - buffer.load);
    return {.tokens = std::max(0, over.tokens), .tiles = std::max(0, over.tiles)};
}

StreamingBuffers::Arrival StreamingBuffers::add(std::uint32_t sample, Load load) {
    Buffer buffer;
    const auto host = std::ranges::find_if(m_open, [&](const Buffer& open) { return excess(open, load) == Load{}; });
    Arrival arrival{.refusals = static_cast<int>(host - m_open.begin())};
    if (host != m_open.end()) {
        buffer = std::move(*host);
        m_open.erase(host);
    }
    buffer.load = buffer.load + load;
    buffer.members.push_back(sample);

    if (buffer.load.tokens == m_limit.tokens) {
        m_emitted.addPack(buffer.members);
        arrival.departure = Departure::TokensFull;
        return arrival;
    }
    const auto lighter =
        std::ranges::find_if(m_open, [&](const Buffer& open) { return open.load.tiles < buffer.load.tiles; });
    m_open.insert(lighter, std::move(buffer));
    if (m_limit.tiles > 0 && m_open.front().load.tiles == m_limit.tiles) {
        arrival.departure = Departure::TilesFull;
    } else if (std::ssize(m_open) > m_bufferCount) {
        arrival.departure = Departure::TooManyOpen;
    }
    if (arrival.departure != Departure::None) emitFirst();
    return arrival;
}

void StreamingBuffers::flush() {
    while (!m_open.empty()) emitFirst();
}

void StreamingBuffers::emitFirst() {
    m_emitted.addPack(m_open.front().members);
    m_open.erase(m_open.begin());
}

} // namespace tilewright
