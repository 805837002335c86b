#pragma once

#include <QList>
#include <QObject>

class QAction;

namespace tilewright {

/// All that can be done with a run, for the Run menu and the Train page's buttons.
class RunActions : public QObject {
    Q_OBJECT
public:
    explicit RunActions(QObject* parent);

    /// With separators.
    [[nodiscard]] QList<QAction*> forMenu();

    QAction* newRun;
    QAction* copyCommand;
    QAction* followOther;
    QAction* pause;
    QAction* proceed;
    QAction* save;
    QAction* stop;
    QAction* resume;
    QAction* changeRate;
    QAction* dropData;
    QAction* takeEdits;
    QAction* chat;
    QAction* use;
    QAction* allSpikes;
    QAction* dropRows;
    QAction* restoreRows;
    QAction* fixRow;
    QAction* branch;

private:
    [[nodiscard]] QAction* add(const QString& text, const QString& shortcut, const QString& tip);
};

} // namespace tilewright
