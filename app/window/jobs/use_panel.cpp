#include "app/window/jobs/use_panel.h"

#include "app/window/document.h"
#include "app/window/jobs/chat_tab.h"
#include "app/window/jobs/dialogs.h"
#include "app/window/jobs/eval_tab.h"
#include "app/window/jobs/score_tab.h"
#include "app/window/jobs/stopping_tab.h"
#include "engine/project/run_folder.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"
#include "widgets/plain_text.h"
#include "widgets/run/sampling_bar.h"
#include "widgets/use/next_step.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>
#include <QTabWidget>

#include <cmath>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

void copySettings(const Settings& from, Settings& to, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys)
        if (from.has(key)) to.set(key, from.value(key));
}

} // namespace

UsePanel::UsePanel(const Document& document, Selection& selection, QWidget* parent)
    : QWidget(parent), m_document(document), m_models(new ModelBox(tr("Model"))),
      m_besideInChat(new ModelBox(tr("Second model"))), m_besideInEvaluation(new ModelBox(tr("Second model"))),
      m_export(new QPushButton(tr("Export…"))), m_tabs(new QTabWidget), m_chat(new ChatTab(document, selection)),
      m_evaluation(new EvalTab(document, selection, *m_models, *m_besideInEvaluation)),
      m_stopping(new StoppingTab(document)), m_next(new NextStep) {
    m_export->setToolTip(tr("Write the run's model as a folder for other programs"));
    auto* other = new QPushButton(tr("Other Model…"));
    other->setToolTip(tr("Add a model's or a run's folder to the choices"));
    m_tabs->addTab(m_chat, tr("Chat"));
    const auto addReport = [this](ReportTab* tab, const QString& title) {
        m_tabs->addTab(tab, title);
        connect(tab, &ReportTab::rowOpened, this, &UsePanel::rowOpened);
    };
    addReport(m_evaluation, tr("Evaluate"));
    addReport(new ScoreTab(document, selection, *m_models), tr("Score Rows"));
    m_tabs->addTab(m_stopping, tr("Why It Does Not Stop"));

    QLabel* beside = plainLabel(tr("beside"));
    auto* choice = new QHBoxLayout;
    choice->addWidget(plainLabel(tr("Model")));
    choice->addWidget(m_models, 1);
    choice->addWidget(beside);
    for (ModelBox* box : {m_besideInChat, m_besideInEvaluation}) choice->addWidget(box, 1);
    choice->addWidget(other);
    choice->addWidget(m_export);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(choice);
    layout->addWidget(m_next);
    layout->addWidget(m_tabs, 1);
    m_besideInEvaluation->hide();

    connect(m_tabs, &QTabWidget::currentChanged, this, [this, beside](int tab) {
        m_besideInChat->setVisible(tab == 0);
        m_besideInEvaluation->setVisible(tab == 1);
        beside->setVisible(tab <= 1);
    });
    for (ModelBox* box : {m_models, m_besideInChat})
        connect(box, &QComboBox::currentIndexChanged, this, &UsePanel::updateChoice);
    connect(&document, &Document::corpusChanged, this, [this] {
        listChoices();
        updateChoice();
    });
    connect(m_evaluation, &EvalTab::evaluated, this, &UsePanel::offerAfterEvaluation);
    connect(m_chat, &ChatTab::answerCut, this, [this](int limit) {
        offerStopping(tr("The answer went on until it was cut at the limit of tokens."), limit);
    });
    connect(m_stopping, &StoppingTab::limitRaised, this, [this](int limit) {
        m_chat->sampling().setMostTokens(limit);
        m_evaluation->setMostTokens(limit);
    });
    connect(other, &QPushButton::clicked, this, &UsePanel::chooseFolder);
    connect(m_export, &QPushButton::clicked, this, [this] { showExportDialog(m_model.run, window()); });
    listChoices();
    updateChoice();
}

void UsePanel::setRun(const fs::path& run, const fs::path& checkpoint) {
    const fs::path before = std::exchange(m_run, checkpoint.empty() ? fs::path() : run);
    listChoices();
    if (!m_run.empty() && m_run != before) m_models->choose(keyOfNewest(m_run));
    updateChoice();
}

void UsePanel::chooseFolder() {
    auto* dialog = new QFileDialog(this, tr("Choose a model, a run or a checkpoint"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& name) {
        const fs::path folder = toPath(QDir::cleanPath(name));
        if (std::ranges::count(m_folders, folder) == 0) m_folders.push_back(folder);
        listChoices();
        m_models->choose(keyOfNewest(folder));
        updateChoice();
    });
    dialog->open();
}

void UsePanel::listChoices() {
    using namespace setting;
    // The corpus's project, not the document's: its model has loaded, so using it fetches nothing unasked.
    const auto& corpus = m_document.corpus();
    const Settings project = corpus ? corpus->project().settings : Settings();
    std::vector<ModelChoice> choices;
    if (corpus) {
        choices.push_back({.key = kKeyOfProjectModel,
                           .name = tr("Before training: %1").arg(QDir(toQString(project[kModel])).dirName())});
        copySettings(
            project, choices.back().settings,
            {kModel.key, kAdapter.key, kTemplate.key, kSystemText.key, kMinTiles.key, kMaxTiles.key, kThumbnail.key});
    }
    const auto addFolder = [&choices](const fs::path& folder) {
        const std::vector<ModelChoice> ofRun =
            RunFolder{folder}.exists() ? choicesOfRun(folder) : std::vector<ModelChoice>();
        choices.insert(choices.end(), ofRun.begin(), ofRun.end());
        if (ofRun.empty()) choices.push_back(choiceOfFolder(folder));
    };
    if (!m_run.empty()) addFolder(m_run);
    for (const fs::path& folder : m_folders)
        if (folder != m_run) addFolder(folder);
    for (ModelChoice& choice : choices) copySettings(project, choice.settings, {kDevice.key, kDtype.key, kThreads.key});
    m_models->setChoices(
        choices.empty() ? std::vector{ModelChoice{.name = tr("None yet: open a project that has a model")}} : choices);
    choices.insert(choices.begin(), {.name = tr("No second model")});
    for (ModelBox* box : {m_besideInChat, m_besideInEvaluation}) box->setChoices(choices);
}

void UsePanel::updateChoice() {
    const ModelChoice before = std::exchange(m_model, m_models->choice());
    if (before.key != m_model.key || before.untuned != m_model.untuned) {
        m_besideInEvaluation->choose(m_model.untuned);
        offerEvaluation();
    }
    m_tabs->setEnabled(m_model.isUsable());
    m_export->setEnabled(!m_model.run.empty() && m_model.key == keyOfNewest(m_model.run));
    m_chat->setModels(m_model, m_besideInChat->choice());
    m_stopping->setModel(m_model);
}

void UsePanel::offerEvaluation() {
    if (!m_model.isTrained() || m_document.project().settings[setting::kValidation].empty()) return m_next->clear();
    m_next->offer(
        tr("See what the model has learned: grade it on rows that it has never seen, beside the untuned one."),
        tr("Evaluate the Held-out Rows"), [this] {
            m_tabs->setCurrentWidget(m_evaluation);
            m_evaluation->evaluateHeldOut();
        });
}

void UsePanel::offerAfterEvaluation(double stoppedShare, int mostNewTokens) {
    constexpr double kUsualStoppedShare = 0.95;
    if (stoppedShare < kUsualStoppedShare)
        return offerStopping(tr("%1% of the answers went on until they were cut at the limit of tokens.")
                                 .arg(std::lround(100 * (1 - stoppedShare))),
                             mostNewTokens);
    if (!m_export->isEnabled()) return m_next->clear();
    m_next->offer(tr("If the grades will do, write the model as a folder for other programs."), tr("Export the Model…"),
                  [this] { m_export->click(); });
}

void UsePanel::offerStopping(const QString& symptom, int mostNewTokens) {
    m_stopping->setLimit(mostNewTokens);
    m_next->offer(symptom, tr("Find Out Why"), [this] {
        m_tabs->setCurrentWidget(m_stopping);
        m_stopping->setFocus();
    });
}

} // namespace tilewright
