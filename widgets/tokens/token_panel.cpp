#include "widgets/tokens/token_panel.h"

#include "engine/data/policy.h"
#include "engine/project/stage.h"
#include "widgets/plain_text.h"
#include "widgets/tokens/token_legend.h"
#include "widgets/tokens/token_view.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>

namespace tilewright {
namespace {

struct ShownRow {
    TokenText chosen;
    std::optional<TokenText> rejected;
    int sharedTokens = 0;
    QString findings;
};

} // namespace

TokenPanel::TokenPanel(Selection& selection) : TokenPanel(selection, new QStackedWidget) {}

TokenPanel::TokenPanel(Selection& selection, QStackedWidget* pages)
    : CorpusPanel(selection, pages), m_pages(pages), m_view(new TokenView), m_rejected(new TokenView),
      m_sides(new QWidget), m_rejectedHeading(plainLabel()), m_excluded(new QPlainTextEdit), m_counts(plainLabel()),
      m_findings(noteLabel()), m_stage(new QComboBox), m_markSpaces(new QCheckBox(tr("Spaces"))) {
    m_excluded->setReadOnly(true);
    m_excluded->setFont(tokenFont(font()));
    m_excluded->setAccessibleName(tr("Why the row is excluded"));
    m_rejected->setAccessibleName(tr("Tokens of the rejected side"));
    auto* sides = new QVBoxLayout(m_sides);
    sides->setContentsMargins({});
    sides->setSpacing(3);
    sides->addWidget(m_view, 1);
    sides->addWidget(m_rejectedHeading);
    sides->addWidget(m_rejected, 1);
    pages->addWidget(m_sides);
    pages->addWidget(m_excluded);
    for (QLabel* label : {m_counts, m_findings, m_rejectedHeading})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    for (QLabel* label : {m_counts, m_rejectedHeading}) label->setWordWrap(true);
    m_findings->setForegroundRole(QPalette::WindowText);
    m_findings->setMaximumHeight(4 * fontMetrics().lineSpacing());
    QHBoxLayout* controls = layOutPanel(this, body(), new TokenLegend);
    controls->addWidget(m_counts, 1);
    m_markSpaces->setToolTip(tr("Mark each space with a dot"));
    m_stage->setAccessibleName(tr("Stage whose loss weights are shown"));
    m_stage->setToolTip(m_stage->accessibleName());
    m_stage->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    controls->addWidget(m_stage);
    controls->addWidget(m_markSpaces);
    static_cast<QBoxLayout*>(layout())->insertWidget(1, m_findings);
    setFocusProxy(m_view);
    connect(m_markSpaces, &QCheckBox::toggled, this, &TokenPanel::showSelection);
    connect(m_stage, &QComboBox::activated, this, &TokenPanel::showSelection);
    connect(m_view, &TokenView::imagePointedAt, &selection, &Selection::setImage);
}

void TokenPanel::showCorpus() {
    listStages(m_stage);
    showSelection();
}

void TokenPanel::showSelection() {
    m_findings->hide();
    const auto row = selectedRow();
    if (!row) {
        job().cancel();
        m_counts->clear();
        body()->showMessage(tr("Select a row to see its tokens."));
        return;
    }
    const RowSummary summary = corpus()->summary(*row);
    if (summary.fate == RowFate::Excluded) {
        showExcluded(*row);
        return;
    }
    m_counts->setText(
        tr("Row %1 · %2 tokens · %3 supervised")
            .arg(QString::number(*row), countText(summary.load.tokens), countText(summary.supervisedTokens)));
    job().start(
        [corpus = corpus(), row, stage = m_stage->currentIndex(), font = tokenFont(font()),
         marks = m_markSpaces->isChecked()](const Job&) {
            Sample sample = corpus->sample(*row);
            const LossWeighting weighting =
                lossWeightingOf(stage < 0 ? Settings() : stageSettings(corpus->project().stages[stage]));
            const auto measure = [&] {
                return measureSample(sample, lossWeightsOf(sample.tokens, weighting), corpus->encoder().tokenizer(),
                                     font, marks);
            };
            ShownRow shown{.chosen = measure(), .findings = findingsText(*corpus, *row)};
            if (sample.rejected.ids.empty()) return shown;
            shown.sharedTokens = static_cast<int>(std::ranges::mismatch(sample.tokens.ids, sample.rejected.ids).in1 -
                                                  sample.tokens.ids.begin());
            sample.turns = std::move(sample.rejectedTurns);
            sample.tokens = std::move(sample.rejected);
            shown.rejected = measure();
            return shown;
        },
        [this](ShownRow shown) {
            m_view->setText(std::move(shown.chosen));
            m_rejectedHeading->setText(tr("Rejected answer, after the same %1")
                                           .arg(countText(shown.sharedTokens, tr("%1 token"), tr("%1 tokens"))));
            m_rejectedHeading->setVisible(shown.rejected.has_value());
            m_rejected->setVisible(shown.rejected.has_value());
            m_findings->setText(shown.findings);
            m_findings->setVisible(!shown.findings.isEmpty());
            m_pages->setCurrentWidget(m_sides);
            if (shown.rejected) {
                m_rejected->setText(std::move(*shown.rejected));
                m_sides->layout()->activate();
                for (TokenView* side : {m_view, m_rejected}) side->mark(shown.sharedTokens); // where they part
            }
            body()->showContent();
        });
}

void TokenPanel::showExcluded(std::int64_t row) {
    m_counts->setText(tr("Row %1 is excluded, and will not train").arg(row));
    job().start(
        [corpus = corpus(), row](const Job&) {
            QString text;
            for (const Finding& finding : corpus->findings({.begin = row, .end = row + 1}))
                text += toQString(describe(finding)) + "\n\n";
            return text + toQString(corpus->preview(row).text);
        },
        [this](const QString& text) {
            m_excluded->setPlainText(text);
            m_pages->setCurrentWidget(m_excluded);
            body()->showContent();
        });
}

} // namespace tilewright
