#include "widgets/tiles/grid_view.h"

#include "widgets/colours.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/tiles/zoomable_view.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLocale>
#include <QPainter>
#include <QTableWidget>

#include <cmath>

namespace tilewright {

class GridView::Preview : public QWidget {
public:
    Preview() {
        setMinimumSize(60, 60);
        setAccessibleName(GridView::tr("The image in the selected grid"));
    }

    void setPicture(const QImage& picture) { m_picture = picture; }
    void setPlan(const TilePlan& plan) {
        m_plan = plan;
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QRectF grid({}, QSizeF(m_plan.columns, m_plan.rows).scaled(size().shrunkBy({2, 2, 2, 2}), Qt::KeepAspectRatio));
        grid.moveCenter(QRectF(rect()).center());
        QPainter painter(this);
        drawPixels(painter, grid, m_picture);
        painter.setPen(QPen(colourOf(Hue::Orange, palette()), 2));
        const double side = grid.width() / m_plan.columns;
        for (int row = 0; row < m_plan.rows; ++row)
            for (int column = 0; column < m_plan.columns; ++column)
                painter.drawRect(QRectF(grid.topLeft() + side * QPointF(column, row), QSizeF(side, side)));
    }

private:
    QImage m_picture;
    TilePlan m_plan;
};

GridView::GridView() : m_preview(new Preview), m_table(new QTableWidget), m_note(noteLabel()) {
    setUpRowTable(m_table, tr("Grids"));
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setMinimumSectionSize(7 * fontMetrics().horizontalAdvance('0'));
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_note->setForegroundRole(QPalette::WindowText);
    m_note->setAlignment(Qt::AlignTop);
    m_note->setMinimumHeight(2 * fontMetrics().lineSpacing());
    auto* row = new QHBoxLayout;
    row->addWidget(m_preview, 1);
    row->addWidget(m_table, 2);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(row, 1);
    column->addWidget(m_note);
    setFocusProxy(m_table);
    connect(m_table, &QTableWidget::currentCellChanged, this, &GridView::showEntry);
    connect(&m_costing, &BackgroundJob::failed, m_note, &QLabel::setText);
}

void GridView::showCandidates(const Corpus& corpus, std::int64_t row, const TiledImage& image) {
    const GridReasons reasons(corpus, row, image.source);
    m_reason = reasons.reason();
    std::vector<Entry> entries;
    for (const auto& [plan, distance, verdict] : reasons.candidates())
        entries.push_back(
            {.plan = plan,
             .cells = {gridText(plan), locale().toString(static_cast<double>(plan.columns) / plan.rows, 'f', 2),
                       locale().toString(distance, 'f', 3), verdict}});
    present(image, {tr("Grid"), tr("Ratio"), tr("Off by"), tr("Verdict")}, std::move(entries), 0);
}

void GridView::showLimits(std::shared_ptr<const Corpus> corpus, std::int64_t row, const TiledImage& image) {
    m_corpus = std::move(corpus);
    m_row = row;
    const GridReasons reasons(*m_corpus, row, image.source);
    m_reason = tr("The limit is %1 now. Select another to see what it would cost this row and the whole project.")
                   .arg(reasons.rowLimit());
    const ModelProfile& model = m_corpus->model();
    std::vector<Entry> entries;
    int current = 0;
    for (const auto& [limit, plan] : reasons.limitOptions()) {
        const bool isCurrent = limit == reasons.rowLimit();
        if (isCurrent) current = static_cast<int>(entries.size());
        const double scale =
            model.tileSide * std::sqrt(plan.columns * plan.rows / static_cast<double>(image.source.size.area()));
        entries.push_back({.plan = plan,
                           .cells = {countText(limit), gridText(plan), countText(plan.tileCount()),
                                     countText(qint64{plan.tileCount()} * model.tokensPerTile),
                                     tr("%1%").arg(countText(std::llround(100 * scale)))},
                           .limit = isCurrent ? 0 : limit});
    }
    present(image, {tr("Limit"), tr("Grid"), tr("Tiles"), tr("Tokens"), tr("Scale")}, std::move(entries), current);
}

void GridView::present(const TiledImage& image, const QStringList& headings, std::vector<Entry> entries, int current) {
    m_table->setRowCount(0);
    m_entries = std::move(entries);
    m_preview->setPicture(image.picture);
    m_table->setColumnCount(static_cast<int>(headings.size()));
    m_table->setHorizontalHeaderLabels(headings);
    m_table->setRowCount(static_cast<int>(m_entries.size()));
    QFont bold = font();
    bold.setBold(true);
    for (int row = 0; row < m_table->rowCount(); ++row)
        for (int column = 0; column < headings.size(); ++column) {
            auto* item = new QTableWidgetItem(m_entries[row].cells[column]);
            if (row == current) item->setFont(bold);
            m_table->setItem(row, column, item);
        }
    m_table->doItemsLayout(); // or the scroll bar is too short to reach that row
    m_table->setCurrentCell(current, 0);
}

void GridView::showEntry() {
    m_costing.cancel();
    if (m_table->currentRow() < 0) return;
    const Entry& entry = m_entries.at(m_table->currentRow());
    m_preview->setPlan(entry.plan);
    if (entry.limit == 0) {
        m_note->setText(m_reason);
    } else if (m_corpus->isHead()) {
        m_note->setText(tr("The project's cost is known once all rows are read."));
    } else {
        m_note->setText(tr("Planning all rows with a limit of %1…").arg(entry.limit));
        m_costing.start([corpus = m_corpus, row = m_row,
                         limit = entry.limit](const Job& job) { return describeCostOfLimit(*corpus, row, limit, job); },
                        [this](const QString& cost) { m_note->setText(cost); });
    }
}

} // namespace tilewright
