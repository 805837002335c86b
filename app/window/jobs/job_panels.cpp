#include "app/window/jobs/job_panels.h"

#include "app/window/document.h"
#include "app/window/jobs/dialogs.h"
#include "app/window/jobs/steering_dialogs.h"
#include "app/window/jobs/train_job.h"
#include "app/window/jobs/use_panel.h"
#include "engine/base/user_data_folder.h"
#include "widgets/curves/curves_view.h"
#include "widgets/plain_text.h"
#include "widgets/selection.h"

#include <QMenu>

namespace tilewright {
namespace fs = std::filesystem;

JobPanels::JobPanels(Document& document, Selection& selection, QWidget* parent)
    : QObject(parent), m_document(document), m_window(parent), m_trainView(new TrainView(parent)),
      m_train(new TrainJob(document, selection, *m_trainView, this)), m_use(new UsePanel(document, selection, parent)) {
    connect(m_train, &TrainJob::checkpointChanged, m_use, &UsePanel::setRun);
    connect(m_use, &UsePanel::rowOpened, this, &JobPanels::dataPanelsRequested);
    connect(m_trainView->runActions().use, &QAction::triggered, this, &JobPanels::usePanelRequested);
    connect(m_trainView, &TrainView::wanted, this, &JobPanels::trainPanelRequested);
    connect(m_trainView, &TrainView::tabChanged, this, &JobPanels::trainTabChanged);
    connect(m_train, &TrainJob::openRequested, this, &JobPanels::openRequested);
    connect(m_train, &TrainJob::editorRequested, this, [this, &selection] {
        Q_EMIT dataPanelsRequested();
        Q_EMIT selection.turnEditorRequested();
    });
}

QWidget* JobPanels::trainPanel() const {
    return m_trainView;
}

QWidget* JobPanels::usePanel() const {
    return m_use;
}

bool JobPanels::showsRun() const {
    return m_trainView->showsRun();
}

void JobPanels::fillRunMenu(QMenu& menu) const {
    menu.addActions(m_trainView->runActions().forMenu());
    menu.addSeparator();
    menu.addMenu(tr("Curves"))->addActions(m_trainView->curves().menuActions());
    QMenu* started = menu.addMenu(tr("Copy a Started &Job as Command"));
    connect(&menu, &QMenu::aboutToShow, started, [this, started] {
        started->clear();
        addStartedJobs(*started, m_window);
        started->setEnabled(!started->isEmpty());
    });
}

void JobPanels::startDemo() {
    const auto open = [this](const fs::path& project) {
        Q_EMIT openRequested(project);
        Q_EMIT trainPanelRequested();
    };
    const fs::path project = userDataFolder() / "demo/project.json";
    if (QFile::exists(pathText(project))) {
        open(project); // with the user's edits and last run
    } else {
        showDemoDialog(project.parent_path(), m_window, open);
    }
}

void JobPanels::assembleModel() {
    showAssembleDialog(userDataFolder() / "models", m_window,
                       [this](const fs::path& model) { m_document.setModel(model.string()); });
}

void JobPanels::addTokens(const std::string& model, const std::vector<NewToken>& tokens) {
    FolderWritten use;
    if (m_document.isOpen()) use = [this](const fs::path& written) { m_document.setModel(written.string()); };
    showAddTokensDialog(model, tokens, userDataFolder() / "models", m_window, use);
}

void JobPanels::openRun(const fs::path& run) {
    m_train->follow({.path = toPath(QDir::cleanPath(pathArgument(run))).string()});
    Q_EMIT trainPanelRequested();
}

void JobPanels::openRemoteRun(const RunAddress& run) {
    m_train->follow(run);
    Q_EMIT trainPanelRequested();
}

void JobPanels::chooseRemoteRun() {
    showRemoteRunDialog(m_window, [this](const RunAddress& run) { openRemoteRun(run); });
}

} // namespace tilewright
