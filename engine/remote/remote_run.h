#pragma once

#include "engine/remote/mirror.h"
#include "engine/remote/run_access.h"

namespace tilewright {

/// A run on an ssh host. Its records are mirrored, and its steps and rows are fetched when they are asked for.
class RemoteRun final : public RunAccess {
public:
    explicit RemoteRun(const RunAddress& address);

    void refresh(const Job& job) override;
    [[nodiscard]] std::optional<StepRecord> step(RunPoint id, const Job& job) override;
    [[nodiscard]] RowLabels describe(RunPoint step, std::span<const std::int64_t> rows, const Job& job) override;
    [[nodiscard]] RunRow row(RunPoint step, std::int64_t row, const std::optional<SampleKey>& use,
                             const Job& job) override;

private:
    [[nodiscard]] Tokenizer tokenizerOf(int stage);

    RelayLink m_following;
    RelayLink m_asking; ///< apart, since opening the data there must not hold up the curves
    Mirror m_mirror;
    std::mutex m_loading;
    std::filesystem::path m_model;
    Tokenizer m_tokenizer; ///< of m_model
};

} // namespace tilewright
