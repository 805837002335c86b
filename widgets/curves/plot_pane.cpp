#include "widgets/curves/plot_pane.h"

#include "widgets/curves/plot_axes.h"

#include <cmath>

namespace tilewright {
namespace {

constexpr double kLineWidth = 1.6;
constexpr int kSymbolPixels = 9;
constexpr int kKeyPixels = 14;
constexpr int kWidestLabel = 160;

// Heights of marks, as shares of the plot's.
constexpr double kTop = 0.975;
constexpr double kBottom = 0.02;

using Points = QVector<QCPGraphData>;

double middleOf(const Bucket& bucket) {
    return static_cast<double>(bucket.positions.first + bucket.positions.last) / 2;
}

/// Through the lowest and the highest value of each bucket, which looks the same as through all.
Points outlineOf(const std::vector<Bucket>& buckets) {
    Points points;
    for (const Bucket& bucket : buckets) {
        points.emplace_back(middleOf(bucket), bucket.summary.highest);
        if (bucket.summary.count > 1) points.emplace_back(middleOf(bucket), bucket.summary.lowest);
    }
    return points;
}

Points peaksOf(const std::vector<Bucket>& buckets) {
    Points points;
    for (const Bucket& bucket : buckets) points.emplace_back(middleOf(bucket), bucket.summary.highest);
    return points;
}

Points averagesOf(const std::vector<Bucket>& buckets, const Trace& trace, Position reach) {
    Points points;
    for (const Bucket& bucket : buckets) {
        const auto middle = static_cast<Position>(middleOf(bucket));
        const PositionRange window = PositionRange{middle - reach, middle + reach}.within(trace.positions);
        const bool isWider = 2 * reach >= bucket.positions.size();
        points.emplace_back(middleOf(bucket),
                            (isWider ? trace.curve->series.summarise(window) : bucket.summary).mean());
    }
    return points;
}

} // namespace

PlotPane::PlotPane(QCustomPlot& plot, const CurveScene& scene, Quantity quantity)
    : QCPLayerable(&plot, QStringLiteral("overlay")), m_scene(scene), m_quantity(quantity),
      m_area(new QCPAxisRect(&plot)) {
    m_area->setRangeDrag(Qt::Horizontal);
    m_area->setRangeZoom(Qt::Horizontal);
    m_area->setRangeZoomFactor(0.75);
    m_area->setMinimumMargins({8, plot.fontMetrics().height() + 12, 14, 4});
    m_area->setMinimumSize(20, 10);
    m_area->axis(QCPAxis::atRight)->setRange(0, 1);
    for (QCPAxis* axis : {steps(), values()}) {
        axis->setLayer(QStringLiteral("axes"));
        axis->grid()->setLayer(QStringLiteral("grid"));
    }
}

void PlotPane::addGraphs(const QCPRange& shown) {
    m_shown = {static_cast<Position>(std::ceil(shown.lower)), static_cast<Position>(shown.upper)};
    m_stepsPerPixel = std::max<Position>(1, m_shown.size() / std::max(1, m_area->width()));
    m_traces = m_scene.tracesOf(m_quantity);
    m_legend.clear();
    m_drawn = {};
    for (const Trace& trace : m_traces)
        if (!trace.curve->key.isValidation) addTrace(trace);
    for (const Trace& trace : m_traces)
        if (trace.curve->key.isValidation) addValidation(trace);
    for (std::size_t run = 0; run < m_scene.runs.size(); ++run) addMarks(run);

    const bool isLogarithmic =
        m_scene.isLogarithmic && (m_quantity <= Quantity::DatasetLoss || m_quantity == Quantity::GradientNorm);
    setUpStepAxis(*steps());
    setUpValueAxis(*values(), m_quantity, m_drawn, isLogarithmic);
}

void PlotPane::addTrace(const Trace& trace) {
    const Series& series = trace.curve->series;
    const PositionRange range = series.withNeighbours(m_shown).within(trace.positions);
    const QColor colour = colourOf(trace.hue, palette());
    const QPen pen(colour, kLineWidth, trace.style);
    addToLegend({.label = trace.label, .line = pen});
    const bool isExact = m_quantity == Quantity::LearningRate || m_quantity == Quantity::Memory;
    // A window as long as the stage would make a level line of its first steps.
    const Position reach = std::min<Position>(m_scene.smoothingReach, trace.positions.size() / 4);
    const bool isSmoothed = !isExact && reach > 0;

    if (!isExact && (!isSmoothed || trace.curve->key.part.empty())) {
        // Wide pens are too slow for a line that crosses the plot at every pixel.
        const QPen thin(isSmoothed ? tintOf(trace.hue, palette(), 0.3F) : colour, 0);
        QCPGraph* raw = addGraph(outlineOf(series.buckets(range, m_stepsPerPixel)), thin, values());
        raw->setAntialiased(m_shown.size() < m_area->width());
        if (isSmoothed) raw->setLayer(QStringLiteral("grid"));
    }
    if (isExact || isSmoothed) {
        const std::vector<Bucket> buckets =
            series.buckets(range, m_shown.size() < m_area->width() ? 1 : 2 * m_stepsPerPixel);
        addGraph(isExact ? peaksOf(buckets) : averagesOf(buckets, trace, reach), pen, values());
    }
}

void PlotPane::addValidation(const Trace& trace) {
    const auto diamond = [this](const QColor& fill) {
        const int size = m_quantity == Quantity::Loss ? kSymbolPixels : kSymbolPixels - 2;
        return QCPScatterStyle(QCPScatterStyle::ssDiamond, QPen(palette().color(QPalette::Text), 0), fill, size);
    };
    const auto buckets = trace.curve->series.buckets(m_shown.within(trace.positions), symbolWidth());
    if (buckets.empty()) return;
    addGraph(averagesOf(buckets, trace, 0), Qt::NoPen, values())
        ->setScatterStyle(diamond(colourOf(trace.hue, palette())));
    addToLegend({.label = trace.label, .symbol = diamond(colourOf(trace.hue, palette()))}); // if it has no line
    if (m_quantity == Quantity::Loss)
        addToLegend({.label = tr("Validation"), .symbol = diamond(palette().color(QPalette::Base))});
}

void PlotPane::addMarks(std::size_t run) {
    const RunHistory& history = *m_scene.runs[run];
    const PositionRange range = m_shown.within(m_scene.shownPositions(run));
    QCPAxis* shares = m_area->axis(QCPAxis::atRight);
    const auto marksOf = [&](MarkKind kind, double height) {
        Points points;
        for (const RunMark& mark : history.marks) // a branch's first change lies on its parent's last step
            if (mark.kind == kind && PositionRange{range.first - 1, range.last}.contains(mark.position))
                points.emplace_back(static_cast<double>(mark.position), height);
        return points;
    };
    const auto addUprights = [&](const Points& tops, const QColor& colour, Qt::PenStyle style) {
        if (tops.empty()) return;
        QCPGraph* lines = addGraph(tops, QPen(colour, 0, style), shares);
        lines->setLineStyle(QCPGraph::lsImpulse);
        lines->setScatterStyle({});
        lines->setAntialiased(false);
    };
    Points boundaries;
    for (const StageSpan& stage : history.curves.stages())
        if (stage.offset > 0) boundaries.emplace_back(static_cast<double>(stage.offset) + 0.5, 1);
    addUprights(boundaries, tintOf(Hue::Grey, palette(), 0.7F), Qt::DotLine);
    const QColor change = colourOf(Hue::Purple, palette());
    addUprights(marksOf(MarkKind::Change, 1), change, Qt::DashLine);
    if (m_quantity != Quantity::Loss) return;

    const auto addSymbols = [this](const Points& points, QCPAxis* axis, const LegendEntry& entry) {
        if (points.empty()) return;
        addGraph(points, Qt::NoPen, axis)->setScatterStyle(entry.symbol);
        addToLegend(entry);
    };
    const QPen alarm(colourOf(Hue::Vermillion, palette()), kLineWidth);
    const QColor muted = mutedText(palette());
    Points notFinite = peaksOf(history.curves.notFinite().buckets(range, symbolWidth()));
    for (QCPGraphData& point : notFinite) point.value = kTop;
    addSymbols(peaksOf(history.curves.spikes().buckets(range, symbolWidth())), values(),
               {.label = tr("Spike"), .symbol = {QCPScatterStyle::ssCircle, alarm, Qt::NoBrush, kSymbolPixels}});
    addSymbols(
        notFinite, shares,
        {.label = tr("Not finite"), .symbol = {QCPScatterStyle::ssCross, alarm, Qt::NoBrush, kSymbolPixels - 2}});
    addSymbols(marksOf(MarkKind::Change, kTop), shares,
               {.label = tr("Change"), .symbol = {QCPScatterStyle::ssTriangleInverted, change, change, kSymbolPixels}});
    addSymbols(marksOf(MarkKind::Checkpoint, kBottom), shares,
               {.label = tr("Checkpoint"), .symbol = {QCPScatterStyle::ssTriangle, muted, muted, kSymbolPixels - 2}});
    const QColor best = colourOf(Hue::Green, palette());
    addSymbols(marksOf(MarkKind::BestCheckpoint, kBottom), shares,
               {.label = tr("Best"), .symbol = {QCPScatterStyle::ssTriangle, best, best, kSymbolPixels + 2}});
}

QCPGraph* PlotPane::addGraph(const Points& points, const QPen& pen, QCPAxis* valueAxis) {
    QCPGraph* graph = mParentPlot->addGraph(steps(), valueAxis);
    graph->data()->set(points, true);
    graph->setAdaptiveSampling(false);
    graph->setPen(pen);
    // A line through one point is nothing.
    if (points.size() == 1) graph->setScatterStyle({QCPScatterStyle::ssDisc, pen.color(), 5});
    if (valueAxis == values())
        for (const QCPGraphData& point : points) m_drawn.add(point.value);
    return graph;
}

void PlotPane::addToLegend(const LegendEntry& entry) {
    if (!entry.label.isEmpty() && std::ranges::find(m_legend, entry.label, &LegendEntry::label) == m_legend.end())
        m_legend.push_back(entry);
}

Position PlotPane::symbolWidth() const {
    return std::max<Position>(1, kSymbolPixels * m_shown.size() / std::max(1, m_area->width()));
}

void PlotPane::setCursor(std::optional<Position> cursor, std::optional<Position> chosen) {
    m_cursor = cursor;
    m_chosen = chosen;
}

void PlotPane::draw(QCPPainter* painter) {
    const auto drawUpright = [&](std::optional<Position> position, const QPen& pen) {
        if (!position || !m_shown.contains(*position)) return;
        const int x = qRound(steps()->coordToPixel(static_cast<double>(*position)));
        painter->setPen(pen);
        painter->drawLine(QLineF(x, m_area->top(), x, m_area->bottom()));
    };
    QColor band = palette().color(QPalette::Highlight);
    band.setAlphaF(0.3F);
    drawUpright(m_chosen, QPen(band, 5, Qt::SolidLine, Qt::FlatCap));
    drawUpright(m_cursor, QPen(mutedText(palette()), 1));
    drawHeading(*painter);
}

void PlotPane::drawHeading(QCPPainter& painter) const {
    const QRect outer = m_area->outerRect();
    QRect rest(m_area->left(), outer.top() + 4, outer.right() - m_area->left(), m_area->top() - outer.top() - 6);
    const auto write = [&](const QString& text, const QColor& colour, int gapAfter) {
        if (text.isEmpty()) return;
        const QString shown = painter.fontMetrics().elidedText(text, Qt::ElideRight, rest.width());
        painter.setPen(colour);
        painter.drawText(rest, Qt::AlignVCenter | Qt::TextSingleLine, shown);
        rest.setLeft(rest.left() + painter.fontMetrics().horizontalAdvance(shown) + gapAfter);
    };
    const QColor text = palette().color(QPalette::Text);
    QFont bold = mParentPlot->font();
    bold.setBold(true);
    painter.setFont(bold);
    write(CurveScene::titleOf(m_quantity), text, 10);
    painter.setFont(mParentPlot->font());
    // At the right, so that the legend stays put while the cursor moves.
    rest.setRight(m_area->right());
    if (const QString value = valueAtCursor({}); painter.fontMetrics().horizontalAdvance(value) < rest.width()) {
        painter.drawText(rest, Qt::AlignRight | Qt::AlignVCenter, value);
        rest.setRight(rest.right() - painter.fontMetrics().horizontalAdvance(value));
    }

    int widthWithValues = 0;
    for (const LegendEntry& entry : m_legend)
        widthWithValues +=
            kKeyPixels + 20 + painter.fontMetrics().horizontalAdvance(entry.label + valueAtCursor(entry.label));
    const bool showsValues = m_quantity != Quantity::Loss && widthWithValues < rest.width();
    for (auto entry = m_legend.begin(); entry != m_legend.end(); ++entry) {
        const QString label = painter.fontMetrics().elidedText(entry->label, Qt::ElideMiddle, kWidestLabel);
        if (kKeyPixels + painter.fontMetrics().horizontalAdvance(label) + 8 > rest.width())
            return drawLegendInside(painter, {entry, m_legend.end()});
        const QString value = showsValues ? valueAtCursor(entry->label) : QString();
        entry->drawKey(painter, rest);
        rest.setLeft(rest.left() + kKeyPixels + 3);
        write(label, mutedText(palette()), value.isEmpty() ? 10 : 4);
        write(value, text, 10);
    }
}

void PlotPane::drawLegendInside(QCPPainter& painter, std::span<const LegendEntry> entries) const {
    const QFontMetrics metrics = painter.fontMetrics();
    const auto lines = static_cast<std::size_t>(std::max(0, m_area->height() * 3 / 4 / metrics.height()));
    if (lines == 0) return;
    const std::size_t named = entries.size() > lines ? lines - 1 : entries.size();
    QStringList labels;
    for (const LegendEntry& entry : entries.first(named))
        labels << metrics.elidedText(entry.label, Qt::ElideMiddle, std::min(kWidestLabel, m_area->width() * 2 / 3));
    if (named < entries.size()) labels << tr("+%1").arg(entries.size() - named);
    int width = 0;
    for (const QString& label : labels) width = std::max(width, kKeyPixels + 5 + metrics.horizontalAdvance(label));
    QColor veil = palette().color(QPalette::Base);
    veil.setAlphaF(0.6F);
    const int roomForMarks = m_quantity == Quantity::Loss ? kSymbolPixels + 2 : 0;
    QRect line(m_area->right() - width, m_area->top() + roomForMarks, width, metrics.height());
    for (std::size_t index = 0; const QString& label : labels) {
        painter.fillRect(line, veil);
        if (index < named) entries[index++].drawKey(painter, line);
        painter.setPen(mutedText(palette()));
        painter.drawText(line.adjusted(kKeyPixels + 3, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine, label);
        line.translate(0, metrics.height());
    }
}

void PlotPane::LegendEntry::drawKey(QCPPainter& painter, const QRect& atLeftOf) const {
    const QPointF key(atLeftOf.left() + kKeyPixels / 2.0, atLeftOf.center().y() + 1);
    painter.setPen(line);
    painter.drawLine(key - QPointF(kKeyPixels / 2.0 - 1, 0), key + QPointF(kKeyPixels / 2.0 - 1, 0));
    symbol.applyTo(&painter, Qt::NoPen);
    symbol.drawShape(&painter, key);
}

QString PlotPane::valueAtCursor(const QString& label) const {
    const std::optional<Position> position = m_cursor ? m_cursor : m_chosen;
    if (!position) return {};
    QStringList found;
    for (const Trace& trace : m_traces) {
        const bool belongs = m_quantity == Quantity::Loss || trace.label == label;
        if (!belongs || trace.curve->key.isValidation || !trace.positions.contains(*position)) continue;
        if (const auto value = trace.curve->series.valueAt(*position))
            found << CurveScene::valueText(m_quantity, *value, 3);
    }
    return found.join(QStringLiteral(" / "));
}

} // namespace tilewright
