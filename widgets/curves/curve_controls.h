#pragma once

#include "widgets/curves/curve_scene.h"

#include <QWidget>

class QMenu;

namespace tilewright {

/// Chooses what the plots show and how: which of them, which datasets, the smoothing and the scale.
class CurveControls : public QWidget {
    Q_OBJECT
public:
    CurveControls();

    void setRuns(RunHistories runs) { m_scene.runs = std::move(runs); }

    [[nodiscard]] const CurveScene& scene() const { return m_scene; }
    [[nodiscard]] QMenu* plotsMenu() const { return m_plots; }
    [[nodiscard]] QAction* logarithmicAction() const { return m_logarithmic; }

Q_SIGNALS:
    void changed();

private:
    void fillPlotsMenu();

    CurveScene m_scene;
    QMenu* m_plots;
    QAction* m_logarithmic;
};

/// A button that opens the menu and bears its title.
[[nodiscard]] QWidget* menuButton(QMenu* menu);

} // namespace tilewright
