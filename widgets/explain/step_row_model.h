#pragma once

#include "widgets/explain/step_rows.h"

#include <QAbstractTableModel>
#include <QStyledItemDelegate>

#include <set>

namespace tilewright {

/// The rows of a step, with those that have been dropped since struck through.
class StepRowModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column : std::uint8_t { Share, Loss, Row, Step, Pack, Tokens, Dataset, Text, ColumnCount };
    enum DataRole : std::uint16_t { SortRole = Qt::UserRole, BarRole };

    using QAbstractTableModel::QAbstractTableModel;

    void setRows(StepRows rows);
    /// The same rows again, now labelled. Keeps the selection.
    void setLabels(StepRows rows);
    void setDropped(std::set<std::int64_t> rows);

    [[nodiscard]] const StepRows& step() const { return m_step; }
    [[nodiscard]] bool isDropped(const StepRow& row) const { return m_dropped.contains(row.row()); }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QString textOf(const StepRow& row, Column column) const;
    void announceAll();

    StepRows m_step;
    std::set<std::int64_t> m_dropped;
};

/// Draws a bar of BarRole's length behind the text.
class ShareDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace tilewright
