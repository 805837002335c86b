#include "widgets/run/parts_table.h"

#include "widgets/plain_text.h"

#include <QHeaderView>
#include <QJsonArray>
#include <QJsonObject>

namespace tilewright {
namespace {

constexpr std::array kPartKeys{"encoder", "projector", "decoder"};
constexpr int kMostRowsShown = 5;

QString roundCount(qint64 count) {
    const auto value = static_cast<double>(count);
    if (value >= 999.5e6) return PartsTable::tr("%L1 B").arg(value / 1e9, 0, 'g', 3);
    if (value >= 999.5e3) return PartsTable::tr("%L1 M").arg(value / 1e6, 0, 'g', 3);
    return value >= 1e3 ? PartsTable::tr("%L1 k").arg(value / 1e3, 0, 'g', 3) : countText(count);
}

QTableWidgetItem* cellOf(const QJsonObject& part, const QPalette& palette) {
    const qint64 all = part["parameters"].toInteger();
    const qint64 trained = part["trained_parameters"].toInteger();
    QString method = part["description"].toString();
    if (method == "frozen") method = PartsTable::tr("frozen");
    if (method == "full") method = PartsTable::tr("full");
    QStringList facts{method, trained == 0 || trained == all
                                  ? roundCount(all)
                                  : PartsTable::tr("%1 of %2").arg(roundCount(trained), roundCount(all))};
    if (trained > 0) facts << PartsTable::tr("rate %1").arg(part["lr"].toDouble());
    auto* cell = new QTableWidgetItem(facts.join(u"  ·  "));
    cell->setToolTip(plainToolTip(
        PartsTable::tr("%1\n%2 parameters; %3 values train").arg(cell->text(), countText(all), countText(trained))));
    if (trained == 0) cell->setForeground(palette.placeholderText());
    return cell;
}

} // namespace

void setUpStageTable(QTableWidget& table, const QStringList& labels) {
    table.setColumnCount(static_cast<int>(labels.size()));
    table.setHorizontalHeaderLabels(labels);
    table.horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table.horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table.horizontalHeader()->setStretchLastSection(true);
    table.verticalHeader()->hide();
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 6);
    table.setEditTriggers(QTableWidget::NoEditTriggers);
    table.setSelectionMode(QTableWidget::NoSelection);
    table.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table.setTabKeyNavigation(false);
    table.setWordWrap(false);
    table.hide();
}

void fitStageTable(QTableWidget& table) {
    table.setFixedHeight(table.horizontalHeader()->sizeHint().height() + (2 * table.frameWidth()) +
                         (std::min(table.rowCount(), kMostRowsShown) * table.verticalHeader()->defaultSectionSize()));
    table.setVisible(table.rowCount() > 0);
}

PartsTable::PartsTable(QWidget* parent) : QTableWidget(parent) {
    setAccessibleName(tr("What each stage trains"));
    setUpStageTable(*this, {tr("Stage"), tr("Encoder"), tr("Projector"), tr("Decoder")});
}

void PartsTable::present(const QJsonArray& stages) {
    setRowCount(0);
    for (const auto& entry : stages) {
        const QJsonObject stage = entry.toObject();
        const QJsonObject parts = stage["parts"].toObject();
        const int row = rowCount();
        insertRow(row);
        const QString name = stage["stage"].toString();
        const QString decoder = stage["decoder"].toString();
        setItem(row, 0, new QTableWidgetItem(decoder.isEmpty() ? name : tr("%1, new decoder").arg(name)));
        if (!decoder.isEmpty()) item(row, 0)->setToolTip(plainToolTip(decoder));
        if (parts.isEmpty()) setItem(row, columnCount() - 1, new QTableWidgetItem(tr("not downloaded yet")));
        for (int column = 1; const char* key : kPartKeys) {
            if (parts.contains(key)) setItem(row, column, cellOf(parts[key].toObject(), palette()));
            if (row == 0) setColumnHidden(column, !parts.isEmpty() && !parts.contains(key));
            ++column;
        }
    }
    fitStageTable(*this);
}

} // namespace tilewright
