#pragma once

#include "engine/project/run_folder.h"

#include <span>

namespace tilewright {

/// Holds files of a few MiB, each named by its first step, which grow at their end and are removed whole. A step in
/// them is its number and its count of losses, both 64-bit, and then the losses in float32, all little-endian.
[[nodiscard]] std::filesystem::path tokenLossFolder(const RunFolder& run);

/// Those of all the step's rows in turn. Empty if they are not kept.
[[nodiscard]] std::vector<float> readTokenLosses(const RunFolder& run, RunPoint id);

/// Removes those of the steps after `last`, and any step that is not whole.
void cutTokenLosses(const RunFolder& run, RunPoint last);

/// Copies those up to `last` into a run that has none.
void copyTokenLosses(const RunFolder& from, const RunFolder& to, RunPoint last);

/// Appends steps. At the cap the oldest ordinary steps give way, and spikes only once they fill half of it.
class TokenLossWriter {
public:
    explicit TokenLossWriter(RunFolder run);

    void append(RunPoint id, std::span<const float> losses, bool isSpike, std::uint64_t capBytes);
    /// Puts on disk what was written since the last call.
    void sync();

    struct Segment {
        RunPoint first;
        bool holdsSpikes = false;
        std::filesystem::path path;
        std::uint64_t bytes = 0;
        bool isSynced = true;
    };

private:
    void makeRoom(std::uint64_t mostBytes, std::uint64_t mostOfSpikes);

    RunFolder m_run;
    std::vector<Segment> m_segments; ///< oldest first
};

} // namespace tilewright
