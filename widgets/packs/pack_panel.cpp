#include "widgets/packs/pack_panel.h"

#include "widgets/packs/buffer_view.h"
#include "widgets/packs/pack_lanes.h"
#include "widgets/packs/pack_views.h"
#include "widgets/packs/packer_comparison.h"
#include "widgets/plain_text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSplitter>
#include <QTabBar>

namespace tilewright {

PackPanel::PackPanel(Selection& selection) : PackPanel(selection, new QStackedWidget) {}

PackPanel::PackPanel(Selection& selection, QStackedWidget* pages)
    : CorpusPanel(selection, pages), m_pages(pages), m_model(new PackModel(this)),
      m_table(new PackTable(m_model, selection)), m_attention(new AttentionView(selection)),
      m_lanes(new PackLanes(selection)), m_buffers(new BufferView(selection)), m_comparison(new PackerComparison),
      m_tabs(new QTabBar), m_stage(new QComboBox), m_whereabouts(plainLabel()), m_statistics(noteLabel()) {
    auto* views = new QSplitter;
    views->addWidget(m_table);
    views->addWidget(m_attention);
    views->setSizes({700, 300});
    views->setFocusProxy(m_table);
    const auto addPage = [this](QWidget* page, const QString& title, const QString& help) {
        m_pages->addWidget(page);
        const int tab = m_tabs->addTab(title);
        m_tabs->setTabToolTip(tab, help);
        addAction(title, m_tabs, [this, tab] { m_tabs->setCurrentIndex(tab); })->setStatusTip(help); // for a menu
    };
    addPage(views, tr("Plan"), tr("The packs of the first epoch"));
    addPage(m_lanes, tr("Inside"), m_lanes->accessibleName());
    addPage(m_buffers, tr("Buffers"), tr("InternVL's packer, a sample at a time"));
    addPage(m_comparison, tr("Packers"), m_comparison->accessibleName());
    m_tabs->setAccessibleName(tr("What is shown of the packs"));
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_stage->setAccessibleName(tr("Stage whose packs are shown"));
    m_stage->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_whereabouts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QHBoxLayout* controls = layOutPanel(this, body(), m_statistics);
    controls->addWidget(m_tabs);
    controls->addWidget(m_whereabouts, 1);
    controls->addWidget(m_stage);
    connect(m_tabs, &QTabBar::currentChanged, this, &PackPanel::showPage);
    connect(&m_readingPack, &BackgroundJob::failed, m_lanes,
            [this](const QString& why) { m_lanes->setTokens(nullptr, why); });
    setFocusProxy(m_table);
    connect(m_stage, &QComboBox::activated, this, &PackPanel::plan);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &PackPanel::showPack);
    connect(&job(), &BackgroundJob::runningChanged, this, [this](bool running) {
        if (running) m_statistics->setText(tr("Planning the packs…"));
    });
    connect(&job(), &BackgroundJob::failed, m_statistics, &QLabel::clear);
}

void PackPanel::showCorpus() {
    listStages(m_stage);
    plan();
}

void PackPanel::plan() {
    if (m_stage->count() == 0 || corpus()->isHead()) {
        present({});
        return;
    }
    job().start([corpus = corpus(),
                 stage = m_stage->currentIndex()](const Job& job) { return planStagePacks(corpus, stage, job); },
                [this](StagePacks packs) { present(std::move(packs)); });
}

void PackPanel::present(StagePacks packs) {
    const PackStatistics statistics = packs.statistics;
    const auto percent = [this](double share) { return locale().toString(100 * share, 'f', 1); };
    m_statistics->setText(tr("%1, lower bound %2 · %3 · fill: tokens %4%, tiles %5%")
                              .arg(countText(statistics.packs, tr("%1 pack"), tr("%1 packs")),
                                   countText(statistics.lowerBound),
                                   countText(statistics.samples, tr("%1 sample"), tr("%1 samples")),
                                   percent(statistics.tokenFill), percent(statistics.tileFill)));
    m_model->setPacks(std::move(packs));
    fitToNewRows(m_table, statistics.packs);
    if (statistics.packs > 0) {
        body()->showContent();
    } else if (corpus() && corpus()->isHead()) {
        body()->showMessage(tr("The packs are planned once all rows are read."));
        m_statistics->clear();
    } else {
        body()->showMessage(tr("This stage has no usable row. See Problems, and the stage's datasets under Settings."));
    }
    showSelection();
    showPack();
    showPage();
}

void PackPanel::showSelection() {
    const auto row = selectedRow();
    if (!row || corpus()->isHead()) {
        m_whereabouts->clear();
        return;
    }
    const int pack = m_model->packOf(*row, m_table->selectedPack());
    m_whereabouts->setText(pack < 0 ? tr("Row %1 is in no pack").arg(*row)
                                    : tr("Row %1 is in pack %2").arg(*row).arg(pack));
    m_table->setCurrentIndex(m_model->index(pack, 0));
}

void PackPanel::showPack() {
    const int pack = m_table->selectedPack();
    m_attention->setPack(pack, m_model->contents(pack));
    m_readingPack.cancel();
    m_lanes->setTokens(nullptr, pack < 0 ? tr("Select a pack under Plan, or a row that is in one.") : QString());
    if (pack < 0) return;
    m_readingPack.start(
        [packs = m_model->sharedPacks(), pack](const Job& job) {
            return std::make_shared<const PackTokens>(readPackTokens(*packs, pack, job));
        },
        [this](const std::shared_ptr<const PackTokens>& tokens) {
            m_attention->setTokens(tokens);
            m_lanes->setTokens(tokens);
        });
}

void PackPanel::showPage() {
    m_pages->setCurrentIndex(m_tabs->currentIndex());
    setFocusProxy(m_pages->currentWidget());
    m_statistics->setVisible(m_tabs->currentIndex() == 0);
    if (m_model->rowCount() == 0) return;
    if (m_pages->currentWidget() == m_buffers) m_buffers->setPacks(m_model->sharedPacks());
    if (m_pages->currentWidget() == m_comparison) m_comparison->setPacks(m_model->sharedPacks());
}

} // namespace tilewright
