#include "widgets/curate/found_views.h"

#include "widgets/curate/wall_view.h"
#include "widgets/edits/review_bar.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/selection.h"

#include <QHeaderView>
#include <QMenu>
#include <QScrollBar>
#include <QTableView>

namespace tilewright {

FoundViews::FoundViews(Curation& curation, Selection& selection, ReviewBar& review)
    : m_curation(curation), m_selection(selection), m_model(new FoundModel(curation, this)), m_table(new QTableView),
      m_wall(new WallView(*m_model)) {
    setUpRowTable(m_table, tr("Rows found"));
    m_table->setModel(m_model);
    m_table->setIconSize({8, 8});
    m_wall->setAccessibleName(tr("Wall of rows"));
    m_wall->setSelectionModel(m_table->selectionModel());
    QHeaderView* header = m_table->horizontalHeader();
    header->setContextMenuPolicy(Qt::CustomContextMenu);
    header->setSortIndicatorShown(true);
    connect(header, &QHeaderView::customContextMenuRequested, this, &FoundViews::offerColumns);
    connect(header, &QHeaderView::sectionClicked, this, &FoundViews::sortBy);
    for (QAbstractItemView* view : std::initializer_list<QAbstractItemView*>{m_table, m_wall}) {
        addWidget(view);
        review.serve(view, [this](const QModelIndex& index) { return m_model->rowAt(index.row()); });
        connect(view->verticalScrollBar(), &QScrollBar::valueChanged, this, &FoundViews::loadTexts);
    }
    setFocusProxy(m_table);

    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        const QModelIndex current = m_table->currentIndex();
        if (m_table->selectionModel()->isSelected(current)) m_selection.setRow(m_model->rowAt(current.row()));
    });
    connect(&selection, &Selection::changed, this, &FoundViews::showSelection);
    connect(&curation, &Curation::listingChanged, this, &FoundViews::showListing);
    connect(&curation, &Curation::rowsReplaced, this, [this] { m_wall->thumbnails().clear(); });
    connect(&curation, &Curation::flagsChanged, this, [this] {
        m_wall->thumbnails().setCorpus(m_curation.flags() ? m_curation.flags()->table().withDroppedRows() : nullptr);
        showColumns();
    });
}

void FoundViews::showWall(bool isWall) {
    setCurrentIndex(isWall ? 1 : 0);
    setFocusProxy(currentWidget());
    qobject_cast<QAbstractItemView*>(currentWidget())->scrollTo(m_table->currentIndex());
    loadTexts();
}

std::vector<std::int64_t> FoundViews::selectedRows() const {
    std::vector<std::int64_t> rows;
    for (const QItemSelectionRange& range : m_table->selectionModel()->selection())
        for (int position = range.top(); position <= range.bottom(); ++position)
            rows.push_back(m_model->rowAt(position));
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    return rows;
}

std::optional<std::int64_t> FoundViews::counterpartOf(std::int64_t row) const {
    const QModelIndex index = m_curation.listing()->groupStarts.empty() ? QModelIndex() : m_model->indexOfRow(row);
    const std::optional<int> position = index.isValid() ? m_model->counterpartOf(index.row()) : std::nullopt;
    return position ? std::optional(m_model->rowAt(*position)) : std::nullopt;
}

void FoundViews::showColumns() {
    const CurateQuery& query = m_curation.query();
    const bool isGrouped = !m_curation.listing()->groupStarts.empty();
    QHeaderView* header = m_table->horizontalHeader();
    const int digit = fontMetrics().horizontalAdvance('0');
    const std::array widthInDigits{6, 6, 10, 0, 0, 10, 14};
    int sorted = -1;
    for (int column = 0; column < m_model->columnCount(); ++column) {
        const Figure* figure = m_model->figureOf(column);
        if (figure != nullptr && figure->name == query.order && !isGrouped) sorted = column;
        bool isShown = isGrouped || (column != FoundModel::Group && column != FoundModel::Differs);
        if (column >= FoundModel::FirstFigure) {
            const auto chosen = m_chosenColumns.find(figure->name);
            const bool isUsual = !isGrouped && (figure->isScore || figure->name == "tokens");
            isShown = column == sorted || (chosen != m_chosenColumns.end() ? chosen->second : isUsual);
        }
        header->setSectionHidden(column, !isShown);
        if (column == FoundModel::Question || column == FoundModel::Answer)
            header->setSectionResizeMode(column, QHeaderView::Stretch);
        else if (column >= m_sizedColumns)
            header->resizeSection(
                column, column < FoundModel::FirstFigure
                            ? digit * widthInDigits.at(column)
                            : std::max(8 * digit, fontMetrics().horizontalAdvance(titleOf(*figure)) + (4 * digit)));
    }
    m_sizedColumns = m_curation.flags() ? m_model->columnCount() : 0;
    header->setSortIndicator(sorted,
                             query.direction == Direction::Ascending ? Qt::AscendingOrder : Qt::DescendingOrder);
    m_wall->setCaptionColumn(isGrouped ? FoundModel::Group : std::max<int>(sorted, FoundModel::Dataset));
}

void FoundViews::offerColumns(const QPoint& place) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (int column = FoundModel::FirstFigure; column < m_model->columnCount(); ++column) {
        const Figure& figure = *m_model->figureOf(column);
        QAction* action = menu->addAction(plainCaption(titleOf(figure)));
        action->setCheckable(true);
        action->setChecked(!m_table->isColumnHidden(column));
        connect(action, &QAction::toggled, this, [this, name = figure.name, depth = figure.depth](bool isShown) {
            m_chosenColumns[name] = isShown;
            if (isShown) m_curation.require(depth);
            showColumns();
        });
    }
    menu->popup(m_table->horizontalHeader()->mapToGlobal(place));
}

void FoundViews::sortBy(int column) {
    const Figure* figure = m_model->figureOf(column);
    CurateQuery query = m_curation.query();
    if (figure == nullptr || query.grouping) return showColumns();
    const bool descends =
        figure->name == query.order ? query.direction == Direction::Ascending : column >= FoundModel::FirstFigure;
    query.order = figure->name;
    query.direction = descends ? Direction::Descending : Direction::Ascending;
    m_curation.setQuery(std::move(query));
}

void FoundViews::showSelection() {
    const QModelIndex current = m_table->currentIndex();
    if (m_table->selectionModel()->isSelected(current) && m_model->rowAt(current.row()) == m_selection.row()) return;
    m_table->selectionModel()->setCurrentIndex(m_model->indexOfRow(m_selection.row()),
                                               QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

/// From its start, where the rows are that the order brings out.
void FoundViews::showListing() {
    if (m_model->rowCount() == 0) return;
    fitToNewRows(m_table, m_curation.flags()->table().rowCount());
    showColumns();
    showSelection();
    for (const QAbstractItemView* view : std::initializer_list<QAbstractItemView*>{m_table, m_wall})
        view->verticalScrollBar()->setValue(0);
    loadTexts();
}

void FoundViews::loadTexts() {
    m_model->loadTexts(currentWidget() == m_wall ? m_wall->firstShown() : m_table->verticalScrollBar()->value());
}

} // namespace tilewright
