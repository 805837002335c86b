#include "app/window/workspace.h"

#include "app/window/add_sources.h"
#include "app/window/document.h"
#include "app/window/document_notice.h"
#include "app/window/guidance.h"
#include "app/window/jobs/job_panels.h"
#include "app/window/row_docks.h"
#include "app/window/scores/score_wiring.h"
#include "app/window/step_bar.h"
#include "app/window/template_dialog.h"
#include "engine/project/setting_list.h"
#include "widgets/curate/curate_page.h"
#include "widgets/mixture/export_dialog.h"
#include "widgets/mixture/mixture_panel.h"
#include "widgets/packs/pack_panel.h"
#include "widgets/policies/policy_panel.h"
#include "widgets/settings/settings_panel.h"
#include "widgets/tokenizer/tokenizer_panel.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QMenu>
#include <QSettings>
#include <QToolButton>

namespace tilewright {
namespace {

using Page = Workspace::Page;

constexpr int kLayoutVersion = 2;

QWidget* centred(QWidget* card) {
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->addWidget(card, 1, 1);
    grid->setRowStretch(0, 2);
    grid->setRowStretch(2, 3);
    for (const int column : {0, 1, 2}) grid->setColumnStretch(column, column == 1 ? 4 : 1);
    return page;
}

bool needsData(Page page) {
    return page != Page::Tokenizer && page != Page::Train && page != Page::Use;
}

} // namespace

Workspace::Workspace(Document& document, Selection& selection, JobPanels& jobs)
    : m_document(document), m_jobs(jobs), m_steps(new StepBar), m_host(new QMainWindow), m_pages(new QStackedWidget),
      m_rows(new RowDocks(document, selection)), m_tokenizer(new TokenizerPanel),
      m_settings(new QDockWidget(tr("Settings"), m_host)), m_banner(makeNotice()) {
    m_steps->addStep(tr("Data"), {tr("Mixture"), tr("Curate")});
    m_steps->addStep(tr("Inspect"), {tr("Rows"), tr("Policies"), tr("Tokenizer")});
    m_steps->addStep(tr("Packs"));
    m_steps->addStep(tr("Train"));
    m_steps->addStep(tr("Evaluate and Use"));
    m_steps->setCurrentIndex(static_cast<int>(Page::Rows));
    for (QWidget* page : std::initializer_list<QWidget*>{
             makeMixturePage(selection), makeCuratePage(selection), m_rows, makePolicyPage(selection), m_tokenizer,
             makePackPage(selection), jobs.trainPanel(), jobs.usePanel(), centred(makeNotice())})
        m_pages->addWidget(page);
    m_host->setWindowFlags(Qt::Widget);
    m_host->setCentralWidget(m_pages);
    connectTokenizerPage();
    connectSettings();

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(3);
    column->addWidget(makeTopBar());
    column->addWidget(m_banner);
    column->addWidget(m_host, 1);

    connect(m_steps, &QTabBar::currentChanged, this, &Workspace::showState);
    connect(m_steps, &QTabBar::currentChanged, this, &Workspace::makeRoom);
    connect(&jobs, &JobPanels::trainTabChanged, this, &Workspace::makeRoom);
    connect(m_rows, &RowDocks::wanted, this, [this] { showPage(Page::Rows); });
    connect(&jobs, &JobPanels::dataPanelsRequested, this, [this] { showPage(Page::Rows); });
    connect(&jobs, &JobPanels::trainPanelRequested, this, [this] { showPage(Page::Train); });
    connect(&jobs, &JobPanels::usePanelRequested, this, [this] { showPage(Page::Use); });
    connect(&document, &Document::stateChanged, this, &Workspace::showState);
    connect(&document, &Document::shownCorpusChanged, this, &Workspace::showState);
    addGuidance(*this, document, jobs);
    resetLayout();
    showState();
}

QWidget* Workspace::makeTopBar() {
    auto* settings = new QToolButton;
    settings->setAutoRaise(true);
    settings->setDefaultAction(m_settings->toggleViewAction());
    settings->defaultAction()->setToolTip(tr("Show or hide the settings"));
    auto* bar = new QWidget;
    bar->setBackgroundRole(QPalette::Base);
    bar->setAutoFillBackground(true);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(2, 0, 6, 0);
    row->addWidget(m_steps);
    row->addStretch();
    row->addWidget(settings);
    return bar;
}

DocumentNotice* Workspace::makeNotice() {
    auto* notice = new DocumentNotice(m_document);
    connect(notice, &DocumentNotice::openRequested, this, &Workspace::openRequested);
    connect(notice, &DocumentNotice::assembleRequested, &m_jobs, &JobPanels::assembleModel);
    return notice;
}

QWidget* Workspace::makeMixturePage(Selection& selection) {
    auto* page = new MixturePanel(selection);
    connect(&m_document, &Document::projectChanged, page, [this, page] { page->setProject(m_document.project()); });
    connect(&m_document, &Document::corpusChanged, page, [this, page] { page->setCorpus(m_document.corpus()); });
    connect(page, &MixturePanel::edited, &m_document, &Document::edit);
    connect(page, &MixturePanel::exportRequested, this, &Workspace::exportData);
    return page;
}

QWidget* Workspace::makeCuratePage(Selection& selection) {
    auto* page = new CuratePage(selection);
    connect(&m_document, &Document::stateChanged, page,
            [this, page] { page->setCorpusCurrent(m_document.state() == Document::State::Ready); });
    connect(&m_document, &Document::projectChanged, page, [this, page] { page->setProject(m_document.project()); });
    connect(&m_document, &Document::corpusChanged, page, [this, page] { page->setCorpus(m_document.corpus()); });
    connect(page, &CuratePage::edited, &m_document, &Document::edit);
    addScores(*page, m_document);
    return page;
}

QWidget* Workspace::makePolicyPage(Selection& selection) {
    auto* page = new PolicyPanel(selection);
    connect(&m_document, &Document::corpusChanged, page, [this, page] { page->setCorpus(m_document.corpus()); });
    // What it adopts is a change to its corpus's project, which must not undo a newer one.
    connect(&m_document, &Document::stateChanged, page,
            [this, page] { page->setAdoptionAllowed(m_document.state() == Document::State::Ready); });
    connect(page, &PolicyPanel::edited, &m_document, &Document::edit);
    return page;
}

QWidget* Workspace::makePackPage(Selection& selection) {
    auto* page = new PackPanel(selection);
    page->setObjectName("packs");
    connect(&m_document, &Document::shownCorpusChanged, page,
            [this, page] { page->setCorpus(m_document.shownCorpus()); });
    return page;
}

void Workspace::connectTokenizerPage() {
    connect(&m_document, &Document::stateChanged, m_tokenizer, [this] {
        const std::string model = m_document.project().settings[setting::kModel];
        m_tokenizer->setProjectModel(needsDownload(model, ModelFiles::ConfigAndTokenizer) ? std::string() : model);
    });
    connect(m_tokenizer, &TokenizerPanel::saveRequested, &m_jobs, &JobPanels::addTokens);
}

void Workspace::connectSettings() {
    auto* panel = new SettingsPanel;
    m_settings->setObjectName("settings");
    m_settings->setWidget(panel);
    connect(&m_document, &Document::projectChanged, panel, [this, panel] { panel->setProject(m_document.project()); });
    connect(&m_document, &Document::corpusChanged, panel, [this, panel] { panel->setCorpus(m_document.corpus()); });
    connect(panel, &SettingsPanel::edited, &m_document, &Document::edit);
    connect(panel, &SettingsPanel::sourcesOpened, this,
            [this](const std::vector<Project>& sources) { addSources(sources, m_document, window()); });
    connect(panel, &SettingsPanel::templateEditRequested, this, [this](const QString& chatTemplate) {
        showTemplateDialog(chatTemplate, m_document.project().source.parent_path(), this,
                           [this](const std::filesystem::path& file) { m_document.setTemplate(file); });
    });
}

void Workspace::fillViewMenu(QMenu& menu) {
    const auto addPage = [&](Page page, const QKeySequence& keys) {
        const int tab = static_cast<int>(page);
        menu.addAction(m_steps->tabText(tab), keys, this, [this, page] {
            showPage(page);
            m_pages->currentWidget()->setFocus(Qt::ShortcutFocusReason);
        });
        m_steps->setTabToolTip(tab, keys.toString(QKeySequence::NativeText));
    };
    addPage(Page::Mixture, tr("Ctrl+M"));
    addPage(Page::Curate, tr("Ctrl+U"));
    menu.addSeparator();
    m_rows->addPanelActions(menu);
    addPage(Page::Policies, tr("Ctrl+9"));
    addPage(Page::Tokenizer, tr("Ctrl+0"));
    menu.addSeparator();
    addPage(Page::Packs, tr("Ctrl+5"));
    QMenu* packViews = menu.addMenu(tr("Pack Views"));
    packViews->addActions(m_pages->widget(static_cast<int>(Page::Packs))->actions());
    connect(packViews, &QMenu::triggered, this, [this] { showPage(Page::Packs); });
    addPage(Page::Train, tr("Ctrl+7"));
    addPage(Page::Use, tr("Ctrl+8"));
    menu.addSeparator();
    menu.addAction(tr("Settings"), tr("Ctrl+6"), this, &Workspace::showSettings);
}

void Workspace::showSettings() {
    Q_EMIT wanted();
    m_settings->show();
    m_settings->raise();
    m_settings->widget()->setFocus(Qt::ShortcutFocusReason);
}

void Workspace::searchSettings() {
    showSettings();
    qobject_cast<SettingsPanel*>(m_settings->widget())->startSearch();
}

void Workspace::exportData() {
    finishTyping();
    showExportDialog([this] { return m_document.state() == Document::State::Ready ? m_document.corpus() : nullptr; },
                     m_document.project(), window());
}

void Workspace::chooseTokenizer() {
    if (m_tokenizer->chooseFolder()) showPage(Page::Tokenizer);
}

void Workspace::addDatasets(const std::vector<std::filesystem::path>& sources) {
    qobject_cast<SettingsPanel*>(m_settings->widget())->addDatasets(sources);
}

void Workspace::addBanner(QWidget* banner) {
    static_cast<QBoxLayout*>(layout())->insertWidget(1, banner);
}

void Workspace::showPage(Page page) {
    m_steps->setCurrentIndex(static_cast<int>(page));
    Q_EMIT wanted();
}

void Workspace::showState() {
    const Document::State state = m_document.state();
    const bool isStale = m_document.corpus() && state != Document::State::Ready && state != Document::State::Loading;
    const auto page = static_cast<Page>(m_steps->currentIndex());
    const bool takesFirstRows = page == Page::Rows || page == Page::Packs;
    const bool lacksData = needsData(page) && !(takesFirstRows ? m_document.shownCorpus() : m_document.corpus());
    m_pages->setCurrentIndex(lacksData ? m_pages->count() - 1 : m_steps->currentIndex());
    m_banner->setVisible(isStale);
    for (const Page each : {Page::Rows, Page::Packs}) m_pages->widget(static_cast<int>(each))->setEnabled(!isStale);
}

void Workspace::makeRoom() {
    const auto page = static_cast<Page>(m_steps->currentIndex());
    putSettingsAside(page == Page::Curate || (page == Page::Train && m_jobs.showsRun()));
}

void Workspace::putSettingsAside(bool isAside) {
    if (isAside && (m_settings->isHidden() || m_settings->isFloating())) return;
    if (std::exchange(m_settingsAreAside, isAside) || isAside) m_settings->setVisible(!isAside);
}

void Workspace::resetLayout() {
    m_rows->resetLayout();
    m_settings->setFloating(false);
    m_host->addDockWidget(Qt::RightDockWidgetArea, m_settings);
    m_settings->show();
    m_host->resizeDocks({m_settings}, {m_settings->widget()->minimumWidth()}, Qt::Horizontal);
}

void Workspace::saveLayout(QSettings& settings) {
    putSettingsAside(false);
    settings.setValue("window/workspace", m_host->saveState(kLayoutVersion));
    settings.setValue("window/panels", m_rows->saveState(kLayoutVersion));
}

void Workspace::restoreLayout(const QSettings& settings) {
    m_host->restoreState(settings.value("window/workspace").toByteArray(), kLayoutVersion);
    m_rows->restoreState(settings.value("window/panels").toByteArray(), kLayoutVersion);
}

} // namespace tilewright
