#include "widgets/samples/sample_panel.h"

#include "widgets/plain_text.h"
#include "widgets/samples/row_table.h"
#include "widgets/samples/sample_model.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>

namespace tilewright {

SamplePanel::SamplePanel(Selection& selection) : SamplePanel(selection, new QTableView) {}

SamplePanel::SamplePanel(Selection& selection, QTableView* table)
    : CorpusPanel(selection, table), m_table(table), m_model(new SampleModel(this)),
      m_dataset(filterBox(tr("Dataset filter"))), m_fate(new QComboBox), m_totals(noteLabel()),
      m_review(new ReviewBar(selection)) {
    setUpRowTable(table, tr("Samples"));
    table->setModel(m_model);
    table->setIconSize({8, 8});
    QHeaderView* header = table->horizontalHeader();
    header->setSortIndicator(static_cast<int>(SampleColumn::Row), Qt::AscendingOrder);
    header->setSortIndicatorShown(true);
    header->setSectionResizeMode(static_cast<int>(SampleColumn::Text), QHeaderView::Stretch);
    const std::array widthInDigits{6, 11, 0, 8, 10, 6, 12};
    for (int column = 0; column < std::ssize(widthInDigits); ++column)
        header->resizeSection(column, widthInDigits.at(column) * fontMetrics().horizontalAdvance('0'));

    m_fate->setAccessibleName(tr("Status filter"));
    m_fate->addItems(
        {tr("Any status"), fateText(RowFate::Used), fateText(RowFate::Changed), fateText(RowFate::Excluded)});
    QHBoxLayout* controls = layOutPanel(this, body(), m_totals);
    controls->addWidget(m_dataset);
    controls->addWidget(m_fate);
    controls->addStretch();
    static_cast<QBoxLayout*>(layout())->insertWidget(2, m_review);
    reviewRowsWith(table, m_model, m_review);
    setFocusProxy(table);

    const auto listAnew = [this] {
        m_table->scrollToTop();
        refresh();
    };
    connect(m_dataset, &QComboBox::activated, this, listAnew);
    connect(m_fate, &QComboBox::activated, this, listAnew);
    connect(header, &QHeaderView::sortIndicatorChanged, this, [listAnew, header](int column, Qt::SortOrder order) {
        if (column == static_cast<int>(SampleColumn::Text)) header->setSortIndicator(0, order);
        listAnew();
    });
    connect(body(), &MessageStack::nextStepRequested, this, [this] {
        m_dataset->setCurrentIndex(0);
        m_fate->setCurrentIndex(0);
        refresh();
    });
    connect(table->verticalScrollBar(), &QScrollBar::valueChanged, m_model, &SampleModel::loadPreviews);
    selectRowsWith(table, m_model, selection);
}

void SamplePanel::showCorpus() {
    listDatasets(m_dataset);
    if (!corpus()) {
        m_fate->setCurrentIndex(0);
        present({});
        return;
    }
    refresh();
}

void SamplePanel::showSelection() {
    markSelectedRow(m_table, m_model, selection());
}

void SamplePanel::refresh() {
    if (!corpus()) return;
    const QHeaderView* header = m_table->horizontalHeader();
    RowQuery query{.dataset = chosenDataset(m_dataset),
                   .order = static_cast<SampleColumn>(header->sortIndicatorSection()),
                   .descending = header->sortIndicatorOrder() == Qt::DescendingOrder};
    if (m_fate->currentIndex() > 0) query.fate = static_cast<RowFate>(m_fate->currentIndex() - 1);
    job().start([corpus = corpus(), query](const Job& job) { return listRows(corpus, query, job); },
                [this](RowList list) { present(std::move(list)); });
}

void SamplePanel::present(RowList list) {
    const CorpusTotals totals = list.totals;
    m_totals->setText(tr("%1, %2 excluded · %3 tokens, %4 supervised · %5")
                          .arg(countText(totals.rows, tr("%1 row"), tr("%1 rows")), countText(totals.excluded),
                               countText(totals.tokens), countText(totals.supervisedTokens),
                               countText(totals.tiles, tr("%1 tile"), tr("%1 tiles"))));
    if (corpus() && corpus()->isHead())
        m_totals->setText(tr("These are the first rows of each dataset. The others are being read."));
    const int scrolled = m_table->verticalScrollBar()->value();
    m_review->setCorpus(list.corpus);
    m_model->setRows(std::move(list));
    fitToNewRows(m_table, corpus() ? corpus()->rowCount() : 0);
    if (totals.rows > 0) {
        body()->showContent();
    } else if (corpus() && corpus()->rowCount() > 0) {
        body()->showMessage(tr("No row matches the filter."), tr("Show All Rows"));
    } else {
        body()->showMessage(tr("The datasets hold no rows. Add another under Settings."));
    }
    showSelection();
    m_table->verticalScrollBar()->setValue(scrolled); // a new corpus must not take the reader away
    m_model->loadPreviews(m_table->verticalScrollBar()->value());
}

} // namespace tilewright
