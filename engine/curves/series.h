#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace tilewright {

/// A step's place on the axis that runs through all stages, from 1.
using Position = std::int64_t;

/// Both ends belong to it. Empty if `first` exceeds `last`.
struct PositionRange {
    Position first = 1;
    Position last = 0;

    [[nodiscard]] Position size() const { return last - first + 1; }
    [[nodiscard]] bool contains(Position position) const { return first <= position && position <= last; }
    [[nodiscard]] PositionRange within(PositionRange bounds) const;
};

/// Of finite values.
struct Summary {
    std::int64_t count = 0;
    double sum = 0;
    double lowest = std::numeric_limits<double>::infinity();
    double lowestPositive = std::numeric_limits<double>::infinity();
    double highest = -std::numeric_limits<double>::infinity();

    void add(double value);
    void add(const Summary& other);
    [[nodiscard]] double mean() const { return sum / static_cast<double>(count); }
};

struct Bucket {
    PositionRange positions; ///< of its first and its last point
    Summary summary;
};

/// One figure at some of a run's steps. Copies share nearly all their points, and a summary of any range takes a few
/// hundred operations, so drawing costs by the pixel and not by the step.
class Series {
public:
    struct Point {
        Position position;
        double value;
    };

    /// Positions must rise.
    void append(Position position, double value);

    [[nodiscard]] std::size_t size() const { return m_full.size() * kChunkSize + m_open.values.size(); }
    [[nodiscard]] Point operator[](std::size_t index) const;
    /// The index of the first point at or after `position`.
    [[nodiscard]] std::size_t lowerBound(Position position) const;
    [[nodiscard]] std::optional<double> valueAt(Position position) const;
    [[nodiscard]] Summary summarise(PositionRange range) const;
    /// The finite points of `range`, gathered between the multiples of `width`, so that panning regroups none.
    [[nodiscard]] std::vector<Bucket> buckets(PositionRange range, Position width) const;
    /// Widened to the next point on either side.
    [[nodiscard]] PositionRange withNeighbours(PositionRange range) const;

private:
    static constexpr std::size_t kBlockSize = 32;
    static constexpr std::size_t kChunkSize = 2048;

    struct Chunk {
        std::vector<Position> positions;
        std::vector<double> values;
        std::vector<Summary> blocks;
        Summary whole;
    };

    [[nodiscard]] Summary summarise(std::size_t begin, std::size_t end) const;
    [[nodiscard]] const Chunk& chunk(std::size_t number) const {
        return number < m_full.size() ? *m_full[number] : m_open;
    }

    std::vector<std::shared_ptr<const Chunk>> m_full;
    Chunk m_open;
};

} // namespace tilewright
