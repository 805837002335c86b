#include "widgets/explain/step_row_model.h"

#include "engine/text/conversation.h"
#include "widgets/colours.h"
#include "widgets/plain_text.h"

#include <QPainter>

#include <cmath>

namespace tilewright {
namespace {

Qt::Alignment alignmentOf(int column) {
    if (column == StepRowModel::Tokens) return Qt::AlignHCenter; // flush right, it would run into the dataset
    return column < StepRowModel::Dataset ? Qt::AlignRight : Qt::AlignLeft;
}

QString wordsOf(const std::string& text) {
    return toQString(text).remove(toQString(kImagePlaceholder)).simplified();
}

} // namespace

void StepRowModel::setRows(StepRows rows) {
    beginResetModel();
    m_step = std::move(rows);
    endResetModel();
}

void StepRowModel::setLabels(StepRows rows) {
    m_step = std::move(rows);
    announceAll();
}

void StepRowModel::setDropped(std::set<std::int64_t> rows) {
    if (std::exchange(m_dropped, std::move(rows)) != m_dropped) announceAll();
}

void StepRowModel::announceAll() {
    if (rowCount() > 0) Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
}

int StepRowModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_step.rows.size());
}

int StepRowModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QString StepRowModel::textOf(const StepRow& row, Column column) const {
    const RowRecord& record = row.record;
    switch (column) {
    case Share: return shareText(record.share);
    case Loss: return lossText(record.loss);
    case Row: return QString::number(row.row());
    case Step: return countText(row.step.step);
    case Pack: return QString::number(record.pack + 1);
    case Tokens: return record.supervisedTokens > 0 ? countText(record.supervisedTokens) : QString();
    case Dataset: return toQString(row.label ? m_step.datasets.at(row.label->dataset).name : record.dataset);
    case Text:
        if (!row.label) return {};
        if (wordsOf(row.label->question).isEmpty()) return wordsOf(row.label->answer);
        return QStringLiteral("%1  ←  %2").arg(wordsOf(row.label->answer), wordsOf(row.label->question));
    case ColumnCount: break;
    }
    return {};
}

QVariant StepRowModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const StepRow& row = m_step.rows[index.row()];
    const auto column = static_cast<Column>(index.column());
    switch (role) {
    case Qt::DisplayRole: return textOf(row, column);
    case Qt::AccessibleDescriptionRole: return isDropped(row) ? tr("Dropped") : QString();
    case Qt::TextAlignmentRole: return headerData(column, Qt::Horizontal, role);
    case Qt::ToolTipRole: {
        QStringList lines{stepText(row.stage, row.step.step)};
        if (row.label)
            lines << tr("Line %1 of %2").arg(countText(row.label->line), textOf(row, Dataset))
                  << wordsOf(row.label->question) << wordsOf(row.label->answer);
        if (isDropped(row)) lines << tr("Dropped");
        return plainToolTip(lines.join(u'\n'));
    }
    case Qt::FontRole: {
        QFont font;
        font.setStrikeOut(true);
        return isDropped(row) ? font : QVariant();
    }
    case BarRole: return std::isfinite(row.record.share) ? row.record.share : 0;
    case SortRole:
        switch (column) {
        case Share: return -index.row();
        case Loss: return std::isfinite(row.record.loss) ? row.record.loss : std::numeric_limits<double>::max();
        case Row: return qint64{row.row()};
        case Step: return (qint64{row.step.stage} << 40) + row.step.step;
        case Pack: return row.record.pack;
        case Tokens: return row.record.supervisedTokens;
        default: return textOf(row, column);
        }
    default: return {};
    }
}

QVariant StepRowModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) return {};
    if (role == Qt::TextAlignmentRole) return (Qt::AlignVCenter | alignmentOf(section)).toInt();
    if (role == Qt::DisplayRole)
        return QStringList{tr("Share"), tr("Loss"),   tr("Row"),     tr("Step"),
                           tr("Pack"),  tr("Tokens"), tr("Dataset"), tr("Answer  ←  question")}
            .value(section);
    if (role == Qt::ToolTipRole)
        return QStringList{tr("The row's part of its step's loss"),
                           tr("The mean over its supervised tokens, before the step's update"),
                           tr("Counted from 0 across the run's datasets"),
                           tr("Counted from 1 in each stage"),
                           tr("Counted from 1 in the step"),
                           tr("Its supervised tokens")}
            .value(section);
    return {};
}

void ShareDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    QStyledItemDelegate::paint(painter, option, index);
    QRectF bar = option.rect.adjusted(2, option.rect.height() - 4, -2, -1);
    bar.setWidth(bar.width() * std::clamp(index.data(StepRowModel::BarRole).toDouble(), 0.0, 1.0));
    painter->fillRect(bar, colourOf(Hue::Orange, option.palette));
}

} // namespace tilewright
