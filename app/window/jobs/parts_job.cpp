#include "app/window/jobs/parts_job.h"

#include "app/window/document.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"
#include "widgets/run/needs_view.h"
#include "widgets/run/path_field.h"
#include "widgets/run/train_view.h"

#include <QEvent>
#include <QJsonArray>

#include <algorithm>

namespace tilewright {
namespace {

bool lacksWeights(const Project& project) {
    std::vector models{project.settings[setting::kModel], project.settings[setting::kAdapter]};
    for (const StageSpec& stage : project.stages) models.push_back(stage.settings[setting::kNewDecoder]);
    return std::ranges::any_of(models, [](const std::string& model) {
        return !model.empty() && needsDownload(model, ModelFiles::WithWeights);
    });
}

} // namespace

PartsJob::PartsJob(Document& document, TrainView& view)
    : m_document(document), m_view(view), m_status(new CommandStatus), m_command(*m_status),
      m_dryRun(view.needs().status()) {
    m_status->setParent(&m_unseen);
    view.installEventFilter(this);
    connect(&document, &Document::stateChanged, this, &PartsJob::refresh);
    connect(&document, &Document::projectChanged, this, &PartsJob::refresh);
    connect(&m_command, &EngineCommand::printed, this,
            [this](const QList<QJsonObject>& lines) { m_view.presentParts(lines.last()["stages"].toArray(), {}); });
    connect(&m_command, &EngineCommand::succeeded, this, &PartsJob::planNeeds);
    connect(&m_dryRun, &EngineCommand::printed, this,
            [this](const QList<QJsonObject>& lines) { m_view.needs().present(lines.last()); });
    connect(&view, &TrainView::trainRequested, &m_dryRun, &EngineCommand::cancel); // it holds some of the GPU
    connect(&m_command, &EngineCommand::runningChanged, this, [this](bool running) {
        if (!running && !m_status->error().isEmpty()) m_view.presentParts({}, m_status->error());
    });
}

bool PartsJob::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Show) refresh();
    return QObject::eventFilter(watched, event);
}

void PartsJob::refresh() {
    if (!m_view.isVisible() || m_document.state() == Document::State::Loading) return;
    if (m_document.state() != Document::State::Ready) {
        m_asked.reset();
        m_command.cancel();
        forgetNeeds();
        return m_view.presentParts({}, {});
    }
    if (std::exchange(m_asked, m_document.project()) == m_document.project()) return;
    forgetNeeds();
    m_command.start({}, [project = m_document.project()](const CommandFiles& files) {
        return QStringList{"train", pathArgument(files.snapshot(project)), "--parts"};
    });
}

void PartsJob::forgetNeeds() {
    m_dryRun.cancel();
    m_view.needs().present({});
    m_view.needs().status().clear();
}

void PartsJob::planNeeds() {
    if (lacksWeights(m_document.project())) // a dry run would fetch them, unasked
        return m_view.needs().status().showNote(
            tr("Train downloads the weights first. Memory and disk are planned once they are here."));
    m_dryRun.start(tr("Planning steps, memory and disk"),
                   [project = m_document.project(), folder = m_view.newRunFolder().path()](const CommandFiles& files) {
                       QStringList arguments{"train", pathArgument(files.snapshot(project)), "--dry-run",
                                             "--accept-excluded"};
                       // Only the disk matters, and the folder itself may be in use by now.
                       if (!folder.empty()) arguments << "--out" << pathArgument(folder.parent_path() / ".planned");
                       return arguments;
                   });
}

} // namespace tilewright
