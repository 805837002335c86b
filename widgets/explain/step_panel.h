#pragma once

#include "widgets/background_job.h"
#include "widgets/explain/step_row_model.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QSortFilterProxyModel;
class QTableView;

namespace tilewright {

class MessageStack;
class RowView;
class ShareStrip;

/// Explains a step's loss: its packs, its rows by their share, and the selected row's tiles and tokens.
class StepPanel : public QWidget {
    Q_OBJECT
public:
    /// The owner enables and serves them. They are buttons here, and those for rows also the table's context menu.
    struct Actions {
        QAction* allSpikes;
        QAction* drop;
        QAction* restore;
        QAction* fix;
        QAction* branch;
    };

    explicit StepPanel(const Actions& actions);

    /// All rows of one step, or the leading rows of several. `title` says which steps they are.
    void explain(std::shared_ptr<RunAccess> run, std::vector<RunPoint> steps, const QString& title);
    void clear();

    /// Null while nothing is explained.
    [[nodiscard]] const std::shared_ptr<RunAccess>& run() const { return m_run; }
    [[nodiscard]] StepRowModel& model() const { return *m_model; }
    [[nodiscard]] std::vector<StepRow> selectedRows() const;
    [[nodiscard]] bool isReading() const { return m_reading.isRunning() || m_labelling.isRunning(); }

Q_SIGNALS:
    /// Also when their labels have come, or will not.
    void rowsChanged();
    void selectionChanged();

private:
    void setUpTable(const Actions& actions);
    void present(StepRows rows);
    void listPacks();
    void showCurrentRow();

    std::shared_ptr<RunAccess> m_run;
    QLabel* m_title;
    QLabel* m_details;
    QComboBox* m_pack;
    ShareStrip* m_strip;
    QTableView* m_table;
    StepRowModel* m_model;
    QSortFilterProxyModel* m_sorted;
    RowView* m_row;
    MessageStack* m_body = nullptr;
    QString m_dataNote; ///< why no row can be shown for now
    BackgroundJob m_reading{this};
    BackgroundJob m_labelling{this};
};

} // namespace tilewright
