#include "widgets/explain/row_view.h"

#include "engine/data/policy.h"
#include "widgets/corpus_panel.h"
#include "widgets/plain_text.h"
#include "widgets/tiles/tile_view.h"
#include "widgets/tokens/heat_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSplitter>

#include <cmath>

namespace tilewright {
namespace {

TokenText heated(const Sample& sample, std::span<const float> losses, const Tokenizer& tokenizer, const QFont& font) {
    TokenText text = measureSample(sample, lossWeightsOf(sample.tokens, LossWeighting::Token), tokenizer, font, false);
    std::vector<TokenScore> scores;
    for (const float loss : losses)
        scores.push_back({std::isnan(loss) ? std::numeric_limits<double>::infinity() : loss});
    if (!scores.empty()) text.heat = TokenHeat(sample.tokens, std::move(scores));
    return text;
}

QWidget* columnOf(std::initializer_list<QWidget*> parts) {
    auto* widget = new QWidget;
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins({});
    for (QWidget* part : parts) column->addWidget(part, column->isEmpty() ? 1 : 0);
    return widget;
}

} // namespace

RowView::RowView() : RowView(new QSplitter) {}

RowView::RowView(QWidget* content)
    : MessageStack(content), m_tiles(new TileView), m_image(filterBox(tr("The row's images"))), m_heat(new HeatView(0)),
      m_side(filterBox(tr("Side of the pair"))), m_note(noteLabel()) {
    m_tiles->setAccessibleName(tr("The tiles at that step"));
    m_side->addItems({tr("Chosen answer"), tr("Rejected answer")});
    m_pictures = columnOf({m_tiles, m_image});
    auto* halves = static_cast<QSplitter*>(content);
    halves->addWidget(m_pictures);
    halves->addWidget(columnOf({m_heat, m_side, m_note}));
    halves->setChildrenCollapsible(false);
    halves->setSizes({400, 600});
    connect(m_image, &QComboBox::activated, this, [this](int image) { m_tiles->setImage(m_shown.images[image]); });
    connect(m_side, &QComboBox::activated, this, [this](int side) { m_heat->setText(m_shown.sides[side]); });
    connect(&m_job, &BackgroundJob::failed, this, &RowView::showNote);
}

void RowView::showRow(std::shared_ptr<RunAccess> run, const StepRow& row) {
    m_job.start(
        [run = std::move(run), row, font = tokenFont(font())](const Job& job) { return read(*run, row, font, job); },
        [this](Reading reading) { present(std::move(reading)); });
    setEnabled(false); // what is on show is another row's
}

void RowView::showNote(const QString& note) {
    m_job.cancel();
    setEnabled(true);
    showMessage(note);
}

RowView::Reading RowView::read(RunAccess& run, const StepRow& row, const QFont& font, const Job& job) {
    RunRow found = run.row(row.step, row.row(), row.use, job);
    const Tokenizer& tokenizer = found.tokenizer;
    Sample& sample = found.sample;
    Reading reading{.images = toTiledImages(sample, found.images),
                    .sides = {heated(sample, row.record.tokenLosses, tokenizer, font)},
                    .note = toQString(found.imageError)};
    if (row.record.tokenLosses.empty() && reading.note.isEmpty())
        reading.note = tr("The run has not kept the loss of each token for this step.");
    if (row.record.rejectedTokens > 0) {
        sample.turns = std::move(sample.rejectedTurns);
        sample.tokens = std::move(sample.rejected);
        reading.sides.push_back(heated(sample, row.record.rejectedLosses, tokenizer, font));
    }
    return reading;
}

void RowView::present(Reading reading) {
    m_shown = std::move(reading);
    m_image->clear();
    for (std::size_t number = 1; number <= m_shown.images.size(); ++number)
        m_image->addItem(tr("Image %1 of %2").arg(number).arg(m_shown.images.size()));
    m_image->setVisible(m_image->count() > 1);
    m_pictures->setVisible(m_image->count() > 0);
    m_tiles->setImage(m_shown.images.empty() ? TiledImage() : m_shown.images.front());
    m_side->setCurrentIndex(0);
    m_side->setVisible(m_shown.sides.size() > 1);
    m_note->setText(m_shown.note);
    m_note->setVisible(!m_shown.note.isEmpty());
    setEnabled(true);
    showContent();
    m_heat->setText(m_shown.sides.front());
}

} // namespace tilewright
