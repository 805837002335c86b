#include "app/window/jobs/score_tab.h"

#include "app/window/document.h"
#include "engine/data/policy.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_status.h"
#include "widgets/run/result_table.h"
#include "widgets/selection.h"
#include "widgets/tokens/heat_view.h"

#include <QBoxLayout>
#include <QJsonArray>
#include <QLabel>
#include <QPushButton>
#include <QSplitter>

namespace tilewright {
namespace {

/// Null stands for a loss that is not finite, which has to sort as the worst.
double lossOf(const QJsonValue& value) {
    return value.toDouble(std::numeric_limits<double>::infinity());
}

QStringList detailsOf(std::int64_t row) {
    return {option("row", QString::number(row)), option("alternatives", "5")};
}

std::vector<TokenScore> scoresOf(const QJsonObject& line) {
    const QJsonArray losses = line["token_losses"].toArray();
    const QJsonArray alternatives = line["alternatives"].toArray();
    std::vector<TokenScore> scores;
    for (qsizetype token = 0; token < losses.size(); ++token) {
        TokenScore& score = scores.emplace_back(TokenScore{lossOf(losses[token])});
        for (const QJsonArray all = alternatives[token].toArray(); const QJsonValue each : all)
            score.alternatives.push_back({each["id"].toInt(), each["probability"].toDouble()});
    }
    return scores;
}

} // namespace

/// What the results are of.
struct ScoreTab::Scored {
    Project project;
    ModelChoice model;
    std::shared_ptr<const Corpus> open;
    std::shared_ptr<const Corpus> asScored; ///< with the model's own tokenizer and template; only m_measuring uses it
};

ScoreTab::ScoreTab(const Document& document, Selection& selection, const ModelBox& models)
    : ReportTab(
          document, selection, new ResultTable(tr("Loss by row"), {tr("Loss"), tr("Worst token"), tr("Tokens")}),
          tr("Score the rows to find those that the model gets most wrong, and the tokens that it stumbles over.")),
      m_summary(headingLabel({}, 1.1)), m_heat(new HeatView), m_heatPages(new MessageStack(m_heat)),
      m_alternativesStatus(new CommandStatus(false)), m_alternatives(*m_alternativesStatus) {
    table().sortByColumn(1, Qt::DescendingOrder);
    auto* all = new QPushButton(tr("Score All Rows"));
    auto* one = new QPushButton(tr("Score the Selected Row"));
    controls().addWidget(all);
    controls().addWidget(one);
    controls().addStretch();
    controls().addWidget(commandLineButton(*all, [&document, &models] {
        return commandOnProject({"score"}, document.project(), models.choice().arguments());
    }));
    m_summary->setWordWrap(true);
    m_summary->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* detail = new QWidget;
    auto* column = new QVBoxLayout(detail);
    column->setContentsMargins({});
    column->addWidget(m_heatPages, 1);
    column->addWidget(m_alternativesStatus);
    auto* halves = new QSplitter;
    halves->addWidget(&table());
    halves->addWidget(detail);
    halves->setChildrenCollapsible(false);
    halves->setSizes({350, 650});
    results().addWidget(m_summary);
    results().addWidget(halves, 1);
    m_resting.setSingleShot(true);
    m_resting.setInterval(400);

    const auto offer = [all, one, &document, &selection] {
        all->setEnabled(document.corpus() != nullptr);
        one->setEnabled(document.corpus() != nullptr && selection.row());
    };
    offer();
    connect(&selection, &Selection::changed, this, offer);
    connect(&document, &Document::corpusChanged, this, offer);
    connect(all, &QPushButton::clicked, this, [this, &models] { score(models.choice(), std::nullopt); });
    connect(one, &QPushButton::clicked, this, [this, &models, &selection] { score(models.choice(), selection.row()); });
    connect(&engine(), &EngineCommand::printed, this, &ScoreTab::take);
    connect(&engine(), &EngineCommand::succeeded, this, [this] {
        if (!table().currentIndex().isValid()) table().showFirstRow();
        showRow(table().currentRow());
    });
    connect(&table(), &ResultTable::currentRowChanged, this, &ScoreTab::showRow);
    connect(&m_resting, &QTimer::timeout, this, &ScoreTab::fetchAlternatives);
    connect(&m_alternatives, &EngineCommand::printed, this, [this](const QList<QJsonObject>& lines) {
        m_awaitsAlternatives = false;
        m_alternativesStatus->clear();
        m_detailed[lines.last()["row"].toInteger()] = scoresOf(lines.last());
        showRow(m_shownRow);
    });
    connect(&m_measuring, &BackgroundJob::failed, this,
            [this](const QString& cause) { m_heatPages->showMessage(cause); });
}

void ScoreTab::score(const ModelChoice& model, std::optional<std::int64_t> row) {
    clear();
    m_scored = std::make_shared<Scored>(Scored{document().project(), model, document().corpus()});
    link();
    start(tr("Scoring"), "score", m_scored->project, model,
          [row](const CommandFiles&) { return row ? detailsOf(*row) : QStringList(); });
}

void ScoreTab::clear() {
    ReportTab::clear();
    m_alternatives.cancel();
    m_losses.clear();
    m_detailed.clear();
    m_lossSum = 0;
    m_tokenCount = 0;
    showRow(std::nullopt);
}

void ScoreTab::take(const QList<QJsonObject>& lines) {
    std::vector<ResultRow> rows;
    for (const QJsonObject& line : lines) {
        const qint64 row = line["row"].toInteger();
        std::vector<float>& losses = m_losses[row];
        for (const QJsonArray all = line["token_losses"].toArray(); const QJsonValue token : all)
            losses.push_back(static_cast<float>(lossOf(token)));
        if (line.contains("alternatives")) m_detailed[row] = scoresOf(line);
        const double loss = lossOf(line["loss"]);
        const qint64 count = std::ssize(losses);
        m_lossSum += loss * static_cast<double>(count);
        m_tokenCount += count;
        rows.push_back({.row = row, .values = {loss, double{std::ranges::max(losses)}, count}});
    }
    table().results().append(std::move(rows));
    m_summary->setText(tr("Loss per token %1  ·  Rows: %2  ·  %3")
                           .arg(QLocale().toString(m_lossSum / static_cast<double>(m_tokenCount), 'f', 4),
                                countText(table().results().rowCount()), m_scored->model.name));
}

void ScoreTab::showRow(std::optional<qint64> row) {
    m_shownRow = row;
    m_resting.stop();
    if (!row || !m_losses.contains(*row)) {
        m_measuring.cancel();
        m_heatPages->showMessage(tr("Select a row to see the loss of each token."));
        return;
    }
    std::vector<TokenScore> scores;
    if (m_detailed.contains(*row)) {
        scores = m_detailed[*row];
    } else {
        for (const float loss : m_losses[*row]) scores.push_back({loss});
        m_resting.start();
    }
    m_measuring.start(
        [scored = m_scored, row, scores = std::move(scores), font = tokenFont(font())](const Job& job) {
            if (!scored->asScored)
                scored->asScored = scored->open->replanned(withOverrides(scored->project, scored->model.settings), job);
            const Sample sample = scored->asScored->sample(*row);
            TokenText text = measureSample(sample, lossWeightsOf(sample.tokens, LossWeighting::Token),
                                           scored->asScored->encoder().tokenizer(), font, false);
            text.heat = TokenHeat(sample.tokens, scores);
            return text;
        },
        [this](TokenText text) {
            m_heatPages->showContent();
            m_heat->setText(std::move(text));
        });
}

void ScoreTab::fetchAlternatives() {
    // Not beside the engine that is still scoring, since two models may not fit; nor for a selection made elsewhere.
    if (engine().isRunning() || !m_shownRow || m_detailed.contains(*m_shownRow)) return;
    if (!isVisible()) return m_resting.start();
    const QString task = tr("Finding the alternatives");
    if (!m_alternatives.isRunning()) {
        m_alternatives.start(
            task, [project = m_scored->project, model = m_scored->model, row = *m_shownRow](const CommandFiles& files) {
                return commandOn("score", project, model, files) + detailsOf(row) << "--more-rows";
            });
        m_alternatives.ignoreProgress();
    } else if (!m_awaitsAlternatives) { // else its answer leads here again
        m_alternativesStatus->showProgress(task);
        m_alternatives.send({{"row", *m_shownRow}});
    }
    m_awaitsAlternatives = true;
}

void ScoreTab::hideEvent(QHideEvent* event) {
    ReportTab::hideEvent(event);
    if (m_alternatives.isRunning() && m_awaitsAlternatives) m_resting.start();
    m_alternatives.cancel(); // chat or training may need the memory
}

} // namespace tilewright
