#pragma once

#include <QTableWidget>

namespace tilewright {

/// The look of a table that has a row a stage, and is only read.
void setUpStageTable(QTableWidget& table, const QStringList& labels);
/// As high as its rows, and hidden without any.
void fitStageTable(QTableWidget& table);

/// A row a stage: how each part of the model trains, at what rate, and how many parameters. Hidden while it is empty.
class PartsTable : public QTableWidget {
    Q_OBJECT
public:
    explicit PartsTable(QWidget* parent = nullptr);

    /// The `stages` that `train --parts` prints.
    void present(const QJsonArray& stages);
};

} // namespace tilewright
