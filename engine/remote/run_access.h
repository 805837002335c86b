#pragma once

#include "engine/data/run_rows.h"
#include "engine/project/step_record.h"
#include "engine/remote/run_address.h"

#include <memory>

namespace tilewright {

/// A run, here or on an ssh host. This class reads one here. Calls may block, and are safe on any thread.
class RunAccess {
public:
    /// Does not block. Its other calls contact the host, so `address` must come from the user, never from a file.
    [[nodiscard]] static std::shared_ptr<RunAccess> open(const RunAddress& address);

    RunAccess(RunAddress address, RunFolder folder) : m_address(std::move(address)), m_folder(std::move(folder)) {}
    RunAccess(const RunAccess&) = delete;
    RunAccess& operator=(const RunAccess&) = delete;
    virtual ~RunAccess() = default;

    /// Its text() is what commands take as RUN.
    [[nodiscard]] const RunAddress& address() const { return m_address; }
    /// The run, or the mirror of its small files. A mirror's readRunStatus() and savedCheckpoints() are the run's,
    /// but its checkpoints are empty, and the paths in its project are the host's.
    [[nodiscard]] const RunFolder& folder() const { return m_folder; }

    /// Waits until folder() can be read. Throws Error while the host cannot be reached; ask again later.
    virtual void refresh(const Job& /*job*/) {}

    /// Empty if the run has no record of that step.
    [[nodiscard]] virtual std::optional<StepRecord> step(RunPoint id, const Job& job);
    /// These two as RunRows has them.
    [[nodiscard]] virtual RowLabels describe(RunPoint step, std::span<const std::int64_t> rows, const Job& job);
    [[nodiscard]] virtual RunRow row(RunPoint step, std::int64_t row, const std::optional<SampleKey>& use,
                                     const Job& job);

private:
    RunAddress m_address;
    RunFolder m_folder;
    RunRows m_rows{m_folder};
};

} // namespace tilewright
