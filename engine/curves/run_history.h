#pragma once

#include "engine/curves/run_curves.h"
#include "engine/project/run_events.h"

namespace tilewright {

enum class MarkKind : std::uint8_t { Checkpoint, BestCheckpoint, Change };

struct RunMark {
    Position position = 0;
    MarkKind kind = MarkKind::Checkpoint;
    std::string text; ///< of a change

    bool operator==(const RunMark&) const = default;
};

struct Fork {
    RunFolder parent;
    Position position = 0; ///< of the last step that both have
};

/// All that the plots show of a run, as far as it has been read. Cheap to copy.
class RunHistory {
public:
    enum class Progress : std::uint8_t { Unchanged, Changed, HasMore };

    explicit RunHistory(const RunFolder& run);

    /// Takes in what was written since the last call, up to about `byteLimit` of metrics. Throws Error, and then holds
    /// the steps before the fault.
    Progress read(std::size_t byteLimit = SIZE_MAX);

    /// The parent of this branch is read there, and not where its record says, which is on another machine.
    void placeParent(const RunFolder& parent);

    RunFolder folder; ///< as given
    RunCurves curves;
    std::vector<RunEvent> events;
    std::vector<RunMark> marks;
    std::optional<Fork> fork;
    bool hasEngine = false;

private:
    [[nodiscard]] std::vector<RunMark> placeMarks();

    MetricsTail m_metrics;
    EventsTail m_events;
    std::vector<std::filesystem::path> m_checkpoints;
    std::filesystem::path m_bestCheckpoint;
    std::optional<RunFolder> m_parent;
};

using RunHistories = std::vector<std::shared_ptr<const RunHistory>>;

/// The folder's name, with as much of the path as tells it from the others.
[[nodiscard]] std::string runName(const RunHistories& runs, std::size_t run);
/// Whether both name one folder, without asking the disk.
[[nodiscard]] bool isSameRun(const RunFolder& one, const RunFolder& other);

} // namespace tilewright
