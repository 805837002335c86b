#pragma once

#include "widgets/panel_parts.h"

#include <optional>

class QTableView;

namespace tilewright {

class FactModel;

struct Fact {
    QStringList cells;
    bool standsOut = false;
    bool operator==(const Fact&) const = default;
};

/// A list that grows while a run goes on, or `emptyNote` in its place. The last column takes the spare width.
class FactTable : public MessageStack {
    Q_OBJECT
public:
    FactTable(const QString& name, QString emptyNote);

    /// The selection stays on the row with the same first cell.
    void present(const QStringList& titles, QList<Fact> facts);
    [[nodiscard]] std::optional<int> currentRow() const;
    void setCurrentRow(int row);

Q_SIGNALS:
    void currentRowChanged();
    /// By a double click or Enter.
    void activated(int row);

private:
    FactTable(QTableView* table, const QString& name, QString emptyNote);

    QTableView* m_table;
    FactModel* m_model;
    QString m_emptyNote;
};

} // namespace tilewright
