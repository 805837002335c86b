#include "widgets/use/grade_tables.h"

#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"

#include <QHeaderView>
#include <QJsonArray>

namespace tilewright {
namespace {

constexpr Qt::Alignment kNumberAlignment = Qt::AlignRight | Qt::AlignVCenter;

/// Sorts by its value, and not by how that is written.
class NumberItem : public QTableWidgetItem {
public:
    NumberItem(const QString& text, double value) : QTableWidgetItem(text), m_value(value) {
        setTextAlignment(kNumberAlignment);
    }

    bool operator<(const QTableWidgetItem& other) const override {
        return m_value < dynamic_cast<const NumberItem&>(other).m_value;
    }

private:
    double m_value;
};

QTableWidgetItem* shareItem(const QJsonValue& share) {
    return new NumberItem(share.isDouble() ? percentText(share.toDouble()) : QStringLiteral("–"), share.toDouble(-1));
}

QTableWidgetItem* countItem(qint64 count) {
    return new NumberItem(countText(count), static_cast<double>(count));
}

QTableWidgetItem* nameItem(const QString& name) {
    auto* item = new QTableWidgetItem(name);
    item->setToolTip(plainToolTip(name));
    return item;
}

void setUp(QTableWidget* table, const QString& name) {
    setUpRowTable(table, name);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->horizontalHeader()->setMinimumSectionSize(9 * table->fontMetrics().horizontalAdvance(u'0'));
}

/// The first column is text and takes the room; the others are numbers.
void setTitles(QTableWidget* table, const QStringList& titles) {
    table->setColumnCount(static_cast<int>(titles.size()));
    table->setHorizontalHeaderLabels(titles);
    for (int column = 0; column < titles.size(); ++column) {
        table->horizontalHeader()->setSectionResizeMode(column, column == 0 ? QHeaderView::Stretch
                                                                            : QHeaderView::ResizeToContents);
        if (column > 0) table->horizontalHeaderItem(column)->setTextAlignment(kNumberAlignment);
    }
}

void setRow(QTableWidget* table, int row, const QList<QTableWidgetItem*>& items) {
    for (int column = 0; column < items.size(); ++column) table->setItem(row, column, items[column]);
}

} // namespace

GradeTable::GradeTable() {
    setUp(this, tr("Grades"));
    setSelectionMode(NoSelection);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void GradeTable::present(std::span<const Evaluation> evaluations) {
    const bool hasJson = evaluations.front().grades.contains("json");
    QStringList titles{tr("Model"),  tr("Rows"), tr("Excluded"), tr("Exact match"), tr("ANLS"), tr("Character errors"),
                       tr("Stopped")};
    if (hasJson) titles << tr("JSON parses") << tr("Field F1");
    setTitles(this, titles);
    setRowCount(static_cast<int>(evaluations.size()));
    for (int row = 0; const auto& [name, grades, rows] : evaluations) {
        QList items{nameItem(name), countItem(grades["rows"].toInteger()), countItem(grades["excluded"].toInteger())};
        for (const char* key : {"exact_match", "anls", "cer", "stopped"}) items << shareItem(grades[key]);
        if (hasJson) items << shareItem(grades["json"]["parsed"]) << shareItem(grades["json"]["f1"]);
        QFont weighted = font();
        weighted.setBold(row == 0);
        for (QTableWidgetItem* item : items) item->setFont(weighted);
        setRow(this, row++, items);
    }
    setFixedHeight(horizontalHeader()->sizeHint().height() + verticalHeader()->length() + (2 * frameWidth()));
}

FieldTable::FieldTable() {
    setUp(this, tr("Fields"));
}

void FieldTable::present(std::span<const Evaluation> evaluations) {
    constexpr int kF1Column = 4;
    std::map<QString, std::array<QJsonObject, 2>> fields;
    for (std::size_t side = 0; side < evaluations.size(); ++side)
        for (const QJsonArray all = evaluations[side].grades["json"]["fields"].toArray(); const QJsonValue field : all)
            if (side == 0 || fields.contains(field["field"].toString()))
                fields[field["field"].toString()].at(side) = field.toObject();
    QStringList titles{tr("Field"), tr("Values"), tr("Precision"), tr("Recall"), tr("F1")};
    if (evaluations.size() > 1) titles << tr("Precision beside") << tr("Recall beside");
    setSortingEnabled(false);
    setTitles(this, titles);
    setRowCount(static_cast<int>(fields.size()));
    for (int row = 0; const auto& [name, sides] : fields) {
        const auto& [own, beside] = sides;
        QList items{nameItem(name), countItem(own.value("expected").toInteger())};
        for (const char* key : {"precision", "recall", "f1"}) items << shareItem(own.value(key));
        if (evaluations.size() > 1) items << shareItem(beside.value("precision")) << shareItem(beside.value("recall"));
        setRow(this, row++, items);
    }
    horizontalHeader()->setSortIndicator(kF1Column, Qt::AscendingOrder);
    setSortingEnabled(true);
    setVisible(!fields.empty());
}

} // namespace tilewright
