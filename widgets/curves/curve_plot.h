#pragma once

#include "widgets/curves/curve_scene.h"

#include <QFrame>
#include <QTimer>

class QCustomPlot;

namespace tilewright {

class PlotPane;

/// The loss, and the other plots in a grid beside it, with one cursor and one zoom. They show all steps until the user
/// zooms or pans.
class CurvePlot : public QFrame {
    Q_OBJECT
public:
    CurvePlot();
    ~CurvePlot() override;

    void setScene(CurveScene scene);
    void setChosen(std::optional<ScenePoint> point);
    void bringIntoView(Position position);
    /// Shows all steps again, and goes on doing so.
    void showAll();
    /// About the cursor. A factor above 1 shows fewer steps.
    void zoom(double factor);

    [[nodiscard]] const CurveScene& scene() const { return m_scene; }
    [[nodiscard]] PositionRange shownPositions() const;
    /// Where that step lies in the plot of the loss, halfway up.
    [[nodiscard]] QPoint pointOf(Position position) const;
    /// As on show, without the cursor.
    [[nodiscard]] QImage toImage();
    [[nodiscard]] QByteArray toPdf();

Q_SIGNALS:
    void zoomChanged(bool showsAll);
    /// What lies under the cursor, or else the chosen step.
    void described(const QString& text);
    void stepChosen(tilewright::ScenePoint point);

protected:
    void changeEvent(QEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange(const std::vector<Quantity>& plots, int rows);
    void redraw();
    void setShown(double first, double last);
    void setCursorAt(std::optional<ScenePoint> point);
    void hideCursor();
    [[nodiscard]] const PlotPane* paneAt(QPointF pixel) const;
    [[nodiscard]] std::optional<ScenePoint> stepAt(QPointF pixel) const;

    CurveScene m_scene;
    QCustomPlot* m_plot;
    std::vector<std::unique_ptr<PlotPane>> m_panes;
    int m_rows = 0;
    double m_first = 0; ///< the positions at the plots' edges
    double m_last = 1;
    bool m_showsAll = true;
    std::optional<ScenePoint> m_cursor;
    std::optional<ScenePoint> m_chosen;
    QPointF m_pressedAt;
    QTimer m_redrawTimer;
};

} // namespace tilewright
