#include "widgets/policies/usage_table.h"

#include "widgets/colours.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace tilewright {
namespace {

constexpr int kColumns = 4;
constexpr int kBarColumn = kColumns - 1;
constexpr int kShareRole = Qt::UserRole;
constexpr int kHueRole = Qt::UserRole + 1;

/// A bar behind the text of a cell that has a share.
class ShareDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (index.data(kShareRole).isValid()) {
            QRectF bar = option.rect.adjusted(8, 2, 0, -2);
            painter->fillRect(bar, tintOf(Hue::Grey, option.palette, 0.1F));
            bar.setWidth(bar.width() * index.data(kShareRole).toDouble());
            painter->fillRect(bar, tintOf(static_cast<Hue>(index.data(kHueRole).toInt()), option.palette, 0.5F));
        }
        QStyledItemDelegate::paint(painter, option, index);
    }
};

void setBar(QTableWidgetItem* item, double share, Hue hue) {
    item->setData(kShareRole, share);
    item->setData(kHueRole, static_cast<int>(hue));
}

QString lengthText(std::size_t lengthClass) {
    const QString least = countText(kLengthClasses.at(lengthClass));
    return lengthClass + 1 == kLengthClasses.size()
               ? UsageTable::tr("%1 or more").arg(least)
               : UsageTable::tr("%1 to %2").arg(least, countText(kLengthClasses.at(lengthClass + 1) - 1));
}

} // namespace

UsageTable::UsageTable() : QTableWidget(0, kColumns) {
    setUpRowTable(this, tr("Use of the whole data"));
    setSelectionMode(NoSelection);
    setEditTriggers(NoEditTriggers);
    setItemDelegate(new ShareDelegate(this));
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    horizontalHeader()->hide();
    horizontalHeader()->setDefaultSectionSize(11 * fontMetrics().horizontalAdvance('0'));
    horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    setColumnWidth(kBarColumn, 17 * fontMetrics().horizontalAdvance('0'));
}

void UsageTable::setUsage(const PolicyUsage& usage, const std::vector<DatasetSpec>& datasets) {
    setRowCount(0);
    const std::int64_t allTokens = usage.supervised.tokens + usage.unused().tokens;
    addHeading(
        {countText(usage.rows, tr("In %1 row"), tr("In all %1 rows")), tr("Answers"), tr("Tokens"), tr("Share")});
    addAnswers(tr("Supervised"), usage.supervised, allTokens);
    item(rowCount() - 1, kBarColumn)->setData(kHueRole, static_cast<int>(Hue::Green));
    addAnswers(tr("Unused: before the last turn"), usage.earlier, allTokens);
    addAnswers(tr("Unused: switched off"), usage.switchedOff, allTokens);
    addAnswers(tr("Unused: cut by a limit"), usage.cut, allTokens);
    addAnswers(tr("Unused: in excluded rows"), usage.excluded, allTokens);

    addHeading({tr("By a row's supervised tokens"), tr("Rows"), tr("Of tokens"), tr("Of loss weight")});
    for (std::size_t length = 0; length < usage.byLength.size(); ++length)
        addShare(lengthText(length), usage.byLength.at(length));
    if (datasets.size() == 1) return;
    addHeading({tr("By dataset"), tr("Rows"), tr("Of tokens"), tr("Of loss weight")});
    for (std::size_t dataset = 0; dataset < datasets.size(); ++dataset)
        addShare(toQString(datasets[dataset].name), usage.byDataset[dataset]);
}

void UsageTable::addLine(const QStringList& cells) {
    insertRow(rowCount());
    for (int column = 0; column < kColumns; ++column) {
        auto* cell = new QTableWidgetItem(cells[column]);
        if (column > 0) cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        setItem(rowCount() - 1, column, cell);
    }
}

void UsageTable::addHeading(const QStringList& cells) {
    addLine(cells);
    QFont bold;
    bold.setBold(true);
    for (int column = 0; column < kColumns; ++column) {
        item(rowCount() - 1, column)->setFont(bold);
        item(rowCount() - 1, column)->setBackground(QColor(128, 128, 128, 36)); // on light and on dark
    }
}

void UsageTable::addAnswers(const QString& name, const AnswerCount& count, std::int64_t allTokens) {
    const double share = allTokens == 0 ? 0 : static_cast<double>(count.tokens) / static_cast<double>(allTokens);
    addLine({name, countText(count.turns), countText(count.tokens), percentText(share)});
    setBar(item(rowCount() - 1, kBarColumn), share, Hue::Vermillion);
}

void UsageTable::addShare(const QString& name, const LossShare& share) {
    addLine({name, countText(share.rows), percentText(share.ofTokens), percentText(share.ofWeight)});
    setBar(item(rowCount() - 1, kBarColumn), share.ofWeight, Hue::Blue);
}

} // namespace tilewright
