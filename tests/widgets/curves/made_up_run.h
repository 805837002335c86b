#pragma once

#include "engine/base/files.h"
#include "engine/project/metrics.h"
#include "engine/project/run_folder.h"

#include <span>

/// Run folders with chosen figures, and without a model.
namespace tilewright::test {

/// A loss that falls and wavers a little.
inline std::vector<StepMetrics> calmStage(const std::string& name, int steps, double level = 2) {
    std::vector<StepMetrics> stage;
    for (int step = 1; step <= steps; ++step)
        stage.push_back({.stage = name,
                         .step = step,
                         .loss = level * (1 - 0.2 * step / steps + 0.01 * (step % 3)),
                         .learningRate = 0.001,
                         .gradientNorm = 0.5,
                         .tokens = 100,
                         .seconds = 0.25});
    return stage;
}

inline void appendSteps(const RunFolder& run, std::span<const StepMetrics> steps) {
    std::string lines;
    for (const StepMetrics& step : steps) lines += toJsonLine(step);
    File::openToAppend(run.metricsFile()).write(lines);
}

inline RunFolder madeUpRun(const std::filesystem::path& folder, const std::vector<std::vector<StepMetrics>>& stages) {
    const RunFolder run{folder};
    std::filesystem::create_directories(folder);
    RunStatus status{.state = RunState::Stopped};
    for (const std::vector<StepMetrics>& stage : stages) {
        status.stages.push_back({stage.front().stage, stage.back().step});
        appendSteps(run, stage);
    }
    writeRunStatus(run, status);
    return run;
}

/// `stageSettings` are further members of the JSON object of its one stage.
inline void writeProject(const RunFolder& run, const std::string& stageSettings) {
    writeFile(run.projectFile(), R"({"format": "tilewright-project", "version": 1, "model": "./base",
        "datasets": {"a": {"annotation": "/data/a.jsonl"}}, "stages": [{"stage": "2", )" +
                                     stageSettings + "}]}");
}

} // namespace tilewright::test
