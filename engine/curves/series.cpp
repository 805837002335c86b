#include "engine/curves/series.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tilewright {

PositionRange PositionRange::within(PositionRange bounds) const {
    return {.first = std::max(first, bounds.first), .last = std::min(last, bounds.last)};
}

void Summary::add(double value) {
    if (!std::isfinite(value)) return;
    ++count;
    sum += value;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    if (value > 0) lowestPositive = std::min(lowestPositive, value);
}

void Summary::add(const Summary& other) {
    count += other.count;
    sum += other.sum;
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    lowestPositive = std::min(lowestPositive, other.lowestPositive);
}

void Series::append(Position position, double value) {
    if (m_open.values.size() % kBlockSize == 0) m_open.blocks.emplace_back();
    m_open.positions.push_back(position);
    m_open.values.push_back(value);
    m_open.blocks.back().add(value);
    m_open.whole.add(value);
    if (m_open.values.size() == kChunkSize) m_full.push_back(std::make_shared<const Chunk>(std::exchange(m_open, {})));
}

Series::Point Series::operator[](std::size_t index) const {
    const Chunk& holder = chunk(index / kChunkSize);
    return {.position = holder.positions[index % kChunkSize], .value = holder.values[index % kChunkSize]};
}

std::size_t Series::lowerBound(Position position) const {
    const auto lastOf = [](const auto& full) { return full->positions.back(); };
    const auto number =
        static_cast<std::size_t>(std::ranges::lower_bound(m_full, position, {}, lastOf) - m_full.begin());
    const std::vector<Position>& positions = chunk(number).positions;
    return number * kChunkSize +
           static_cast<std::size_t>(std::ranges::lower_bound(positions, position) - positions.begin());
}

std::optional<double> Series::valueAt(Position position) const {
    const std::size_t index = lowerBound(position);
    if (index == size() || (*this)[index].position != position) return std::nullopt;
    return (*this)[index].value;
}

Summary Series::summarise(PositionRange range) const {
    return summarise(lowerBound(range.first), lowerBound(range.last + 1));
}

Summary Series::summarise(std::size_t begin, std::size_t end) const {
    Summary summary;
    while (begin < end) {
        const Chunk& holder = chunk(begin / kChunkSize);
        const std::size_t inChunk = begin % kChunkSize;
        if (inChunk == 0 && end - begin >= kChunkSize) {
            summary.add(holder.whole);
            begin += kChunkSize;
        } else if (inChunk % kBlockSize == 0 && end - begin >= kBlockSize) {
            summary.add(holder.blocks[inChunk / kBlockSize]);
            begin += kBlockSize;
        } else {
            summary.add(holder.values[inChunk]);
            ++begin;
        }
    }
    return summary;
}

std::vector<Bucket> Series::buckets(PositionRange range, Position width) const {
    std::vector<Bucket> found;
    const std::size_t end = lowerBound(range.last + 1);
    for (std::size_t begin = lowerBound(range.first); begin < end;) {
        const Position first = (*this)[begin].position;
        const std::size_t next = width == 1 ? begin + 1 : std::min(end, lowerBound((first / width + 1) * width));
        const Summary summary = summarise(begin, next);
        if (summary.count > 0) found.push_back({.positions = {first, (*this)[next - 1].position}, .summary = summary});
        begin = next;
    }
    return found;
}

PositionRange Series::withNeighbours(PositionRange range) const {
    if (const std::size_t first = lowerBound(range.first); first > 0) range.first = (*this)[first - 1].position;
    if (const std::size_t next = lowerBound(range.last + 1); next < size()) range.last = (*this)[next].position;
    return range;
}

} // namespace tilewright
