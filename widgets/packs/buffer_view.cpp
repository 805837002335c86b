#include "widgets/packs/buffer_view.h"

#include "widgets/colours.h"
#include "widgets/packs/pack_bar.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/selection.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QSlider>
#include <QStyledItemDelegate>
#include <QTableWidget>
#include <QToolButton>

namespace tilewright {
namespace {

enum Column : std::uint8_t { Number, Tokens, Tiles, Answer, ColumnCount };

QString tokensText(std::int64_t count) {
    return countText(count, BufferView::tr("%1 token"), BufferView::tr("%1 tokens"));
}

QString tilesText(std::int64_t count) {
    return countText(count, BufferView::tr("%1 tile"), BufferView::tr("%1 tiles"));
}

QString refusalText(Load excess) {
    if (excess.tokens > 0 && excess.tiles > 0)
        return BufferView::tr("%1, %2 over").arg(tokensText(excess.tokens), tilesText(excess.tiles));
    return BufferView::tr("%1 over").arg(excess.tokens > 0 ? tokensText(excess.tokens) : tilesText(excess.tiles));
}

QString departureText(StreamingBuffers::Departure departure) {
    switch (departure) {
    case StreamingBuffers::Departure::None: break;
    case StreamingBuffers::Departure::TokensFull: return BufferView::tr("It is full of tokens, and leaves as pack %1.");
    case StreamingBuffers::Departure::TilesFull: return BufferView::tr("It is full of tiles, and leaves as pack %1.");
    case StreamingBuffers::Departure::TooManyOpen:
        return BufferView::tr("That is one too many, so the one with the most tiles leaves as pack %1.");
    }
    return {};
}

} // namespace

/// A buffer's samples, and behind them the new one: green where it stays, red under the limit that it would pass.
class BufferView::BarDelegate : public QStyledItemDelegate {
public:
    explicit BarDelegate(BufferView* view) : QStyledItemDelegate(view), m_view(view) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const override {
        QStyledItemDelegate::paint(painter, option, cell);
        const BufferReplay* replay = m_view->replay();
        if (replay == nullptr || cell.row() >= std::ssize(replay->buffers())) return;
        const BufferReplay::Buffer& buffer = replay->buffers()[cell.row()];
        const PackAxis::Measure measure = cell.column() == Tokens ? &Load::tokens : &Load::tiles;
        const QRectF bar = QRectF(option.rect).adjusted(4, 3, -14, -3);
        const std::int64_t limit = std::max(1, m_view->m_packs->limit.*measure);
        const PackAxis axis(buffer.contents.loads, measure, limit, bar.width());
        painter->save();
        painter->setOpacity(0.55); // so that the new sample stands out
        paintPackBar(*painter, bar, buffer.contents, axis, std::nullopt, option.palette);
        painter->setOpacity(1);
        const int size = replay->sample().loads.front().*measure;
        if (cell.row() <= replay->arrival().refusals && size > 0) {
            const auto edge = [&](std::int64_t units) {
                return std::min(bar.left() + bar.width() * static_cast<double>(units) / static_cast<double>(limit),
                                bar.right() + 9);
            };
            const QRectF sample = atLeastAMark(
                QRectF(QPointF(edge(axis.used()), bar.top()), QPointF(edge(axis.used() + size), bar.bottom())));
            const bool stays = cell.row() == replay->arrival().refusals;
            const QColor colour = colourOf(stays                        ? Hue::Green
                                           : buffer.excess.*measure > 0 ? Hue::Vermillion
                                                                        : Hue::Grey,
                                           option.palette);
            painter->setPen(colour);
            painter->setBrush(QBrush(colour, stays ? Qt::SolidPattern : Qt::BDiagPattern));
            painter->drawRect(sample.adjusted(0, 0, 0, -1));
        }
        painter->fillRect(QRectF(bar.right(), bar.top() - 2, 1, bar.height() + 4), mutedText(option.palette));
        painter->restore();
    }

private:
    BufferView* m_view;
};

BufferView::BufferView(Selection& selection)
    : m_story(noteLabel()), m_table(new QTableWidget(0, ColumnCount)), m_position(new QSlider(Qt::Horizontal)),
      m_play(new QToolButton), m_count(plainLabel()) {
    m_story->setForegroundRole(QPalette::WindowText);
    m_story->setAlignment(Qt::AlignTop);
    m_story->setFixedHeight(2 * fontMetrics().lineSpacing() + 2); // the table stays put while it plays
    setUpRowTable(m_table, tr("InternVL's open buffers"));
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->verticalHeader()->setMinimumSectionSize(0);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 3);
    for (const int column : {Tokens, Tiles}) m_table->setItemDelegateForColumn(column, new BarDelegate(this));
    const int digit = fontMetrics().horizontalAdvance('0');
    m_table->horizontalHeader()->setSectionResizeMode(Tokens, QHeaderView::Stretch);
    for (const auto& [column, digits] : {std::pair(Tiles, 13), {Answer, 22}})
        m_table->setColumnWidth(column, digits * digit);

    auto* controls = new QHBoxLayout;
    const auto addButton = [&](QToolButton* button, const QString& text, const QString& help, const auto& act) {
        button->setText(text);
        button->setToolTip(help);
        connect(button, &QToolButton::clicked, this, act);
        controls->addWidget(button);
    };
    const auto next = [this] { m_position->setValue(m_position->value() + 1); };
    addButton(new QToolButton, tr("Back"), tr("The sample before"),
              [this] { m_position->setValue(m_position->value() - 1); });
    addButton(m_play, tr("Play"), tr("Let the samples arrive by themselves"), [this] {
        if (m_position->value() == m_position->maximum()) m_position->setValue(1);
    });
    addButton(new QToolButton, tr("Next"), tr("The next sample"), next);
    auto* pace = new QComboBox;
    pace->setAccessibleName(tr("Samples a second"));
    pace->setToolTip(pace->accessibleName());
    for (const int perSecond : {2, 8, 30}) pace->addItem(tr("%1/s").arg(perSecond), 1000 / perSecond);
    controls->addWidget(pace);
    controls->addWidget(m_position, 1);
    controls->addWidget(m_count);
    addButton(new QToolButton, tr("Show Row"), tr("Select the row of this sample"), [this, &selection] {
        if (m_replay) selection.setRow(m_replay->sample().rows.front());
    });
    m_play->setCheckable(true);
    m_position->setAccessibleName(tr("Samples that have arrived"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(3);
    column->addWidget(m_story);
    column->addWidget(m_table, 1);
    column->addLayout(controls);
    setFocusProxy(m_position);

    m_playing.setInterval(pace->currentData().toInt());
    connect(pace, &QComboBox::activated, this, [this, pace] { m_playing.setInterval(pace->currentData().toInt()); });
    connect(m_play, &QToolButton::toggled, this, [this](bool plays) { plays ? m_playing.start() : m_playing.stop(); });
    connect(&m_playing, &QTimer::timeout, this, [this, next] {
        if (!m_seeking.isRunning()) next();
    });
    connect(m_position, &QSlider::valueChanged, this, &BufferView::goTo);
    connect(&m_seeking, &BackgroundJob::failed, m_story, &QLabel::setText);
}

void BufferView::setPacks(const std::shared_ptr<const StagePacks>& packs) {
    if (std::exchange(m_packs, packs) == packs) return;
    m_replay.reset();
    m_table->setHorizontalHeaderLabels({tr("Buffer"), tr("Tokens, of %1").arg(countText(packs->limit.tokens)),
                                        tr("Tiles, of %1").arg(countText(packs->limit.tiles)), tr("Answer")});
    const QSignalBlocker notTheUser(m_position);
    m_position->setRange(1, static_cast<int>(packs->epoch.loads.size()));
    m_position->setPageStep(std::max(10, m_position->maximum() / 50));
    goTo(m_position->value());
}

void BufferView::hideEvent(QHideEvent* event) {
    m_play->setChecked(false);
    QWidget::hideEvent(event);
}

void BufferView::goTo(int arrivals) {
    if (!m_packs) return;
    if (m_replay && arrivals == m_replay->arrivals() + 1) {
        m_seeking.cancel();
        m_replay->advance();
        present();
        return;
    }
    m_seeking.start([packs = m_packs, arrivals](const Job& job) { return BufferReplay(packs, arrivals, job); },
                    [this](BufferReplay replay) {
                        m_replay = std::move(replay);
                        present();
                    });
}

void BufferView::present() {
    const std::vector<BufferReplay::Buffer>& buffers = replay()->buffers();
    const int host = replay()->arrival().refusals;
    m_table->setRowCount(static_cast<int>(buffers.size()));
    for (int row = 0; row < std::ssize(buffers); ++row) {
        const QString accepts = buffers[row].contents.rows.empty() ? tr("opened for it") : tr("takes it");
        auto* verdict = new QTableWidgetItem(row < host    ? refusalText(buffers[row].excess)
                                             : row == host ? accepts
                                                           : tr("not asked"));
        verdict->setToolTip(verdict->text());
        QFont weight = font();
        weight.setBold(row == host);
        verdict->setFont(weight);
        m_table->setItem(row, Answer, verdict);
        m_table->setItem(row, Number, new QTableWidgetItem(QString::number(row)));
    }
    fitToNewRows(m_table, m_table->rowCount());
    m_table->scrollToItem(m_table->item(host, Answer));
    m_table->viewport()->update();
    m_story->setText(story());
    m_story->setToolTip(plainToolTip(m_story->text()));
    m_count->setText(tr("%1 of %2").arg(countText(replay()->arrivals()), countText(m_position->maximum())));
    if (replay()->isAtEnd()) m_play->setChecked(false);
}

QString BufferView::story() const {
    const PackContents& sample = replay()->sample();
    const auto [host, departure] = replay()->arrival();
    const QString arrives = replay()->buffers()[host].contents.rows.empty() ? tr("Row %1 (%2, %3) opens buffer %4.")
                                                                            : tr("Row %1 (%2, %3) joins buffer %4.");
    QStringList sentences{arrives.arg(QString::number(sample.rows.front()), tokensText(sample.loads.front().tokens),
                                      tilesText(sample.loads.front().tiles), QString::number(host))};
    const std::int64_t packs = replay()->packer().emitted().packCount();
    sentences << (departure == StreamingBuffers::Departure::None
                      ? countText(packs, tr("%1 pack has left so far."), tr("%1 packs have left so far."))
                      : departureText(departure).arg(packs - 1));
    if (replay()->isAtEnd()) sentences << tr("It is the last, so all open buffers leave as they are.");
    return sentences.join(' ');
}

} // namespace tilewright
