#include "widgets/run/train_view.h"

#include "engine/base/duration.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_status.h"
#include "widgets/run/loss_plot.h"
#include "widgets/run/loss_view.h"
#include "widgets/run/parts_table.h"
#include "widgets/run/path_field.h"
#include "widgets/run/run_summary.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QPushButton>

#include <cmath>

namespace tilewright {
namespace {

constexpr QStringView kSeparator = u"  ·  ";

QString headlineOf(const TrainState& state) {
    if (state.stopping) return TrainView::tr("Saving and stopping");
    if (state.starting) return TrainView::tr("Starting");
    if (!state.status) return TrainView::tr("No run yet");
    switch (state.status->state) {
    case RunState::Running: return TrainView::tr("Training");
    case RunState::Paused: return TrainView::tr("Paused");
    case RunState::Finished: return TrainView::tr("Finished");
    case RunState::Stopped: return TrainView::tr("Stopped");
    case RunState::Failed: return TrainView::tr("Failed");
    }
    return {};
}

QString positionOf(std::span<const CurvePoint> points, const RunSummary& summary) {
    if (points.empty()) return TrainView::tr("No step yet");
    const StepMetrics& last = points.back().metrics;
    return TrainView::tr("Stage %1, step %2 of %3")
        .arg(toQString(last.stage), countText(last.step), countText(summary.stepsOfStage));
}

} // namespace

TrainView::TrainView(QWidget* parent)
    : QWidget(parent), m_folder(new PathField(PathField::Kind::NewFolder, tr("Folder of the new run"))),
      m_train(new QPushButton(tr("Train"))), m_parts(new PartsTable(this)), m_partsError(new CommandStatus(false)),
      m_exclusions(new CommandStatus), m_accept(new QCheckBox(tr("Train without the excluded rows"))),
      m_headline(headingLabel({}, 1.3)), m_details(plainLabel()), m_stop(new QPushButton(tr("Stop"))),
      m_resume(new QPushButton(tr("Resume"))), m_use(new QPushButton(tr("Use the Model"))),
      m_status(new CommandStatus(false)), m_curves(new LossView) {
    QFont bold;
    bold.setBold(true);

    m_train->setFont(bold);
    m_details->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_train->setToolTip(tr("Train the project as it is now, saved or not. The run goes on if the window closes."));
    m_stop->setToolTip(tr("Save a checkpoint and stop"));
    m_resume->setToolTip(tr("Go on from the last checkpoint, with the settings that the run began with"));
    m_use->setToolTip(tr("Chat, evaluate, score or export"));

    connect(m_train, &QPushButton::clicked, this, [this] { Q_EMIT trainRequested(m_accept->isChecked()); });
    connect(m_stop, &QPushButton::clicked, this, &TrainView::stopRequested);
    connect(m_resume, &QPushButton::clicked, this, &TrainView::resumeRequested);
    connect(m_use, &QPushButton::clicked, this, &TrainView::useRequested);
    connect(m_folder, &PathField::changed, this, [this] { present(m_shown); });
    connect(m_accept, &QCheckBox::clicked, this, [this] { present(m_shown); });

    auto* start = new QHBoxLayout;
    start->addWidget(plainLabel(tr("New run in")));
    start->addWidget(m_folder, 1);
    start->addWidget(m_train);
    auto* run = new QHBoxLayout;
    run->addWidget(m_headline);
    run->addSpacing(8);
    run->addWidget(m_details, 1);
    for (QPushButton* button : {m_stop, m_resume, m_use}) run->addWidget(button);
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(10);
    layout->addLayout(start);
    layout->addWidget(m_parts);
    layout->addWidget(m_partsError);
    layout->addWidget(m_exclusions);
    layout->addWidget(m_accept);
    layout->addLayout(run);
    layout->addWidget(m_status);
    layout->addWidget(m_curves, 1);
    present({});
}

LossPlot& TrainView::plot() const {
    return m_curves->plot();
}

void TrainView::present(const TrainState& state) {
    if (state.exclusions != m_shown.exclusions) m_accept->setChecked(false); // consent was to other rows
    m_shown = state;
    const bool busy = state.starting || (state.status && state.status->state == RunState::Running);
    const bool asks = !busy && !state.exclusions.isEmpty();
    m_exclusions->showNote(asks ? state.exclusions : QString());
    m_accept->setVisible(asks);
    m_folder->setEnabled(!busy);
    m_train->setEnabled(!busy && state.obstacle.isEmpty() && !m_folder->text().isEmpty() &&
                        (!asks || m_accept->isChecked()));
    m_stop->setVisible(busy);
    m_stop->setEnabled(!state.stopping);
    m_resume->setVisible(!busy && state.status && state.status->state != RunState::Finished);
    m_use->setVisible(!busy && state.hasCheckpoint);
    m_headline->setText(headlineOf(state));
    presentRun(state);
}

void TrainView::presentParts(const QJsonArray& stages, const QString& error) {
    m_parts->present(stages);
    m_partsError->showNote(error);
}

void TrainView::presentRun(const TrainState& state) {
    const RunStatus status = state.status.value_or(RunStatus{.state = RunState::Stopped});
    const auto points = plot().curves().points();
    const RunSummary summary = summarise(status.stages, points);
    QStringList progress{positionOf(points, summary)};
    if (!points.empty()) progress << tr("%1 tokens/s").arg(countText(std::llround(summary.tokensPerSecond)));

    QStringList details;
    if (state.status && !state.starting) {
        details << state.runName << toQString(status.device);
        if (status.state != RunState::Running) details << progress;
    } else if (!state.starting) {
        details << (state.obstacle.isEmpty() ? tr("Press Train to run the project's stages.") : state.obstacle);
    }
    details.removeAll(QString());
    m_details->setText(details.join(kSeparator));

    if (state.starting) {
        m_status->showProgress(state.task.isEmpty() ? tr("Starting the engine") : state.task, state.taskDone,
                               state.taskTotal);
    } else if (status.state == RunState::Running && state.error.isEmpty()) {
        if (!points.empty()) progress << tr("about %1 left").arg(toQString(durationText(summary.secondsLeft)));
        m_status->showProgress(progress.join(kSeparator), summary.stepsDone, summary.stepsPlanned);
    } else {
        const bool runFailed = state.error.isEmpty() && status.state == RunState::Failed;
        m_status->showError(runFailed ? toQString(status.message) : state.error);
    }
}

} // namespace tilewright
