#include "widgets/curves/curves_view.h"

#include "widgets/curves/curve_controls.h"
#include "widgets/curves/curve_export.h"
#include "widgets/curves/curve_plot.h"
#include "widgets/curves/difference_dialog.h"
#include "widgets/curves/run_feed.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/warning_box.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

#include <algorithm>

namespace tilewright {

CurvesView::CurvesView(QWidget* parent)
    : QWidget(parent), m_feed(new RunFeed), m_plot(new CurvePlot), m_stack(new MessageStack(m_plot)),
      m_controls(new CurveControls), m_error(noteLabel()), m_compare(new QMenu(tr("Compare"), this)) {
    m_feed->setParent(this);
    m_error->setForegroundRole(QPalette::WindowText);
    QLabel* readout = plainLabel();
    readout->setObjectName(QStringLiteral("readout"));
    readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    auto* row = new QHBoxLayout;
    row->addWidget(m_controls);
    row->addWidget(readout, 1);
    row->addLayout(addActionsAndButtons());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(m_stack, 1);
    column->addWidget(m_error);
    column->addLayout(row);

    connect(m_feed, &RunFeed::changed, this, &CurvesView::present);
    connect(m_controls, &CurveControls::changed, this, [this] { m_plot->setScene(m_controls->scene()); });
    connect(m_plot, &CurvePlot::described, readout, &QLabel::setText);
    connect(m_plot, &CurvePlot::stepChosen, this, &CurvesView::choose);
    connect(m_compare, &QMenu::aboutToShow, this, &CurvesView::fillCompareMenu);
    follow({});
}

QHBoxLayout* CurvesView::addActionsAndButtons() {
    auto* buttons = new QHBoxLayout;
    const auto addButton = [buttons](QAction* action, const QString& text) {
        action->setIconText(text);
        action->setToolTip(tr("%1 (%2)").arg(action->text(), action->shortcut().toString(QKeySequence::NativeText)));
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setAccessibleName(action->text());
        button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
        buttons->addWidget(button);
    };
    const auto addSeparator = [this] { addAction(QString())->setSeparator(true); };

    m_spikeActions = {addAction(tr("Previous Spike"), Qt::SHIFT | Qt::Key_F8, this, [this] { goToSpike(false); }),
                      addAction(tr("Next Spike"), Qt::Key_F8, this, [this] { goToSpike(true); })};
    addButton(m_spikeActions.front(), tr("‹ Spike"));
    addButton(m_spikeActions.back(), tr("Spike ›"));
    addSeparator();
    addAction(m_controls->plotsMenu()->menuAction());
    addAction(m_controls->logarithmicAction());
    addAction(tr("Zoom In"), QKeySequence::ZoomIn, this, [this] { m_plot->zoom(2); });
    addAction(tr("Zoom Out"), QKeySequence::ZoomOut, this, [this] { m_plot->zoom(0.5); });
    QAction* showAll = addAction(tr("Show All Steps"), Qt::CTRL | Qt::Key_Period, m_plot, &CurvePlot::showAll);
    showAll->setEnabled(false);
    connect(m_plot, &CurvePlot::zoomChanged, showAll, &QAction::setDisabled);
    addButton(showAll, tr("All Steps"));
    addSeparator();

    auto* exporter = new CurveExport(*m_plot);
    auto* exports = new QMenu(tr("Export"), this);
    exports->addAction(tr("Plots as PNG…"), exporter, [exporter] { exporter->ask(CurveExport::Format::Png); });
    exports->addAction(tr("Plots as PDF…"), exporter, [exporter] { exporter->ask(CurveExport::Format::Pdf); });
    exports->addAction(tr("Values as CSV…"), exporter, [exporter] { exporter->ask(CurveExport::Format::Csv); });
    for (QMenu* menu : {m_compare, exports}) {
        addAction(menu->menuAction());
        QWidget* button = menuButton(menu);
        buttons->addWidget(button);
        connect(m_feed, &RunFeed::changed, button, [this, menu, button] {
            menu->menuAction()->setEnabled(!m_feed->runs().empty());
            button->setEnabled(!m_feed->runs().empty());
        });
    }
    return buttons;
}

void CurvesView::follow(const RunFolder& run, bool isMirror) {
    m_chosen = {};
    m_looksForParent = !isMirror;
    m_plot->showAll();
    m_feed->setRuns(run.path.empty() ? std::vector<RunFolder>() : std::vector{run});
}

void CurvesView::compareWithParent(const RunFolder& parent) {
    m_feed->addParent(parent);
}

void CurvesView::compareWith(const RunFolder& run) {
    std::vector<RunFolder> folders = m_feed->folders();
    if (folders.empty()) return;
    folders.push_back(run);
    m_feed->setRuns(folders);
}

void CurvesView::refresh() {
    m_feed->refresh();
}

void CurvesView::select(const ChosenStep& step) {
    m_chosen = step;
    const std::optional<ScenePoint> point = chosenPoint();
    m_plot->setChosen(point);
    if (point) m_plot->bringIntoView(point->position);
}

const RunCurves& CurvesView::curves() const {
    static const RunCurves kNone;
    return m_feed->runs().empty() ? kNone : m_feed->runs().front()->curves;
}

bool CurvesView::isLoading() const {
    return m_feed->isLoading();
}

void CurvesView::fillCompareMenu() {
    m_compare->clear();
    m_compare->addAction(tr("With Another Run…"), this, &CurvesView::askForRun);
    m_compare->addAction(tr("Differences…"), this, &CurvesView::showDifferences);
    m_compare->addSeparator();
    for (std::size_t run = 1; run < m_feed->runs().size(); ++run) {
        const QString name = plainCaption(toQString(runName(m_feed->runs(), run)));
        m_compare->addAction(tr("Remove %1").arg(name), this, [this, gone = m_feed->runs()[run]->folder] {
            std::vector<RunFolder> folders = m_feed->folders();
            std::erase_if(folders, [&gone](const RunFolder& folder) { return folder.path == gone.path; });
            m_feed->setRuns(folders);
        });
    }
}

void CurvesView::askForRun() {
    if (m_feed->runs().empty()) return;
    auto* dialog = new QFileDialog(this, tr("Choose a Run to Compare With"),
                                   pathText(m_feed->runs().front()->folder.path.parent_path()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& folder) {
        const RunFolder run{toPath(folder)};
        if (QFile::exists(pathText(run.statusFile()))) {
            compareWith(run);
        } else {
            warn(this, tr("Compare"), tr("%1 is not the folder of a run: it has no run.json.").arg(folder));
        }
    });
    dialog->open();
}

void CurvesView::showDifferences() {
    if (m_differences == nullptr) {
        m_differences = new DifferenceDialog(this);
        connect(m_differences, &DifferenceDialog::anotherRunRequested, this, &CurvesView::askForRun);
    }
    m_differences->setRuns(m_feed->runs());
    m_differences->show();
    m_differences->raise();
}

void CurvesView::present() {
    const RunHistories& runs = m_feed->runs();
    if (!runs.empty() && runs.front()->fork && std::exchange(m_looksForParent, false)) {
        const RunFolder parent = runs.front()->fork->parent;
        if (QFile::exists(pathText(parent.statusFile()))) {
            compareWith(parent); // which presents both
            return;
        }
    }
    m_controls->setRuns(runs);
    m_plot->setScene(m_controls->scene());
    m_plot->setChosen(chosenPoint());
    if (m_differences != nullptr && m_differences->isVisible()) m_differences->setRuns(runs);

    const bool hasSteps = m_plot->scene().lastPosition() > 0;
    if (hasSteps) {
        m_stack->showContent();
    } else if (!m_feed->error().isEmpty()) {
        m_stack->showMessage(m_feed->error());
    } else {
        m_stack->showMessage(isLoading() ? tr("Reading the run…")
                                         : tr("The loss of every step is drawn here while the model trains."));
    }
    m_error->setText(m_feed->error());
    m_error->setVisible(hasSteps && !m_feed->error().isEmpty());
    m_controls->setEnabled(hasSteps);
    const bool hasSpikes = std::ranges::any_of(
        runs, [](const auto& run) { return run->curves.spikes().size() + run->curves.notFinite().size() > 0; });
    for (QAction* action : std::as_const(m_spikeActions)) action->setEnabled(hasSpikes);
    Q_EMIT advanced();
}

void CurvesView::choose(ScenePoint point) {
    const RunHistory& run = *m_feed->runs().at(point.run);
    const Position position = run.curves.stepHolding(point.position);
    const StageSpan* stage = run.curves.stageAt(position);
    if (stage == nullptr) return;
    select(
        {.run = run.folder.path, .stageIndex = stage->index, .stage = stage->name, .step = position - stage->offset});
    Q_EMIT stepChosen(ChosenStep(m_chosen));
}

void CurvesView::goToSpike(bool isForward) {
    std::vector<std::pair<Position, std::size_t>> spikes;
    for (std::size_t run = 0; run < m_feed->runs().size(); ++run) {
        const PositionRange shown = m_plot->scene().shownPositions(run);
        for (const Position position : m_feed->runs()[run]->curves.faults())
            if (shown.contains(position)) spikes.emplace_back(position, run);
    }
    if (spikes.empty()) return;
    std::ranges::sort(spikes);
    if (!isForward) std::ranges::reverse(spikes);
    auto next = spikes.begin();
    if (const std::optional<ScenePoint> chosen = chosenPoint()) {
        const std::pair from(chosen->position, chosen->run);
        next = std::ranges::find_if(spikes, [&](const auto& spike) { return isForward ? spike > from : spike < from; });
    }
    if (next == spikes.end()) next = spikes.begin();
    choose({.run = next->second, .position = next->first});
}

std::optional<ScenePoint> CurvesView::chosenPoint() const {
    if (m_chosen.run.empty()) return std::nullopt;
    for (std::size_t run = 0; run < m_feed->runs().size(); ++run) {
        const RunHistory& history = *m_feed->runs()[run];
        const auto position = history.curves.positionOf({.stage = m_chosen.stageIndex, .step = m_chosen.step});
        if (position && isSameRun(history.folder, {m_chosen.run})) return ScenePoint{.run = run, .position = *position};
    }
    return std::nullopt;
}

} // namespace tilewright
