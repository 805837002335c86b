#pragma once

#include "widgets/curves/curve_scene.h"

#include <qcustomplot.h>

namespace tilewright {

/// The plot of one quantity within a QCustomPlot, which must outlive it. It hands the library a point or two for each
/// column of pixels. What changes with the cursor, its line and the heading, it paints on the overlay.
class PlotPane : public QCPLayerable {
    Q_DECLARE_TR_FUNCTIONS(PlotPane)
public:
    /// The caller puts area() into the plot's layout, which owns it.
    PlotPane(QCustomPlot& plot, const CurveScene& scene, Quantity quantity);

    /// Adds the graphs for these positions, and fits the axis of values to them.
    void addGraphs(const QCPRange& shown);
    void setCursor(std::optional<Position> cursor, std::optional<Position> chosen);

    [[nodiscard]] Quantity quantity() const { return m_quantity; }
    [[nodiscard]] QCPAxisRect* area() const { return m_area; }
    [[nodiscard]] QCPAxis* steps() const { return m_area->axis(QCPAxis::atBottom); }
    [[nodiscard]] QCPAxis* values() const { return m_area->axis(QCPAxis::atLeft); }

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(true); }
    void draw(QCPPainter* painter) override;

private:
    struct LegendEntry {
        QString label;
        QPen line = Qt::NoPen;
        QCPScatterStyle symbol;

        void drawKey(QCPPainter& painter, const QRect& atLeftOf) const;
    };

    void addTrace(const Trace& trace);
    void addValidation(const Trace& trace);
    void addMarks(std::size_t run);
    QCPGraph* addGraph(const QVector<QCPGraphData>& points, const QPen& pen, QCPAxis* valueAxis);
    void addToLegend(const LegendEntry& entry);
    void drawHeading(QCPPainter& painter) const;
    /// Those that the heading has no room for.
    void drawLegendInside(QCPPainter& painter, std::span<const LegendEntry> entries) const;
    [[nodiscard]] QString valueAtCursor(const QString& label) const;
    /// The steps that a symbol covers.
    [[nodiscard]] Position symbolWidth() const;
    [[nodiscard]] const QPalette& palette() const { return mParentPlot->palette(); }

    const CurveScene& m_scene;
    Quantity m_quantity;
    QCPAxisRect* m_area;
    std::vector<Trace> m_traces;
    std::vector<LegendEntry> m_legend;
    PositionRange m_shown;
    Position m_stepsPerPixel = 1;
    Summary m_drawn;
    std::optional<Position> m_cursor;
    std::optional<Position> m_chosen;
};

} // namespace tilewright
