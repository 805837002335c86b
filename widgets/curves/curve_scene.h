#pragma once

#include "engine/curves/run_history.h"
#include "widgets/colours.h"

#include <QCoreApplication>

#include <set>

namespace tilewright {

/// A step of one of the scene's runs.
struct ScenePoint {
    std::size_t run = 0;
    Position position = 0;

    bool operator==(const ScenePoint&) const = default;
};

/// A curve, or one stage of it, with the way it is drawn.
struct Trace {
    const Curve* curve = nullptr;
    std::size_t run = 0;
    PositionRange positions; ///< within one stage
    QString label;           ///< shared by the traces that have one entry in the legend; empty for none
    Hue hue = Hue::Blue;
    Qt::PenStyle style = Qt::SolidLine;
};

/// What the plots show, apart from how it is painted.
struct CurveScene {
    Q_DECLARE_TR_FUNCTIONS(CurveScene)
public:
    RunHistories runs; ///< the followed one first
    std::set<Quantity> quantities;
    std::set<std::string> hiddenDatasets;
    Position smoothingReach = 0; ///< the moving average takes this many steps on either side
    bool isLogarithmic = false;

    /// The loss, and those of `quantities` for which there is something to draw.
    [[nodiscard]] std::vector<Quantity> plots() const;
    /// Valid while `runs` are.
    [[nodiscard]] std::vector<Trace> tracesOf(Quantity quantity) const;
    /// In the order in which they first appear.
    [[nodiscard]] std::vector<std::string> partsOf(Quantity quantity) const;
    /// A branch leaves the steps before its fork to its parent, if that is shown.
    [[nodiscard]] PositionRange shownPositions(std::size_t run) const;
    [[nodiscard]] Position lastPosition() const;

    /// One line: the step, its loss and what happened there.
    [[nodiscard]] QString describe(ScenePoint point) const;
    /// A line for each curve of a plot.
    [[nodiscard]] QStringList describe(Quantity quantity, Position position) const;

    [[nodiscard]] static QString titleOf(Quantity quantity);
    /// With its unit.
    [[nodiscard]] static QString valueText(Quantity quantity, double value, int digits);
};

} // namespace tilewright
