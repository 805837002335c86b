#include "engine/remote/run_access.h"

#include "engine/remote/remote_run.h"

namespace tilewright {

std::shared_ptr<RunAccess> RunAccess::open(const RunAddress& address) {
    if (address.isRemote()) return std::make_shared<RemoteRun>(address);
    return std::make_shared<RunAccess>(address, RunFolder{address.path});
}

std::optional<StepRecord> RunAccess::step(RunPoint id, const Job& /*job*/) {
    return readStepRecord(m_folder, id);
}

RowLabels RunAccess::describe(RunPoint step, std::span<const std::int64_t> rows, const Job& job) {
    return m_rows.describe(step, rows, job);
}

RunRow RunAccess::row(RunPoint step, std::int64_t row, const std::optional<SampleKey>& use, const Job& job) {
    return m_rows.row(step, row, use, job);
}

} // namespace tilewright
