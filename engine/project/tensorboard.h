#pragma once

#include "engine/base/files.h"
#include "engine/project/generations.h"
#include "engine/project/metrics.h"

#include <span>

namespace tilewright {

/// Holds a folder for each stage, which TensorBoard shows as a run.
[[nodiscard]] std::filesystem::path tensorBoardFolder(const RunFolder& run);

/// Removes the events of the steps after `last`, and any that is not whole.
void cutTensorBoard(const RunFolder& run, RunPoint last);

/// A new event file, for one stage from `first` on. A TensorBoard that is watching forgets what it had of those steps.
class TensorBoardWriter {
public:
    TensorBoardWriter(const RunFolder& run, RunPoint first, std::string_view stage);

    void append(const StepMetrics& metrics, std::span<const SampleGeneration> generations) const;
    void sync() const { m_file.sync(); }

private:
    File m_file;
};

} // namespace tilewright
