#include "widgets/explain/step_panel.h"

#include "widgets/corpus_panel.h"
#include "widgets/explain/row_view.h"
#include "widgets/explain/share_strip.h"
#include "widgets/job_progress.h"
#include "widgets/plain_text.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QSortFilterProxyModel>
#include <QSplitter>
#include <QTableView>

#include <cmath>

namespace tilewright {

StepPanel::StepPanel(const Actions& actions)
    : m_title(headingLabel({}, 1)), m_details(plainLabel()), m_pack(filterBox(tr("Pack"), 24)), m_strip(new ShareStrip),
      m_table(new QTableView), m_model(new StepRowModel(this)), m_sorted(new QSortFilterProxyModel(this)),
      m_row(new RowView) {
    setUpTable(actions);
    auto* rows = new QWidget;
    auto* column = new QVBoxLayout(rows);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(m_strip);
    column->addWidget(m_table, 1);
    auto* halves = new QSplitter;
    halves->addWidget(rows);
    halves->addWidget(m_row);
    halves->setChildrenCollapsible(false);
    halves->setSizes({460, 540});
    m_body = new MessageStack(halves);

    auto* progress = new JobProgress(m_labelling, tr("Reading the run's data"));
    m_details->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QHBoxLayout* controls = layOutPanel(this, m_body);
    controls->addWidget(m_title);
    controls->addSpacing(8);
    controls->addWidget(m_details, 1);
    controls->addWidget(progress);
    controls->addWidget(m_pack);
    for (QAction* action : {actions.allSpikes, actions.drop, actions.restore, actions.fix, actions.branch})
        controls->addWidget(buttonFor(action));
    setFocusProxy(m_table);

    const auto sayOfData = [this](const QString& note) {
        m_dataNote = note;
        showCurrentRow();
        Q_EMIT rowsChanged();
    };
    connect(progress, &JobProgress::stopRequested, this, [this, sayOfData] {
        m_labelling.cancel();
        sayOfData(tr("Reading was stopped. Choose the step again to go on."));
    });
    connect(&m_labelling, &BackgroundJob::failed, this, [sayOfData](const QString& why) {
        sayOfData(tr("The rows' text and pictures cannot be shown.\n%1").arg(why));
    });
    connect(&m_reading, &BackgroundJob::failed, this, [this](const QString& why) { m_body->showMessage(why); });
    connect(m_pack, &QComboBox::currentIndexChanged, this, [this](int pack) {
        m_sorted->setFilterRegularExpression(pack > 0 ? QStringLiteral("^%1$").arg(pack) : QString());
        m_table->selectRow(0);
    });
    connect(m_strip, &ShareStrip::chosen, this, [this](int index) {
        if (!m_sorted->mapFromSource(m_model->index(index, 0)).isValid()) m_pack->setCurrentIndex(0);
        m_table->setCurrentIndex(m_sorted->mapFromSource(m_model->index(index, 0)));
        m_table->setFocus();
    });
    clear();
}

void StepPanel::setUpTable(const Actions& actions) {
    m_sorted->setSourceModel(m_model);
    m_sorted->setSortRole(StepRowModel::SortRole);
    m_sorted->setFilterKeyColumn(StepRowModel::Pack);
    m_sorted->setDynamicSortFilter(false);
    m_table->setModel(m_sorted);
    setUpRowTable(m_table, tr("The step's rows"));
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->setItemDelegateForColumn(StepRowModel::Share, new ShareDelegate(this));
    m_table->setSortingEnabled(true);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->addActions({actions.drop, actions.restore, actions.fix});
    m_table->horizontalHeader()->setStretchLastSection(true);
    for (int column = 0; const int digits : {9, 11, 8, 7, 6, 8, 10})
        m_table->setColumnWidth(column++, digits * fontMetrics().horizontalAdvance(u'0'));
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &StepPanel::showCurrentRow);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &StepPanel::selectionChanged);
}

void StepPanel::clear() {
    m_run.reset();
    m_reading.cancel();
    m_labelling.cancel();
    m_title->clear();
    present({});
    m_body->showMessage(tr("Click a point of the curve, or press F8 for the next spike, to see the rows behind it."));
}

void StepPanel::explain(std::shared_ptr<RunAccess> run, std::vector<RunPoint> steps, const QString& title) {
    m_title->setText(title);
    m_run = run;
    m_labelling.cancel();
    present({}); // else the rows on show could be dropped for the new step's
    m_body->showContent();
    m_reading.start(
        [run = std::move(run), steps = std::move(steps)](const Job& job) { return readStepRows(*run, steps, job); },
        [this](const StepRows& rows) {
            if (rows.rows.empty()) return m_body->showMessage(tr("The run has no record of these rows."));
            m_dataNote = tr("Reading the run's data…");
            m_labelling.start([run = m_run, rows](const Job& job) { return withLabels(rows, *run, job); },
                              [this](StepRows labelled) {
                                  m_model->setLabels(std::move(labelled));
                                  m_dataNote.clear();
                                  showCurrentRow();
                                  Q_EMIT rowsChanged();
                              });
            present(rows);
        });
}

void StepPanel::present(StepRows rows) {
    m_model->setRows(std::move(rows));
    const StepRows& step = m_model->step();
    m_strip->setRows(step);
    listPacks();
    m_table->setColumnHidden(StepRowModel::Share, !step.hasShares && !step.rows.empty());
    m_table->setColumnHidden(StepRowModel::Tokens, !step.rows.empty() && step.rows[0].record.supervisedTokens == 0);
    m_table->setColumnHidden(StepRowModel::Step, step.stepCount <= 1);
    m_table->setColumnHidden(StepRowModel::Pack, step.packCount <= 1);
    m_table->sortByColumn(StepRowModel::Share, Qt::DescendingOrder);
    const QString count = countText(std::ssize(step.rows), tr("%1 row"), tr("%1 rows"));
    m_details->setText(step.rows.empty() ? QString()
                       : step.packCount == 0
                           ? tr("the leading rows of each")
                           : countText(step.packCount, tr("%2 in %1 pack"), tr("%2 in %1 packs")).arg(count));
    m_table->selectRow(0);
    showCurrentRow();
    Q_EMIT rowsChanged();
}

void StepPanel::listPacks() {
    const StepRows& step = m_model->step();
    std::vector<double> shares(step.packCount);
    if (step.packCount > 0)
        for (const StepRow& row : step.rows) shares.at(row.record.pack) += row.record.share;
    QStringList packs{tr("All packs")};
    for (const double share : shares)
        packs << (step.hasShares ? tr("Pack %1: %2 of the loss").arg(QString::number(packs.size()), shareText(share))
                                 : tr("Pack %1").arg(packs.size()));
    m_pack->clear();
    m_pack->addItems(packs);
    m_pack->setVisible(step.packCount > 1);
}

void StepPanel::showCurrentRow() {
    const int index = m_sorted->mapToSource(m_table->currentIndex()).row();
    m_strip->mark(index);
    if (index < 0) {
        m_row->showNote({});
    } else if (!m_dataNote.isEmpty()) {
        m_row->showNote(m_dataNote);
    } else {
        m_row->showRow(m_run, m_model->step().rows[index]);
    }
}

std::vector<StepRow> StepPanel::selectedRows() const {
    std::vector<StepRow> rows;
    for (const QItemSelectionRange& range : m_table->selectionModel()->selection())
        for (int row = range.top(); row <= range.bottom(); ++row)
            rows.push_back(m_model->step().rows[m_sorted->mapToSource(m_sorted->index(row, 0)).row()]);
    return rows;
}

} // namespace tilewright
