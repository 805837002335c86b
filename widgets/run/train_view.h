#pragma once

#include "engine/project/run_folder.h"
#include "widgets/run/run_actions.h"
#include "widgets/time_left.h"

#include <QWidget>

class QCheckBox;
class QJsonArray;
class QLabel;
class QProgressBar;
class QPushButton;
class QTabWidget;

namespace tilewright {

class CommandStatus;
class CurvesView;
class NeedsView;
class PartsTable;
class PathField;

/// What the Train page says of the run, and of a new one.
struct TrainState {
    QString obstacle;   ///< why no new run can start; empty if one can
    QString exclusions; ///< what the user has to accept first, if anything
    QString runName;    ///< empty while no run is followed
    std::optional<RunStatus> status;
    bool isRemote = false;
    bool hasCheckpoint = false;
    bool starting = false; ///< an engine has been launched and does not train yet
    QString task;          ///< what it does meanwhile
    qint64 taskDone = 0;
    qint64 taskTotal = 0;
    QString pending; ///< an order that has yet to take effect, such as "Pausing"
    QString error;
};

/// The Train page: the run's state and its curves, above a tab for a new run and those that the owner adds.
class TrainView : public QWidget {
    Q_OBJECT
public:
    explicit TrainView(QWidget* parent = nullptr);

    void present(const TrainState& state);
    /// What a new run would train, as PartsTable takes it, or why that cannot be said.
    void presentParts(const QJsonArray& stages, const QString& error);

    /// At the top of the tab for a new run.
    void addToNewRun(QWidget* part);
    /// It is there while a run is followed. The first comes forward with each run.
    void addRunTab(QWidget* tab, const QString& title);
    void showTab(QWidget* tab);
    /// Whether a run's tab is in front, and not the one for a new run.
    [[nodiscard]] bool showsRun() const;

    [[nodiscard]] NeedsView& needs() const { return *m_needs; }
    [[nodiscard]] PathField& newRunFolder() const { return *m_folder; }
    [[nodiscard]] CurvesView& curves() const { return *m_curves; }
    [[nodiscard]] RunActions& runActions() const { return *m_actions; }

Q_SIGNALS:
    void trainRequested(bool acceptExcluded);
    void commandLineRequested(bool acceptExcluded);
    void tabChanged();
    /// A tab was asked for, so the page has to be on show.
    void wanted();

private:
    [[nodiscard]] QWidget* makeNewRunTab();
    void presentActions();
    void presentRun();

    RunActions* m_actions;
    PathField* m_folder;
    QPushButton* m_train;
    PartsTable* m_parts;
    CommandStatus* m_partsError;
    NeedsView* m_needs;
    CommandStatus* m_exclusions;
    QCheckBox* m_accept;
    QLabel* m_headline;
    QLabel* m_details;
    QList<std::pair<QAction*, QWidget*>> m_buttons;
    QProgressBar* m_progress;
    TimeLeft m_startLeft;
    CommandStatus* m_status;
    CurvesView* m_curves;
    QTabWidget* m_tabs;
    TrainState m_shown;
};

} // namespace tilewright
