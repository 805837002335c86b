#pragma once

#include "engine/data/corpus.h"
#include "engine/project/metrics.h"

#include <map>

namespace tilewright {

/// A loss's sums for each dataset that has had a row.
template <class Sums>
class DatasetSums {
public:
    DatasetSums(const Corpus& corpus, Sums empty) : m_corpus(&corpus), m_empty(std::move(empty)) {}

    [[nodiscard]] Sums& of(std::int64_t row) {
        return m_sums.try_emplace(m_corpus->summary(row).dataset, m_empty).first->second;
    }

    [[nodiscard]] NamedValues losses(double (Sums::*lossOf)() const) const {
        NamedValues named;
        for (const auto& [dataset, sums] : m_sums)
            named.emplace_back(m_corpus->project().datasets.at(dataset).name, (sums.*lossOf)());
        return named;
    }

private:
    const Corpus* m_corpus;
    Sums m_empty;
    std::map<int, Sums> m_sums;
};

} // namespace tilewright
