#pragma once

#include "engine/curves/run_curves.h"

#include <QWidget>

#include <memory>

namespace tilewright {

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
    ~CurvesView() override;

    /// Shows this run alone, or a branch with its parent. An empty path shows none.
    void follow(const RunFolder& run);
    void compareWith(const RunFolder& run);
    /// Reads again as soon as possible.
    void refresh();

    /// Marks the step and brings it into view, without stepChosen().
    void select(const ChosenStep& step);

    /// Of the followed run, as far as it has been read.
    [[nodiscard]] const RunCurves& curves() const;
    /// For a menu, with separators. Their shortcuts work while the view is on show.
    [[nodiscard]] QList<QAction*> menuActions() const;

Q_SIGNALS:
    /// By a click, by Enter, or by going to a spike.
    void stepChosen(const tilewright::ChosenStep& step);
    /// curves() has changed.
    void advanced();

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace tilewright
