#include "widgets/explain/fact_table.h"

#include "widgets/plain_text.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QTableView>

namespace tilewright {

class FactModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    [[nodiscard]] const QStringList& titles() const { return m_titles; }
    [[nodiscard]] const QList<Fact>& facts() const { return m_facts; }

    void set(const QStringList& titles, QList<Fact> facts) {
        beginResetModel();
        m_titles = titles;
        m_facts = std::move(facts);
        endResetModel();
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_facts.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_titles.size());
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        constexpr qsizetype kLongestCell = 1000; // laying out more is slow and shows no more
        if (!index.isValid()) return {};
        const Fact& fact = m_facts[index.row()];
        const QString text = fact.cells.value(index.column()).left(kLongestCell);
        if (role == Qt::DisplayRole) return text.simplified();
        if (role == Qt::ToolTipRole && !text.isEmpty()) return plainToolTip(text);
        if (role != Qt::FontRole || !fact.standsOut) return {};
        QFont bold;
        bold.setBold(true);
        return bold;
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_titles.value(section) : QVariant();
    }

private:
    QStringList m_titles;
    QList<Fact> m_facts;
};

FactTable::FactTable(const QString& name, QString emptyNote) : FactTable(new QTableView, name, std::move(emptyNote)) {}

FactTable::FactTable(QTableView* table, const QString& name, QString emptyNote)
    : MessageStack(table), m_table(table), m_model(new FactModel(this)), m_emptyNote(std::move(emptyNote)) {
    table->setModel(m_model);
    setUpRowTable(table, name);
    table->horizontalHeader()->setStretchLastSection(true);
    table->horizontalHeader()->setResizeContentsPrecision(50);
    setFocusProxy(table);
    connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &FactTable::currentRowChanged);
    connect(table, &QTableView::activated, this, [this](const QModelIndex& index) { Q_EMIT activated(index.row()); });
    showMessage(m_emptyNote);
}

void FactTable::present(const QStringList& titles, QList<Fact> facts) {
    if (titles == m_model->titles() && facts == m_model->facts()) return;
    const QString chosen = m_table->currentIndex().siblingAtColumn(0).data().toString();
    const int scrolled = m_table->verticalScrollBar()->value();
    {
        const QSignalBlocker onlyOnce(this);
        m_model->set(titles, std::move(facts));
        for (int column = 0; column + 1 < titles.size(); ++column) {
            m_table->resizeColumnToContents(column);
            m_table->setColumnWidth(column, m_table->columnWidth(column) + fontMetrics().height());
        }
        const auto same = m_model->match(m_model->index(0, 0), Qt::DisplayRole, chosen, 1, Qt::MatchExactly);
        if (!same.isEmpty()) m_table->setCurrentIndex(same.first());
    }
    m_table->doItemsLayout();
    m_table->verticalScrollBar()->setValue(scrolled);
    m_model->facts().isEmpty() ? showMessage(m_emptyNote) : showContent();
    Q_EMIT currentRowChanged();
}

std::optional<int> FactTable::currentRow() const {
    const QModelIndex current = m_table->currentIndex();
    return current.isValid() ? std::optional(current.row()) : std::nullopt;
}

void FactTable::setCurrentRow(int row) {
    m_table->setCurrentIndex(m_model->index(row, 0));
}

} // namespace tilewright
