#include "widgets/packs/pack_views.h"

#include "widgets/colours.h"
#include "widgets/packs/pack_bar.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace tilewright {
namespace {

constexpr double kMargin = 4;

} // namespace

class PackTable::BarDelegate : public QStyledItemDelegate {
public:
    explicit BarDelegate(PackTable* table) : QStyledItemDelegate(table), m_table(table) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const override {
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, tintOf(Hue::Sky, option.palette, m_table->hasFocus() ? 0.45F : 0.3F));
        painter->setPen(cell.column() == PackModel::Number ? option.palette.color(QPalette::Text)
                                                           : mutedText(option.palette));
        painter->drawText(QRectF(option.rect).adjusted(0, 0, -kMargin, 0), Qt::AlignRight | Qt::AlignVCenter,
                          cell.data().toString());
        if (cell.column() != PackModel::Number) m_table->paintBar(*painter, cell);
        painter->restore();
    }

private:
    PackTable* m_table;
};

PackTable::PackTable(PackModel* model, Selection& selection) : m_model(model), m_selection(selection) {
    setUpRowTable(this, tr("Packs"));
    QTableView::setModel(model);
    setItemDelegate(new BarDelegate(this));

    horizontalHeader()->setSectionResizeMode(PackModel::Tokens, QHeaderView::Stretch);
    horizontalHeader()->resizeSection(PackModel::Tiles, 13 * fontMetrics().horizontalAdvance('0'));
    connect(&selection, &Selection::changed, viewport(), qOverload<>(&QWidget::update));
    describeUnderPointer(viewport(), [this](QPoint point) {
        const auto sample = sampleAt(point);
        if (!sample) return QString();
        const PackContents pack = m_model->contents(rowAt(point.y()));
        return tr("Row %1 of %2 · %3 tokens · %4")
            .arg(QString::number(pack.rows[*sample]),
                 toQString(m_model->packs().corpus->project().datasets[pack.datasets[*sample]].name),
                 countText(pack.loads[*sample].tokens),
                 countText(pack.loads[*sample].tiles, tr("%1 tile"), tr("%1 tiles")));
    });
}

int PackTable::selectedPack() const {
    const QItemSelection chosen = selectionModel()->selection();
    return chosen.isEmpty() ? -1 : chosen.first().top();
}

QRectF PackTable::barOf(const QModelIndex& cell) const {
    const Load limit = m_model->packs().limit;
    const int total =
        fontMetrics().horizontalAdvance(countText(cell.column() == PackModel::Tokens ? limit.tokens : limit.tiles));
    return QRectF(visualRect(cell)).adjusted(2 * kMargin, kMargin, -total - (2 * kMargin), -kMargin);
}

PackAxis PackTable::axisOf(const QModelIndex& cell, const PackContents& pack) const {
    const PackAxis::Measure measure = cell.column() == PackModel::Tokens ? &Load::tokens : &Load::tiles;
    return {pack.loads, measure, m_model->packs().limit.*measure, barOf(cell).width()};
}

std::optional<int> PackTable::sampleAt(QPoint point) const {
    const QModelIndex cell = indexAt(point);
    if (cell.column() <= PackModel::Number) return std::nullopt;
    return axisOf(cell, m_model->contents(cell.row())).sampleAt(point.x() - barOf(cell).left());
}

void PackTable::paintBar(QPainter& painter, const QModelIndex& cell) const {
    const PackContents pack = m_model->contents(cell.row());
    paintPackBar(painter, barOf(cell), pack, axisOf(cell, pack), m_selection.row(), palette());
}

void PackTable::mousePressEvent(QMouseEvent* event) {
    const auto sample = sampleAt(event->pos());
    const int pack = rowAt(event->pos().y());
    QTableView::mousePressEvent(event);
    if (sample) m_selection.setRow(m_model->contents(pack).rows[*sample]);
}

void PackTable::keyPressEvent(QKeyEvent* event) {
    std::vector<std::int64_t> rows; // each once, or stepping would go round between a row's repeats
    for (const std::int64_t row : m_model->contents(selectedPack()).rows)
        if (std::ranges::count(rows, row) == 0) rows.push_back(row);
    if (rows.empty() || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right)) {
        QTableView::keyPressEvent(event);
        return;
    }
    const auto at = std::ranges::find(rows, m_selection.row().value_or(-1)) - rows.begin();
    const auto next = at == std::ssize(rows) ? 0 : at + (event->key() == Qt::Key_Left ? -1 : 1);
    m_selection.setRow(rows[std::clamp<std::ptrdiff_t>(next, 0, std::ssize(rows) - 1)]);
}

AttentionView::AttentionView(Selection& selection) : m_selection(selection) {
    setFrameShape(QFrame::StyledPanel);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setMinimumSize(120, 120);
    setAccessibleName(tr("Attention in the selected pack"));
    connect(&selection, &Selection::changed, this, qOverload<>(&QWidget::update));
    describeUnderPointer(this, [this](QPoint point) { return describe(point); });
}

void AttentionView::setPack(int number, PackContents pack) {
    m_number = number;
    m_pack = std::move(pack);
    m_tokens.reset();
    update();
}

void AttentionView::setTokens(std::shared_ptr<const PackTokens> tokens) {
    m_tokens = std::move(tokens);
    update();
}

QRectF AttentionView::square() const {
    const double caption = fontMetrics().height() + kMargin;
    const QRectF room =
        QRectF(contentsRect()).adjusted(2 * kMargin, caption + kMargin, -2 * kMargin, -caption - kMargin);
    const double side = std::min(room.width(), room.height());
    return {room.center() - QPointF(side, side) / 2, QSizeF(side, side)};
}

PackAxis AttentionView::axis() const {
    return {m_pack.loads, &Load::tokens, std::nullopt, square().width()};
}

QString AttentionView::describe(QPoint point) const {
    const QPointF inside = point - square().topLeft();
    const PackAxis tokens = axis();
    const auto querySample = tokens.sampleAt(inside.y());
    const auto keySample = tokens.sampleAt(inside.x());
    if (!querySample || !keySample || !m_tokens) return {};
    const std::int64_t query = tokens.unitAt(inside.y());
    const std::int64_t key = tokens.unitAt(inside.x());
    const QString verdict = m_tokens->attends(query, key) ? tr("Token %1 (row %2) attends to token %3 (row %4)")
                                                          : tr("Token %1 (row %2) cannot see token %3 (row %4)");
    return verdict.arg(query).arg(m_pack.rows[*querySample]).arg(key).arg(m_pack.rows[*keySample]);
}

void AttentionView::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    QPainter painter(this);
    painter.setPen(mutedText(palette()));
    if (m_pack.rows.empty()) {
        painter.drawText(contentsRect().adjusted(8, 8, -8, -8), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("Select a pack to see its attention."));
        return;
    }
    const QRectF box = square();
    painter.drawText(QRectF(0, 0, width(), box.top() - kMargin), Qt::AlignHCenter | Qt::AlignBottom,
                     tr("Attention in pack %1").arg(m_number));
    painter.drawText(QRectF(0, box.bottom() + kMargin, width(), height()), Qt::AlignHCenter, tr("queries ↓   keys →"));
    painter.fillRect(box, tintOf(Hue::Grey, palette(), 0.1F));
    painter.setRenderHint(QPainter::Antialiasing);
    const PackAxis tokens = axis();
    const auto triangle = [](const QRectF& block) {
        return QPolygonF({block.topLeft(), block.bottomRight(), block.bottomLeft()});
    };
    QList<QPolygonF> selected;
    painter.setPen(Qt::NoPen);
    for (int sample = 0; sample < std::ssize(m_pack.rows); ++sample) {
        const QPointF diagonal(1, 1);
        const QRectF block(box.topLeft() + diagonal * tokens.beginOf(sample),
                           box.topLeft() + diagonal * tokens.endOf(sample));
        painter.setBrush(sampleColour(m_pack, sample, palette()));
        painter.drawPolygon(triangle(block));
        if (m_pack.rows[sample] == m_selection.row()) selected << triangle(atLeastAMark(block));
    }
    for (const SampleSpan& span : m_tokens ? std::span(m_tokens->spans) : std::span<const SampleSpan>()) {
        const auto at = [&](std::int64_t key, std::int64_t query) {
            return box.topLeft() + QPointF(static_cast<double>(key), static_cast<double>(query)) * box.width() /
                                       static_cast<double>(tokens.used());
        };
        if (span.rejectedBegin < span.end) // a pair's sides do not see each other
            painter.fillRect(QRectF(at(span.sharedEnd, span.rejectedBegin), at(span.rejectedBegin, span.end)),
                             tintOf(Hue::Grey, palette(), 0.1F));
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(palette().text(), 1.5));
    for (const QPolygonF& outline : selected) painter.drawPolygon(outline);
}

void AttentionView::mousePressEvent(QMouseEvent* event) {
    if (const auto sample = axis().sampleAt(event->position().y() - square().top()))
        m_selection.setRow(m_pack.rows[*sample]);
}

} // namespace tilewright
