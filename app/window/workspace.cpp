#include "app/window/workspace.h"

#include "app/window/document.h"
#include "app/window/document_notice.h"
#include "app/window/edit_requests.h"
#include "app/window/jobs/job_panels.h"
#include "app/window/remedies.h"
#include "app/window/scores/score_wiring.h"
#include "app/window/template_dialog.h"
#include "engine/project/setting_list.h"
#include "widgets/curate/curate_page.h"
#include "widgets/edits/edit_panel.h"
#include "widgets/mixture/export_dialog.h"
#include "widgets/mixture/mixture_panel.h"
#include "widgets/packs/pack_panel.h"
#include "widgets/policies/policy_panel.h"
#include "widgets/samples/sample_panel.h"
#include "widgets/settings/settings_panel.h"
#include "widgets/tiles/image_panel.h"
#include "widgets/tokenizer/tokenizer_panel.h"
#include "widgets/tokens/token_panel.h"
#include "widgets/tokens/token_view.h"

#include <QAction>
#include <QBoxLayout>
#include <QDockWidget>
#include <QSettings>
#include <QTabBar>
#include <QTabWidget>

namespace tilewright {
namespace {

constexpr int kLayoutVersion = 1;

QWidget* centred(QWidget* card) {
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->addWidget(card, 1, 1);
    grid->setRowStretch(0, 2);
    grid->setRowStretch(2, 3);
    for (const int column : {0, 1, 2}) grid->setColumnStretch(column, column == 1 ? 4 : 1);
    return page;
}

} // namespace

Workspace::Workspace(Document& document, Selection& selection, JobPanels& jobs)
    : m_document(document), m_pages(new QTabWidget), m_dataPage(new QStackedWidget), m_panels(new QMainWindow),
      m_tokenizer(new TokenizerPanel) {
    setWindowFlags(Qt::Widget);
    m_panels->setWindowFlags(Qt::Widget);
    m_panels->setDockNestingEnabled(true);
    m_panels->setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::South);
    m_dataPage->addWidget(centred(makeNotice(jobs)));
    m_dataPage->addWidget(m_panels);
    m_pages->setDocumentMode(true);
    QFont pageFont;
    pageFont.setBold(true);
    m_pages->tabBar()->setFont(pageFont);
    m_pages->addTab(m_dataPage, tr("Data"));
    auto* curate = new CuratePage(selection);
    m_pages->addTab(curate, tr("Curate"));
    m_pages->addTab(jobs.trainPanel(), tr("Train"));
    m_pages->addTab(jobs.usePanel(), tr("Use"));
    m_banner = makeNotice(jobs);
    auto* centre = new QWidget;
    auto* column = new QVBoxLayout(centre);
    column->setContentsMargins({});
    column->addWidget(m_banner);
    column->addWidget(m_pages, 1);
    setCentralWidget(centre);

    const auto addPanel = [&](const char* name, const QString& title, CorpusPanel* panel) {
        connect(&document, &Document::shownCorpusChanged, panel,
                [&document, panel] { panel->setCorpus(document.shownCorpus()); });
        return addDock(m_panels, name, title, panel);
    };
    m_samples = addPanel("samples", tr("Samples"), new SamplePanel(selection));
    auto* problems = new ProblemPanel(selection);
    m_problems = addPanel("problems", tr("Problems"), problems);
    connect(problems, &ProblemPanel::attentionNeeded, m_problems, &QWidget::raise);
    connect(problems, &ProblemPanel::remedyRequested, this,
            [this](ProblemPanel::Remedy remedy, const QList<int>& datasets) {
                offerRemedy(remedy, datasets, m_document, window());
            });
    auto* images = new ImagePanel(selection);
    auto* tokens = new TokenPanel(selection);
    m_images = addPanel("images", tr("Image and Tiles"), images);
    m_tokens = addPanel("tokens", tr("Tokens"), tokens);
    connect(&images->tileView(), &TileView::tilePointedAt, &tokens->tokenView(), &TokenView::lightTile);
    connect(&tokens->tokenView(), &TokenView::tilePointedAt, &images->tileView(), &TileView::lightTile);
    m_packs = addPanel("packs", tr("Packs"), new PackPanel(selection));

    auto* settings = new SettingsPanel;
    m_settings = addDock(this, "settings", tr("Settings"), settings);
    connect(&document, &Document::projectChanged, settings,
            [&document, settings] { settings->setProject(document.project()); });
    connect(&document, &Document::corpusChanged, settings,
            [&document, settings] { settings->setCorpus(document.corpus()); });
    connect(settings, &SettingsPanel::edited, &document, &Document::edit);
    connect(settings, &SettingsPanel::sourcesOpened, this,
            [this](const std::vector<Project>& sources) { addSources(sources, m_document, window()); });
    connect(settings, &SettingsPanel::templateEditRequested, this, [this](const QString& chatTemplate) {
        showTemplateDialog(chatTemplate, m_document.project().source.parent_path(), this,
                           [this](const std::filesystem::path& file) { m_document.setTemplate(file); });
    });

    addPanelAction(tr("Train"), [this] { showPage(Page::Train); });
    addPanelAction(tr("Use"), [this] { showPage(Page::Use); });
    addPolicyPage(selection);
    addTokenizerPage(jobs);
    m_editor = addPanel("editor", tr("Edit"), new EditPanel(selection));
    m_panelActions.last()->setShortcut(tr("Ctrl+E"));
    connect(&selection, &Selection::turnEditorRequested, m_panels, [this] {
        if (!m_panels->isVisible()) return;
        m_editor->show();
        m_editor->raise();
    });
    connectCuratePage(*curate);
    const auto makeRoom = [this, &jobs] {
        const auto page = static_cast<Page>(m_pages->currentIndex());
        putSettingsAside(page == Page::Curate || (page == Page::Train && jobs.showsRun()));
    };
    connect(m_pages, &QTabWidget::currentChanged, this, makeRoom);
    connect(&jobs, &JobPanels::trainTabChanged, this, makeRoom);
    connect(&jobs, &JobPanels::dataPanelsRequested, this, [this] { showPage(Page::Data); });
    connect(&jobs, &JobPanels::trainPanelRequested, this, [this] { showPage(Page::Train); });
    connect(&jobs, &JobPanels::usePanelRequested, this, [this] { showPage(Page::Use); });
    connect(&document, &Document::stateChanged, this, &Workspace::showState);
    connect(&document, &Document::shownCorpusChanged, this, &Workspace::showState);
    addMixturePage(selection);
    resetLayout();
    showState();
}

DocumentNotice* Workspace::makeNotice(JobPanels& jobs) {
    auto* notice = new DocumentNotice(m_document);
    connect(notice, &DocumentNotice::openRequested, this, &Workspace::openRequested);
    connect(notice, &DocumentNotice::assembleRequested, &jobs, &JobPanels::assembleModel);
    return notice;
}

void Workspace::connectCuratePage(CuratePage& page) {
    addPanelAction(tr("Curate"), [this, &page] {
        showPage(Page::Curate);
        page.setFocus(Qt::ShortcutFocusReason);
    });
    m_panelActions.last()->setShortcut(tr("Ctrl+U"));
    connect(&m_document, &Document::stateChanged, &page,
            [this, &page] { page.setCorpusCurrent(m_document.state() == Document::State::Ready); });
    connect(&m_document, &Document::projectChanged, &page, [this, &page] { page.setProject(m_document.project()); });
    connect(&m_document, &Document::corpusChanged, &page, [this, &page] { page.setCorpus(m_document.corpus()); });
    connect(&page, &CuratePage::edited, &m_document, &Document::edit);
    addScores(page, m_document);
}

/// The Curate page and a run need the whole width.
void Workspace::putSettingsAside(bool isAside) {
    if (isAside && (m_settings->isHidden() || m_settings->isFloating())) return;
    if (std::exchange(m_settingsAreAside, isAside) || isAside) m_settings->setVisible(!isAside);
}

void Workspace::addPolicyPage(Selection& selection) {
    auto* policies = new PolicyPanel(selection);
    m_pages->addTab(policies, tr("Policies"));
    addPanelAction(tr("Policies"), [this, policies] {
        showPage(Page::Policies);
        policies->setFocus(Qt::ShortcutFocusReason);
    });
    connect(&m_document, &Document::corpusChanged, policies,
            [this, policies] { policies->setCorpus(m_document.corpus()); });
    // What it adopts is a change to its corpus's project, which must not undo a newer one.
    connect(&m_document, &Document::stateChanged, policies,
            [this, policies] { policies->setAdoptionAllowed(m_document.state() == Document::State::Ready); });
    connect(policies, &PolicyPanel::edited, &m_document, &Document::edit);
}

void Workspace::addMixturePage(Selection& selection) {
    auto* mixture = new MixturePanel(selection);
    m_pages->insertTab(static_cast<int>(Page::Mixture), mixture, tr("Mixture"));
    addPanelAction(tr("Mixture"), [this, mixture] {
        showPage(Page::Mixture);
        mixture->setFocus(Qt::ShortcutFocusReason);
    });
    m_panelActions.last()->setShortcut(tr("Ctrl+M"));
    connect(&m_document, &Document::projectChanged, mixture,
            [this, mixture] { mixture->setProject(m_document.project()); });
    connect(&m_document, &Document::corpusChanged, mixture,
            [this, mixture] { mixture->setCorpus(m_document.corpus()); });
    connect(mixture, &MixturePanel::edited, &m_document, &Document::edit);
    connect(mixture, &MixturePanel::exportRequested, this, &Workspace::exportData);
}

void Workspace::exportData() {
    finishTyping();
    showExportDialog([this] { return m_document.state() == Document::State::Ready ? m_document.corpus() : nullptr; },
                     m_document.project(), window());
}

void Workspace::addTokenizerPage(JobPanels& jobs) {
    m_pages->addTab(m_tokenizer, tr("Tokenizer"));
    addPanelAction(tr("Tokenizer"), [this] {
        showPage(Page::Tokenizer);
        m_tokenizer->setFocus(Qt::ShortcutFocusReason);
    });
    connect(&m_document, &Document::stateChanged, m_tokenizer, [this] {
        const std::string model = m_document.project().settings[setting::kModel];
        m_tokenizer->setProjectModel(needsDownload(model, ModelFiles::ConfigAndTokenizer) ? std::string() : model);
    });
    connect(m_tokenizer, &TokenizerPanel::saveRequested, &jobs, &JobPanels::addTokens);
}

void Workspace::chooseTokenizer() {
    if (m_tokenizer->chooseFolder()) showPage(Page::Tokenizer);
}

void Workspace::addDatasets(const std::vector<std::filesystem::path>& sources) {
    qobject_cast<SettingsPanel*>(m_settings->widget())->addDatasets(sources);
}

QDockWidget* Workspace::addDock(QMainWindow* host, const QString& name, const QString& title, QWidget* panel) {
    auto* dock = new QDockWidget(title, host);
    dock->setObjectName(name);
    dock->setWidget(panel);
    connect(panel, &QWidget::windowTitleChanged, dock, &QWidget::setWindowTitle);
    addPanelAction(title, [this, host, dock] {
        showPage(host == m_panels ? Page::Data : static_cast<Page>(m_pages->currentIndex()));
        dock->show();
        dock->raise();
        dock->widget()->setFocus(Qt::ShortcutFocusReason);
    });
    return dock;
}

void Workspace::addPanelAction(const QString& title, const std::function<void()>& raise) {
    auto* action = new QAction(title, this);
    m_panelActions << action;
    action->setShortcut(tr("Ctrl+%1").arg(m_panelActions.size() % 10));
    connect(action, &QAction::triggered, this, raise);
}

void Workspace::showPage(Page page) {
    m_pages->setCurrentIndex(static_cast<int>(page));
    Q_EMIT wanted();
}

void Workspace::showState() {
    const bool hasCorpus = m_document.corpus() != nullptr;
    const bool isStale =
        hasCorpus && m_document.state() != Document::State::Ready && m_document.state() != Document::State::Loading;
    m_dataPage->setCurrentIndex(m_document.shownCorpus() ? 1 : 0);
    m_banner->setVisible(isStale);
    m_panels->setEnabled(!isStale);
}

void Workspace::resetLayout() {
    for (QDockWidget* dock : {m_samples, m_problems, m_images, m_tokens, m_editor, m_packs}) {
        dock->setFloating(false);
        m_panels->removeDockWidget(dock);
        dock->show();
    }
    m_panels->addDockWidget(Qt::LeftDockWidgetArea, m_samples);
    m_panels->splitDockWidget(m_samples, m_images, Qt::Horizontal);
    m_panels->splitDockWidget(m_samples, m_packs, Qt::Vertical);
    m_panels->splitDockWidget(m_images, m_tokens, Qt::Vertical);
    m_panels->tabifyDockWidget(m_samples, m_problems);
    m_panels->tabifyDockWidget(m_tokens, m_editor);
    m_samples->raise();
    m_tokens->raise();
    // Qt scales these to the room that there is.
    m_panels->resizeDocks({m_samples, m_images}, {1120, 880}, Qt::Horizontal);
    m_panels->resizeDocks({m_samples, m_packs, m_images, m_tokens}, {1080, 920, 1000, 1000}, Qt::Vertical);
    m_settings->setFloating(false);
    addDockWidget(Qt::RightDockWidgetArea, m_settings);
    m_settings->show();
    resizeDocks({m_settings}, {m_settings->widget()->minimumWidth()}, Qt::Horizontal);
}

void Workspace::saveLayout(QSettings& settings) {
    putSettingsAside(false);
    settings.setValue("window/workspace", saveState(kLayoutVersion));
    settings.setValue("window/panels", m_panels->saveState(kLayoutVersion));
    settings.setValue("window/editor", true);
}

void Workspace::restoreLayout(const QSettings& settings) {
    restoreState(settings.value("window/workspace").toByteArray(), kLayoutVersion);
    const QByteArray panels = settings.value("window/panels").toByteArray();
    // A layout from before the editor would leave it wherever there is room.
    if (!m_panels->restoreState(panels, kLayoutVersion) || settings.contains("window/editor")) return;
    m_panels->tabifyDockWidget(m_tokens, m_editor);
    m_tokens->raise();
}

} // namespace tilewright
