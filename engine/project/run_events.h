#pragma once

#include "engine/base/json_fwd.h"
#include "engine/project/run_folder.h"

#include <span>

namespace tilewright {

enum class EventKind : std::uint8_t {
    // Changes: they decide what later steps compute, also when a resume does those steps again.
    Rate,    ///< another peak learning rate for the rest of the stage
    Drop,    ///< rows and datasets leave the training for the rest of the run
    Restore, ///< takes a Drop back
    Edits,   ///< rows are read with the edits of another journal
    // The rest only tell what happened.
    Paused,
    Continued,
    Saved, ///< on request
    Stopped,
    Resumed,
    Branched,    ///< this run leaves its parent
    OutOfMemory, ///< the next step was done again with less, as are those after it
};

/// Both ends belong to it.
struct RowInterval {
    std::int64_t first = 0;
    std::int64_t last = 0;
    auto operator<=>(const RowInterval&) const = default;
};

/// One line of events.jsonl.
struct RunEvent {
    EventKind kind = EventKind::Rate;
    RunPoint point;    ///< it lies between this step and the next
    std::string stage; ///< the name of the point's stage
    std::int64_t unixSeconds = 0;
    double learningRate = 0;           ///< of Rate
    std::vector<RowInterval> rows;     ///< of Drop and Restore
    std::vector<std::string> datasets; ///< of Drop and Restore
    std::string origin;                ///< of Edits: the project that they came from; of Branched: the parent
    std::string journal;               ///< of Edits: the name of their copy in the run's edits folder

    [[nodiscard]] bool isChange() const { return kind <= EventKind::Edits; }
    bool operator==(const RunEvent&) const = default;
};

/// As stored, such as "drop".
[[nodiscard]] std::string_view nameOf(EventKind kind);
/// Such as "dropped rows 3, 10-19". It quotes the user's names as they are.
[[nodiscard]] std::string describe(const RunEvent& event);

/// Takes rows in any order.
[[nodiscard]] std::vector<RowInterval> intervalsOf(std::vector<std::int64_t> rows);

[[nodiscard]] Json toJson(const RunEvent& event);
/// Throws Error or Json::exception.
[[nodiscard]] RunEvent eventFromJson(const Json& line);

/// In the order in which they were asked for. After a crash that need not be the order of their points.
[[nodiscard]] std::vector<RunEvent> readEvents(const RunFolder& run);

/// For whoever holds the run's lock. When it returns all of them are on the disk, and if it throws none is.
void appendEvents(const RunFolder& run, std::span<const RunEvent> events);

/// Follows a run's events. A resume takes none of them back.
class EventsTail {
public:
    explicit EventsTail(const RunFolder& run) : m_file(run.eventsFile()) {}
    /// Those written since the last call.
    [[nodiscard]] std::vector<RunEvent> read();

private:
    std::filesystem::path m_file;
    std::uint64_t m_offset = 0;
    std::int64_t m_lineCount = 0;
};

} // namespace tilewright
