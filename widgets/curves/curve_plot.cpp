#include "widgets/curves/curve_plot.h"

#include "widgets/curves/plot_pane.h"
#include "widgets/panel_parts.h"

#include <QPdfWriter>

#include <cmath>

namespace tilewright {
namespace {

constexpr int kLeastRowHeight = 110;
constexpr double kFewestSteps = 8;
constexpr double kSnapPixels = 6;

/// The spike, mark or validation closest to `position`, if there is one within `reach`.
std::optional<Position> landmarkNear(const RunHistory& run, Position position, Position reach) {
    std::optional<Position> nearest;
    const auto consider = [&](Position candidate) {
        if (std::abs(candidate - position) <= (nearest ? std::abs(*nearest - position) : reach)) nearest = candidate;
    };
    const auto considerAround = [&](const Series& series) {
        const std::size_t next = series.lowerBound(position);
        if (next > 0) consider(series[next - 1].position);
        if (next < series.size()) consider(series[next].position);
    };
    considerAround(run.curves.spikes());
    considerAround(run.curves.notFinite());
    if (nearest) return nearest;
    for (const RunMark& mark : run.marks) consider(mark.position);
    for (const Curve& curve : run.curves.curves())
        if (curve.key == CurveKey{.isValidation = true}) considerAround(curve.series);
    return nearest;
}

} // namespace

CurvePlot::CurvePlot() : m_plot(new QCustomPlot(this)) {
    setFrameShape(StyledPanel);
    setAccessibleName(tr("Curves"));
    setAccessibleDescription(tr("The arrow keys move the cursor, and Enter chooses its step."));
    setFocusPolicy(Qt::StrongFocus);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_plot);
    m_plot->setFocusProxy(this);
    m_plot->setMinimumHeight(140);
    m_plot->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    m_plot->setPlottingHint(QCP::phFastPolylines);
    m_plot->setAutoAddPlottableToLegend(false);

    m_redrawTimer.setSingleShot(true);
    connect(&m_redrawTimer, &QTimer::timeout, this, &CurvePlot::redraw);
    connect(m_plot, &QCustomPlot::mouseDoubleClick, this, &CurvePlot::showAll);
    connect(m_plot, &QCustomPlot::mousePress, this,
            [this](const QMouseEvent* event) { m_pressedAt = event->position(); });
    connect(m_plot, &QCustomPlot::mouseMove, this,
            [this](const QMouseEvent* event) { setCursorAt(stepAt(event->position())); });
    connect(m_plot, &QCustomPlot::mouseRelease, this, [this](const QMouseEvent* event) {
        const bool isClick =
            event->button() == Qt::LeftButton && (event->position() - m_pressedAt).manhattanLength() <= 3;
        m_pressedAt = {}; // so that a double click chooses once
        if (const auto point = stepAt(event->position()); point && isClick) Q_EMIT stepChosen(*point);
    });
    describeUnderPointer(m_plot, [this](QPoint pixel) {
        const auto point = stepAt(pixel);
        return point ? m_scene.describe(paneAt(pixel)->quantity(), point->position).join('\n') : QString();
    });
    redraw();
}

CurvePlot::~CurvePlot() = default;

void CurvePlot::setScene(CurveScene scene) {
    if (scene.runs.size() != m_scene.runs.size()) m_cursor = m_chosen = std::nullopt;
    m_scene = std::move(scene);
    redraw();
}

void CurvePlot::setChosen(std::optional<ScenePoint> point) {
    const bool hasMoved = std::exchange(m_chosen, point) != point;
    setCursorAt(hasMoved ? std::nullopt : m_cursor);
}

void CurvePlot::showAll() {
    setShown(0, std::numeric_limits<double>::max());
}

void CurvePlot::zoom(double factor) {
    const std::optional<ScenePoint> point = m_cursor ? m_cursor : m_chosen;
    const bool isShown = point && shownPositions().contains(point->position);
    const double centre = isShown ? static_cast<double>(point->position) : (m_first + m_last) / 2;
    setShown(centre - (centre - m_first) / factor, centre + (m_last - centre) / factor);
}

PositionRange CurvePlot::shownPositions() const {
    return {static_cast<Position>(std::ceil(m_first)), static_cast<Position>(m_last)};
}

QPoint CurvePlot::pointOf(Position position) const {
    const PlotPane& loss = *m_panes.front();
    return m_plot->mapToParent(
        QPoint(qRound(loss.steps()->coordToPixel(static_cast<double>(position))), loss.area()->center().y()));
}

QImage CurvePlot::toImage() {
    hideCursor();
    return m_plot->toPixmap(0, 0, 2).toImage();
}

QByteArray CurvePlot::toPdf() {
    hideCursor();
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setCreator(QStringLiteral("Tilewright"));
    writer.setResolution(logicalDpiY());
    writer.setPageLayout({QPageSize(QSizeF(m_plot->size()) / logicalDpiY(), QPageSize::Inch, {}, QPageSize::ExactMatch),
                          QPageLayout::Portrait, QMarginsF()});
    QCPPainter painter(&writer);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
    m_plot->toPainter(&painter);
    painter.end();
    return buffer.data();
}

void CurvePlot::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) m_redrawTimer.start();
    QFrame::changeEvent(event);
}

void CurvePlot::leaveEvent(QEvent* event) {
    setCursorAt(std::nullopt);
    QFrame::leaveEvent(event);
}

void CurvePlot::resizeEvent(QResizeEvent* event) {
    m_redrawTimer.start();
    QFrame::resizeEvent(event);
}

void CurvePlot::keyPressEvent(QKeyEvent* event) {
    if (m_scene.runs.empty()) return QFrame::keyPressEvent(event);
    ScenePoint point = m_cursor.value_or(m_chosen.value_or(ScenePoint{.position = shownPositions().last}));
    const Position page = std::max<Position>(2, shownPositions().size() / 10);
    const Position stride = event->modifiers().testFlag(Qt::ShiftModifier) ? std::max<Position>(2, page / 10) : 1;
    bool chooses = false;
    switch (event->key()) {
    case Qt::Key_Left: point.position -= stride; break;
    case Qt::Key_Right: point.position += stride; break;
    case Qt::Key_PageUp: point.position -= page; break;
    case Qt::Key_PageDown: point.position += page; break;
    case Qt::Key_Home: point.position = 0; break;
    case Qt::Key_End: point.position = m_scene.lastPosition(); break;
    case Qt::Key_Down: point.run = (point.run + 1) % m_scene.runs.size(); break;
    case Qt::Key_Up: point.run = (point.run + m_scene.runs.size() - 1) % m_scene.runs.size(); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: chooses = true; break;
    default: return QFrame::keyPressEvent(event);
    }
    const PositionRange steps = m_scene.runs[point.run]->curves.positions();
    if (steps.size() <= 0) return;
    point.position = std::clamp(point.position, steps.first, steps.last);
    bringIntoView(point.position);
    setCursorAt(point);
    if (chooses) Q_EMIT stepChosen(point);
}

void CurvePlot::arrange(const std::vector<Quantity>& plots, int rows) {
    m_panes.clear();
    m_rows = rows;
    QCPLayoutGrid& whole = *m_plot->plotLayout();
    whole.clear();
    qDeleteAll(m_plot->findChildren<QCPMarginGroup*>());
    whole.setColumnSpacing(0);
    whole.setRowSpacing(0);
    QCPLayoutGrid* column = nullptr;
    QCPMarginGroup* alignment = nullptr;
    for (int index = 0; const Quantity quantity : plots) {
        if (index == 0 || (index - 1) % rows == 0) {
            whole.addElement(0, whole.columnCount(), column = new QCPLayoutGrid);
            column->setRowSpacing(0);
            alignment = new QCPMarginGroup(m_plot);
        }
        const PlotPane& pane = *m_panes.emplace_back(std::make_unique<PlotPane>(*m_plot, m_scene, quantity));
        column->addElement(column->rowCount(), 0, pane.area());
        pane.area()->setMarginGroup(QCP::msLeft, alignment);
        pane.steps()->setTickLabels(index % rows == 0 || index + 1 == std::ssize(plots)); // the lowest of its column
        connect(pane.steps(), qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this,
                [this](const QCPRange& range) { setShown(range.lower, range.upper); });
        ++index;
    }
    whole.setColumnStretchFactor(0, 1.5);
}

void CurvePlot::redraw() {
    m_plot->clearGraphs();
    const std::vector<Quantity> plots = m_scene.plots();
    const auto others = std::max(1, static_cast<int>(plots.size()) - 1);
    const int columns = (others - 1) / std::max(1, m_plot->height() / kLeastRowHeight) + 1;
    const int rows = (others - 1) / columns + 1;
    if (rows != m_rows || !std::ranges::equal(plots, m_panes, {}, {}, &PlotPane::quantity)) arrange(plots, rows);
    setShown(m_first, m_showsAll ? std::numeric_limits<double>::max() : m_last);
    m_redrawTimer.stop();

    m_plot->setBackground(m_plot->palette().color(QPalette::Base));
    m_plot->plotLayout()->update(QCPLayoutElement::upLayout); // the panes' sizes decide how many points they take
    for (const auto& pane : m_panes) pane->addGraphs({m_first, m_last});
    m_plot->replot();
    setCursorAt(m_cursor);
}

void CurvePlot::setShown(double first, double last) {
    const double end = 1.02 * std::max(10.0, static_cast<double>(m_scene.lastPosition()));
    const double size = std::clamp(last - first, kFewestSteps, end);
    m_first = std::clamp(first, 0.0, end - size);
    m_last = m_first + size;
    for (const auto& pane : m_panes) {
        const QSignalBlocker quiet(pane->steps());
        pane->steps()->setRange(m_first, m_last);
    }
    m_redrawTimer.start();
    const bool showsAll = size >= end * (1 - 1e-9);
    if (std::exchange(m_showsAll, showsAll) != showsAll) Q_EMIT zoomChanged(showsAll);
}

void CurvePlot::bringIntoView(Position position) {
    if (shownPositions().contains(position)) return;
    const double half = (m_last - m_first) / 2;
    setShown(static_cast<double>(position) - half, static_cast<double>(position) + half);
}

void CurvePlot::setCursorAt(std::optional<ScenePoint> point) {
    m_cursor = point;
    const auto positionOf = [](const auto& step) { return step ? std::optional(step->position) : std::nullopt; };
    for (const auto& pane : m_panes) pane->setCursor(positionOf(m_cursor), positionOf(m_chosen));
    if (!m_redrawTimer.isActive()) m_panes.front()->layer()->replot();
    if (!point) point = m_chosen;
    Q_EMIT described(point ? m_scene.describe(*point) : QString());
}

void CurvePlot::hideCursor() {
    if (m_redrawTimer.isActive()) redraw();
    for (const auto& pane : m_panes) pane->setCursor(std::nullopt, std::nullopt);
}

const PlotPane* CurvePlot::paneAt(QPointF pixel) const {
    for (const auto& pane : m_panes)
        if (pane->area()->rect().contains(pixel.toPoint())) return pane.get();
    return nullptr;
}

std::optional<ScenePoint> CurvePlot::stepAt(QPointF pixel) const {
    const PlotPane* pane = paneAt(pixel);
    if (pane == nullptr) return std::nullopt;
    const Position pointed = std::llround(pane->steps()->pixelToCoord(pixel.x()));
    const auto reach = static_cast<Position>(kSnapPixels * (m_last - m_first) / pane->area()->width());
    std::optional<ScenePoint> nearest;
    double leastDistance = 0;
    for (std::size_t run = 0; run < m_scene.runs.size(); ++run) {
        const Position position = landmarkNear(*m_scene.runs[run], pointed, reach).value_or(pointed);
        if (!m_scene.shownPositions(run).contains(position)) continue;
        double distance = pane->area()->height();
        for (const Curve& curve : m_scene.runs[run]->curves.curves())
            if (const auto value = curve.series.valueAt(position); value && curve.key.quantity == pane->quantity())
                distance = std::min(distance, std::abs(pane->values()->coordToPixel(*value) - pixel.y()));
        if (nearest && distance >= leastDistance) continue;
        nearest = {.run = run, .position = position};
        leastDistance = distance;
    }
    return nearest;
}

} // namespace tilewright
