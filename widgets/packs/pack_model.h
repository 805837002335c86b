#pragma once

#include "engine/data/epoch_plan.h"

#include <QAbstractTableModel>

namespace tilewright {

/// One pack's samples, in order.
struct PackContents {
    std::vector<std::int64_t> rows;
    std::vector<Load> loads;
    std::vector<int> datasets;
};

/// A stage's first epoch, as the trainer will plan it.
struct StagePacks {
    std::shared_ptr<const Corpus> corpus;
    int stage = 0;
    EpochPlan epoch;
    Load limit;
    PackStatistics statistics;
    std::vector<std::int32_t> firstPackOfRow; ///< -1 for a row that is in none

    /// Of these samples of the epoch.
    [[nodiscard]] PackContents contentsOf(std::span<const std::uint32_t> members) const;
    /// Those that the epoch was packed with.
    [[nodiscard]] Random draws() const;
};

[[nodiscard]] StagePacks planStagePacks(std::shared_ptr<const Corpus> corpus, int stage, const Job& job = {});

/// A pack per row. The bars' columns give their totals as text.
class PackModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column : std::uint8_t { Number, Tokens, Tiles, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setPacks(StagePacks packs);
    [[nodiscard]] const StagePacks& packs() const { return *m_packs; }
    [[nodiscard]] const std::shared_ptr<const StagePacks>& sharedPacks() const { return m_packs; }
    /// Empty for a pack that does not exist.
    [[nodiscard]] PackContents contents(int pack) const;
    /// A pack that holds the row, `preferred` if that does; -1 if none does.
    [[nodiscard]] int packOf(std::int64_t row, int preferred) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const StagePacks> m_packs = std::make_shared<StagePacks>();
};

} // namespace tilewright
