#pragma once

#include "engine/curves/run_curves.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QMenu;

namespace tilewright {

class CurveControls;
class CurvePlot;
class DifferenceDialog;
class MessageStack;
class RunFeed;
struct ScenePoint;

struct ChosenStep {
    std::filesystem::path run;
    int stageIndex = 0; ///< in the run's plan, from 0
    std::string stage;
    std::int64_t step = 0; ///< from 1 in each stage

    bool operator==(const ChosenStep&) const = default;
};

/// The curves of a run and of those that it is compared with. It reads and follows their folders itself, off the UI
/// thread.
class CurvesView : public QWidget {
    Q_OBJECT
public:
    explicit CurvesView(QWidget* parent = nullptr);

    /// Shows this run alone, or a branch with its parent. An empty path shows none. The parent that a mirror names
    /// lies on another machine, and is left to compareWithParent().
    void follow(const RunFolder& run, bool isMirror = false);
    void compareWithParent(const RunFolder& parent);
    /// Adds a run, if one is followed.
    void compareWith(const RunFolder& run);
    /// Reads again as soon as possible.
    void refresh();

    /// Marks the step and brings it into view, without stepChosen(). A step of no run on show clears the mark.
    void select(const ChosenStep& step);

    /// Of the followed run, as far as it has been read.
    [[nodiscard]] const RunCurves& curves() const;
    [[nodiscard]] bool isLoading() const;
    /// For a menu, with separators. Their shortcuts work while the view is on show.
    [[nodiscard]] QList<QAction*> menuActions() const { return actions(); }

Q_SIGNALS:
    /// By a click, by Enter, or by going to a spike.
    void stepChosen(const tilewright::ChosenStep& step);
    /// curves() has changed.
    void advanced();

private:
    QHBoxLayout* addActionsAndButtons();
    void fillCompareMenu();
    void askForRun();
    void showDifferences();
    void present();
    void choose(ScenePoint point);
    void goToSpike(bool isForward);
    [[nodiscard]] std::optional<ScenePoint> chosenPoint() const;

    RunFeed* m_feed;
    CurvePlot* m_plot;
    MessageStack* m_stack;
    CurveControls* m_controls;
    QLabel* m_error;
    QMenu* m_compare;
    DifferenceDialog* m_differences = nullptr;
    QList<QAction*> m_spikeActions;
    ChosenStep m_chosen;
    bool m_looksForParent = false;
};

} // namespace tilewright
