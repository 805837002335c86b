#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilewright {

/// A place between two steps of a run.
struct RunPoint {
    int stage = 0;         ///< from 0
    std::int64_t step = 0; ///< the stage's steps that lie before it
    auto operator<=>(const RunPoint&) const = default;
};

/// The files of a run. The engine writes them and everything else only reads.
struct RunFolder {
    std::filesystem::path path;

    [[nodiscard]] std::filesystem::path statusFile() const { return path / "run.json"; }
    [[nodiscard]] std::filesystem::path projectFile() const { return path / "project.json"; }
    [[nodiscard]] std::filesystem::path metricsFile() const { return path / "metrics.jsonl"; }
    [[nodiscard]] std::filesystem::path findingsFile() const { return path / "findings.jsonl"; }
    [[nodiscard]] std::filesystem::path samplesFile() const { return path / "samples.jsonl"; }
    [[nodiscard]] std::filesystem::path eventsFile() const { return path / "events.jsonl"; }
    [[nodiscard]] std::filesystem::path dataFile() const { return path / "data.json"; }
    /// Holds a journal for each time that the run took later edits.
    [[nodiscard]] std::filesystem::path laterEdits() const { return path / "edits"; }
    [[nodiscard]] std::filesystem::path lockFile() const { return path / "lock"; }
    [[nodiscard]] std::filesystem::path baseModel() const { return path / "base"; }
    /// Exists for each stage that puts in a new decoder.
    [[nodiscard]] std::filesystem::path scaledModel(int stageIndex) const;
    /// The model that this stage's checkpoints lie over.
    [[nodiscard]] std::filesystem::path baseModelOf(int stageIndex) const;
    [[nodiscard]] std::filesystem::path checkpoints() const { return path / "checkpoints"; }
    /// Named so that the order of names is the order of training.
    [[nodiscard]] std::filesystem::path checkpoint(int stageIndex, std::int64_t step) const;
    [[nodiscard]] static int stageOf(const std::filesystem::path& checkpoint);
    [[nodiscard]] static RunPoint pointOf(const std::filesystem::path& checkpoint);
    /// A checkpoint that holds this file is never pruned: a branch starts from it.
    [[nodiscard]] static std::filesystem::path pinOf(const std::filesystem::path& checkpoint) {
        return checkpoint / "keep";
    }

    /// Oldest first.
    [[nodiscard]] std::vector<std::filesystem::path> savedCheckpoints() const;
    /// The newest checkpoint if it lies over `base`, else empty.
    [[nodiscard]] std::filesystem::path latestCheckpointOver(const std::filesystem::path& base) const;
    [[nodiscard]] bool exists() const;
    /// The process that trains this run now, if any. SIGTERM makes it save and stop.
    [[nodiscard]] std::optional<int> engineProcess() const;
};

enum class RunState : std::uint8_t { Running, Finished, Stopped, Failed, Paused };

/// As stored, such as "paused".
[[nodiscard]] std::string_view nameOf(RunState state);

struct PlannedStage {
    std::string name;
    std::int64_t steps = 0;
};

struct RunStatus {
    RunState state = RunState::Running;
    std::string message; ///< why it failed
    std::string device;  ///< such as "CPU, bfloat16"
    std::vector<PlannedStage> stages;

    [[nodiscard]] bool hasEngine() const { return state == RunState::Running || state == RunState::Paused; }
};

/// A run that claims to be running but has no engine reads as failed.
[[nodiscard]] RunStatus readRunStatus(const RunFolder& run);
void writeRunStatus(const RunFolder& run, const RunStatus& status);

} // namespace tilewright
