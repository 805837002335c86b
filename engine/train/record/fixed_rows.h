#pragma once

#include "engine/project/generations.h"
#include "engine/train/objective.h"

namespace tilewright {

/// The rows of every validation: all, or about `val_rows` of them, evenly spread and some of each dataset.
[[nodiscard]] std::vector<std::int64_t> rowsToValidate(const Preparation& prepared);

/// The rows that the model answers as it trains: held-out ones if there are any, from each dataset in turn.
class FixedRows {
public:
    explicit FixedRows(const StageContext& stage);

    [[nodiscard]] const Corpus& corpus() const { return *m_corpus; }
    [[nodiscard]] std::span<const std::int64_t> rows() const { return m_rows; }
    /// Greedily, with the weights as they are. Throws Cancelled if `job` does.
    [[nodiscard]] std::vector<SampleGeneration> answer(RunPoint point, const Job& job) const;

private:
    StageContext m_stage;
    const Corpus* m_corpus;
    std::vector<std::int64_t> m_rows;
};

} // namespace tilewright
