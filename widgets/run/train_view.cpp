#include "widgets/run/train_view.h"

#include "engine/base/duration.h"
#include "widgets/curves/curves_view.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/progress_bar.h"
#include "widgets/run/command_status.h"
#include "widgets/run/needs_view.h"
#include "widgets/run/parts_table.h"
#include "widgets/run/path_field.h"
#include "widgets/run/run_summary.h"

#include <QAction>
#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>

#include <cmath>

namespace tilewright {
namespace {

constexpr QStringView kSeparator = u"  ·  ";

QString headlineOf(const TrainState& state) {
    if (!state.pending.isEmpty()) return state.pending;
    if (state.starting) return TrainView::tr("Starting");
    if (!state.status) return state.runName.isEmpty() ? TrainView::tr("No run yet") : TrainView::tr("Not read yet");
    switch (state.status->state) {
    case RunState::Running: return TrainView::tr("Training");
    case RunState::Paused: return TrainView::tr("Paused");
    case RunState::Finished: return TrainView::tr("Finished");
    case RunState::Stopped: return TrainView::tr("Stopped");
    case RunState::Failed: return TrainView::tr("Failed");
    }
    return {};
}

bool isBusy(const TrainState& state) {
    return state.starting || (state.status && state.status->hasEngine());
}

} // namespace

TrainView::TrainView(QWidget* parent)
    : QWidget(parent), m_actions(new RunActions(this)),
      m_folder(new PathField(PathField::Kind::NewFolder, tr("Folder of the new run"))),
      m_train(new QPushButton(tr("Train"))), m_parts(new PartsTable(this)), m_partsError(new CommandStatus(false)),
      m_needs(new NeedsView), m_exclusions(new CommandStatus),
      m_accept(new QCheckBox(tr("Train without the excluded rows"))), m_headline(headingLabel({}, 1.3)),
      m_details(plainLabel()), m_progress(new QProgressBar), m_status(new CommandStatus(false)),
      m_curves(new CurvesView), m_tabs(new QTabWidget) {
    m_details->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(6);
    QSizePolicy keepsItsPlace = m_progress->sizePolicy();
    keepsItsPlace.setRetainSizeWhenHidden(true); // else the curves would jump at each pause
    m_progress->setSizePolicy(keepsItsPlace);
    m_tabs->setAccessibleName(tr("About the run"));
    m_tabs->addTab(makeNewRunTab(), tr("New Run"));

    auto* run = new QHBoxLayout;
    run->addWidget(m_headline);
    run->addSpacing(8);
    run->addWidget(m_details, 1);
    for (QAction* action :
         {m_actions->pause, m_actions->proceed, m_actions->save, m_actions->stop, m_actions->resume, m_actions->use})
        run->addWidget(m_buttons.emplace_back(action, buttonFor(action)).second);
    auto* halves = new QSplitter(Qt::Vertical);
    halves->addWidget(m_curves);
    halves->addWidget(m_tabs);
    halves->setCollapsible(0, false);
    halves->setSizes({4600, 5400});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 0);
    layout->setSpacing(4);
    layout->addLayout(run);
    layout->addWidget(m_progress);
    layout->addWidget(m_status);
    layout->addWidget(halves, 1);

    connect(m_tabs, &QTabWidget::currentChanged, this, &TrainView::tabChanged);
    connect(m_curves, &CurvesView::advanced, this, &TrainView::presentRun);
    connect(m_actions->newRun, &QAction::triggered, this, [this] {
        showTab(m_tabs->widget(0));
        m_train->setFocus();
    });
    present({});
}

QWidget* TrainView::makeNewRunTab() {
    QFont bold;
    bold.setBold(true);
    m_train->setFont(bold);
    m_train->setFocusPolicy(Qt::TabFocus); // leaving a setting stores it, which would disable this in mid-click
    m_train->setToolTip(tr("Train the project as it is now, saved or not. The run goes on if the window closes."));
    connect(m_train, &QPushButton::clicked, this, [this] {
        finishTyping();
        Q_EMIT trainRequested(m_accept->isChecked());
    });
    connect(m_actions->copyCommand, &QAction::triggered, this, [this] {
        finishTyping();
        Q_EMIT commandLineRequested(m_accept->isChecked());
    });
    connect(m_folder, &PathField::changed, this, [this] { present(m_shown); });
    connect(m_accept, &QCheckBox::clicked, this, [this] { present(m_shown); });

    auto* start = new QHBoxLayout;
    start->addWidget(plainLabel(tr("New run in")));
    start->addWidget(m_folder, 1);
    start->addWidget(buttonFor(m_actions->copyCommand));
    start->addWidget(m_train);
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setSpacing(10);
    column->addLayout(start);
    column->addWidget(m_exclusions);
    column->addWidget(m_accept);
    column->addWidget(m_parts);
    column->addWidget(m_partsError);
    column->addWidget(m_needs);
    column->addStretch();
    auto* scrolled = new QScrollArea;
    scrolled->setFrameShape(QFrame::NoFrame);
    scrolled->setWidgetResizable(true);
    scrolled->setWidget(page);
    return scrolled;
}

void TrainView::addToNewRun(QWidget* part) {
    static_cast<QBoxLayout*>(m_train->parentWidget()->layout())->insertWidget(0, part);
}

void TrainView::addRunTab(QWidget* tab, const QString& title) {
    m_tabs->setTabVisible(m_tabs->addTab(tab, title), !m_shown.runName.isEmpty());
}

void TrainView::showTab(QWidget* tab) {
    m_tabs->setCurrentWidget(tab);
    if (auto* halves = static_cast<QSplitter*>(m_tabs->parent()); halves->sizes().last() == 0 && isVisible())
        halves->setSizes({4600, 5400});
    Q_EMIT wanted();
}

bool TrainView::showsRun() const {
    return m_tabs->currentIndex() > 0;
}

void TrainView::present(const TrainState& state) {
    if (state.exclusions != m_shown.exclusions) m_accept->setChecked(false); // consent was to other rows
    const bool hasRun = !state.runName.isEmpty();
    const bool isOtherRun = m_shown.runName != state.runName;
    m_shown = state;
    if (isOtherRun) {
        for (int tab = 1; tab < m_tabs->count(); ++tab) m_tabs->setTabVisible(tab, hasRun);
        m_tabs->setCurrentIndex(hasRun ? 1 : 0);
    }
    m_tabs->tabBar()->setVisible(hasRun);
    m_curves->setVisible(hasRun);
    const bool isTaken = m_shown.starting || (isBusy(m_shown) && !m_shown.isRemote); // this machine's device
    const bool asks = !isTaken && !m_shown.exclusions.isEmpty();
    m_exclusions->showNote(asks                           ? m_shown.exclusions
                           : isTaken && !m_shown.starting ? tr("A run is going on. Stop it to start another.")
                                                          : QString());
    m_accept->setVisible(asks);
    m_folder->setEnabled(!isTaken);
    m_train->setEnabled(!isTaken && m_shown.obstacle.isEmpty() && !m_folder->text().isEmpty() &&
                        (!asks || m_accept->isChecked()));
    m_actions->copyCommand->setEnabled(m_shown.obstacle.isEmpty() && !m_folder->text().isEmpty());
    m_headline->setText(headlineOf(m_shown));
    presentActions();
    presentRun();
}

void TrainView::presentActions() {
    const bool isRead = m_shown.status && !m_shown.starting;
    const auto is = [&](RunState state) { return isRead && m_shown.status->state == state; };
    const bool hasEngine = is(RunState::Running) || is(RunState::Paused);
    const bool isUnfinished = isRead && !is(RunState::Finished);
    m_actions->pause->setEnabled(is(RunState::Running));
    m_actions->proceed->setEnabled(is(RunState::Paused));
    m_actions->save->setEnabled(hasEngine);
    m_actions->chat->setEnabled(hasEngine);
    m_actions->stop->setEnabled(isBusy(m_shown));
    m_actions->resume->setEnabled(isUnfinished && !hasEngine);
    for (QAction* change : {m_actions->changeRate, m_actions->dropData}) change->setEnabled(isUnfinished);
    m_actions->takeEdits->setEnabled(isUnfinished && !m_shown.isRemote);
    m_actions->use->setEnabled(!isBusy(m_shown) && m_shown.hasCheckpoint);
    m_actions->branch->setEnabled(isRead);
    for (const auto& [action, button] : std::as_const(m_buttons)) button->setVisible(action->isEnabled());
}

void TrainView::presentParts(const QJsonArray& stages, const QString& error) {
    m_parts->present(stages);
    m_partsError->showNote(error);
}

void TrainView::presentRun() {
    const TrainState& state = m_shown;
    const RunStatus status = state.status.value_or(RunStatus{.state = RunState::Stopped});
    const auto recent = m_curves->curves().recent();
    const RunSummary summary = summarise(status.stages, m_curves->curves());
    QStringList progress{tr("No step yet")};
    if (!recent.empty())
        progress = {
            tr("Stage %1, step %2 of %3")
                .arg(toQString(recent.back().stage), countText(recent.back().step), countText(summary.stepsOfStage)),
            tr("%1 tokens/s").arg(countText(std::llround(summary.tokensPerSecond)))};

    const bool trains = status.state == RunState::Running && state.error.isEmpty();
    if (trains && !recent.empty()) progress << tr("about %1 left").arg(toQString(durationText(summary.secondsLeft)));

    QStringList details;
    if (state.starting) {
        details << m_startLeft.describe(state.task.isEmpty() ? tr("Starting the engine") : state.task, state.taskDone,
                                        state.taskTotal);
    } else if (!state.runName.isEmpty()) {
        details << state.runName << (state.status ? progress : QStringList()) << toQString(status.device);
    } else {
        details << (state.obstacle.isEmpty() ? tr("Press Train to run the project's stages.") : state.obstacle);
    }
    details.removeAll(QString());
    m_details->setText(details.join(kSeparator));

    m_progress->setVisible(isBusy(state));
    if (state.starting) {
        setProgress(*m_progress, state.taskDone, state.taskTotal);
        m_status->clear();
    } else {
        m_startLeft = {};
        setProgress(*m_progress, summary.stepsDone, summary.stepsPlanned);
        const bool runFailed = state.error.isEmpty() && status.state == RunState::Failed;
        m_status->showError(runFailed ? toQString(status.message) : state.error);
    }
}

} // namespace tilewright
