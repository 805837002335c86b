#pragma once

#include "engine/data/packing/packing_buffers.h"
#include "widgets/packs/pack_model.h"

namespace tilewright {

/// Feeds an epoch's samples to InternVL's packer in the trainer's order, and keeps what the last one met.
class BufferReplay {
public:
    struct Buffer {
        PackContents contents; ///< before the sample
        Load excess;           ///< by which the sample would pass each limit here
    };

    /// Goes as far as the arrival number `arrivals`, from 1. The epoch must have samples.
    BufferReplay(const std::shared_ptr<const StagePacks>& packs, std::int64_t arrivals, const Job& job = {});

    /// Lets the next sample arrive, if there is one.
    void advance();

    [[nodiscard]] std::int64_t arrivals() const { return m_arrivals; }
    [[nodiscard]] bool isAtEnd() const { return m_arrivals == std::ssize(m_order); }
    /// The sample that arrived last, as a pack of one.
    [[nodiscard]] const PackContents& sample() const { return m_sample; }
    /// In the order in which it tried them, and then the one that it opened, if it did.
    [[nodiscard]] const std::vector<Buffer>& buffers() const { return m_buffers; }
    [[nodiscard]] StreamingBuffers::Arrival arrival() const { return m_arrival; }
    [[nodiscard]] const StreamingBuffers& packer() const { return m_packer; }

private:
    std::shared_ptr<const StagePacks> m_packs;
    std::vector<std::uint32_t> m_order;
    StreamingBuffers m_packer;
    std::int64_t m_arrivals = 0;
    PackContents m_sample;
    std::vector<Buffer> m_buffers;
    StreamingBuffers::Arrival m_arrival;
};

} // namespace tilewright
