#pragma once

#include "engine/data/packing/packing.h"

namespace tilewright {

/// InternVL's streaming packer, one sample at a time. Unlike upstream it splits and drops nothing.
class StreamingBuffers {
public:
    struct Buffer {
        Load load;
        std::vector<std::uint32_t> members;
    };

    /// Why a buffer became a pack.
    enum class Departure : std::uint8_t { None, TokensFull, TilesFull, TooManyOpen };

    struct Arrival {
        int refusals = 0; ///< the open buffers that turned the sample away
        Departure departure = Departure::None;
    };

    StreamingBuffers(Load limit, int bufferCount);

    /// Puts the sample into the first open buffer with room for it, or into a new one. It must fit an empty pack.
    Arrival add(std::uint32_t sample, Load load);
    /// Emits the buffers that are still open.
    void flush();

    /// By how much a sample would pass each limit in that buffer: 0 in both if it has room.
    [[nodiscard]] Load excess(const Buffer& buffer, Load load) const;
    /// In the order that the next sample will try them: most tiles first.
    [[nodiscard]] const std::vector<Buffer>& open() const { return m_open; }
    [[nodiscard]] const PackPlan& emitted() const { return m_emitted; }

private:
    void emitFirst();

    Load m_limit;
    int m_bufferCount;
    std::vector<Buffer> m_open;
    PackPlan m_emitted;
};

} // namespace tilewright
