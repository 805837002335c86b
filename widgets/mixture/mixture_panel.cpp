#include "widgets/mixture/mixture_panel.h"

#include "engine/curate/proposals.h"
#include "engine/project/mixture_settings.h"
#include "engine/project/setting_list.h"
#include "widgets/job_progress.h"
#include "widgets/mixture/mixture_delegate.h"
#include "widgets/mixture/stage_fields.h"
#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QTableView>

namespace tilewright {

QString totalsText(const Mixture& mixture) {
    if (mixture.packs == 0) return tr("This stage has no usable rows to train on.");
    QString text =
        tr("An epoch: %1, %2 tokens (%3 supervised), %4, %5 of %6. The stage: %7.")
            .arg(countText(mixture.total.rows, tr("%1 row"), tr("%1 rows")), countText(mixture.total.tokens),
                 countText(mixture.total.supervisedTokens), countText(mixture.packs, tr("%1 pack"), tr("%1 packs")),
                 countText(mixture.stepsPerEpoch, tr("%1 step"), tr("%1 steps")),
                 countText(mixture.length.packsPerStep, tr("%1 pack"), tr("%1 packs")),
                 countText(mixture.length.steps, tr("%1 step"), tr("%1 steps")));
    if (mixture.heldOut > 0)
        text += countText(mixture.heldOut, tr(" %1 row is held out."), tr(" %1 rows are held out."));
    return text;
}

MixturePanel::MixturePanel(Selection& selection) : MixturePanel(selection, new QTableView) {}

MixturePanel::MixturePanel(Selection& selection, QTableView* table)
    : CorpusPanel(selection, table), m_model(new MixtureModel(this)), m_stage(filterBox(tr("Stage"), 11)),
      m_totals(plainLabel()), m_warnings(plainLabel()),
      m_fields(new StageFields(
          {setting::kReplay.key, setting::kReplayFrom.key, setting::kValidation.key, setting::kValidationGroup.key})) {
    table->setModel(m_model);
    table->setItemDelegate(new MixtureDelegate(table));
    setUpRowTable(table, tr("Mixture"));
    table->setSelectionBehavior(QAbstractItemView::SelectItems);
    table->setEditTriggers(table->editTriggers() | QAbstractItemView::SelectedClicked);
    table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 12);
    table->horizontalHeader()->setDefaultSectionSize(14 * fontMetrics().horizontalAdvance('0'));
    for (int column = MixtureModel::Repeat; column < MixtureModel::Rows; ++column)
        table->setColumnWidth(column, 11 * fontMetrics().horizontalAdvance('0'));
    table->horizontalHeader()->setSectionResizeMode(MixtureModel::Dataset, QHeaderView::Stretch);
    setFocusProxy(table);

    auto* footer = new QWidget;
    auto* lines = new QVBoxLayout(footer);
    lines->setContentsMargins({});
    auto* progress = new JobProgress(job(), tr("Planning the epoch"));
    for (QLabel* label : {m_totals, m_warnings}) {
        label->setWordWrap(true);
        lines->addWidget(label);
    }
    lines->addWidget(progress);
    m_warnings->hide();

    QHBoxLayout* controls = layOutPanel(this, body(), footer);
    controls->setContentsMargins(0, 4, 0, 0);
    controls->addWidget(m_stage);
    controls->addWidget(m_fields, 1);
    controls->addWidget(makeBalanceButton());
    auto* exportButton = new QPushButton(tr("Export…"));
    controls->addWidget(exportButton);

    connect(exportButton, &QPushButton::clicked, this, &MixturePanel::exportRequested);
    connect(progress, &JobProgress::stopRequested, &job(), &BackgroundJob::cancel);
    connect(m_model, &MixtureModel::edited, this, &MixturePanel::edited);
    connect(m_fields, &StageFields::edited, this, &MixturePanel::edited);
    connect(m_fields, &StageFields::refused, this, &MixturePanel::warn);
    connect(m_model, &MixtureModel::refused, this, &MixturePanel::warn);
    connect(m_stage, &QComboBox::activated, this, [this] {
        showProject(m_model->project());
        measure();
    });
    connect(&job(), &BackgroundJob::failed, this, [this](const QString& why) { // the table may be what mends it
        body()->showContent();
        m_totals->clear();
        warn(why);
    });
}

QWidget* MixturePanel::makeBalanceButton() {
    auto* button = new QPushButton(tr("Balance"));
    button->setToolTip(tr("Set every dataset's repeat factor by its size. The epoch keeps about its length."));
    button->setMenu(new QMenu(button));
    const auto add = [this, button](const QString& text, double exponent) {
        button->menu()->addAction(text, this, [this, exponent] {
            if (!corpus() || corpus()->project().datasets != m_model->project().datasets ||
                corpus()->project().stages != m_model->project().stages)
                return; // a newer one is on its way
            Project project = m_model->project();
            project.datasets = withBalance(*corpus(), m_stage->currentIndex(), exponent).datasets;
            Q_EMIT edited(tr("Balance the Mixture"), project);
        });
    };
    add(tr("Every Row &Once"), 1);
    add(tr("By the &Square Root of the Size"), 0.5);
    add(tr("&Equal Shares"), 0);
    return button;
}

void MixturePanel::setProject(const Project& project) {
    const QString chosen = m_stage->currentText();
    m_stage->clear();
    for (const StageSpec& stage : project.stages) m_stage->addItem(tr("Stage %1").arg(toQString(stage.name)));
    m_stage->setCurrentIndex(m_stage->count() - 1);
    m_stage->setCurrentText(chosen);
    showProject(project);
}

void MixturePanel::showProject(const Project& project) {
    const int stage = m_stage->currentIndex();
    m_fields->setProject(project, stage);
    m_model->setProject(project, stage);
}

void MixturePanel::showCorpus() {
    if (corpus()) return measure();
    body()->showMessage(tr("The mixture appears here once data and a model are open."));
    m_totals->clear();
    warn({});
}

void MixturePanel::showEvent(QShowEvent* event) {
    CorpusPanel::showEvent(event);
    showCorpus();
}

void MixturePanel::measure() {
    const int stage = m_stage->currentIndex();
    if (!corpus() || !isVisible() || stage < 0 || stage >= std::ssize(corpus()->project().stages)) return;
    body()->showContent();
    job().start([corpus = corpus(), stage](const Job& job) { return measureMixture(*corpus, stage, job); },
                [this](Mixture mixture) { present(std::move(mixture)); });
}

void MixturePanel::present(Mixture mixture) {
    QStringList warnings;
    for (const std::string& warning : mixture.warnings) warnings << toQString(warning);
    warn(warnings.join(QStringLiteral("\n⚠ ")));
    m_totals->setText(totalsText(mixture));
    m_model->setMixture(std::move(mixture));
}

void MixturePanel::warn(const QString& text) {
    m_warnings->setText(QStringLiteral("⚠ ") + text);
    m_warnings->setVisible(!text.isEmpty());
}

} // namespace tilewright
