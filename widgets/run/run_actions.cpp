#include "widgets/run/run_actions.h"

#include <QAction>

namespace tilewright {

RunActions::RunActions(QObject* parent)
    : QObject(parent), newRun(add(tr("&New Run…"), tr("Ctrl+R"), tr("See what a new run would need, and start it."))),
      copyCommand(add(tr("Copy as Command"), tr("Ctrl+Shift+C"),
                      tr("Copy the command line that starts the new run, with the settings as they are now."))),
      followOther(add(tr("F&ollow Another Run…"), {}, tr("Show another run, and keep the project open."))),
      pause(add(tr("&Pause"), tr("F6"), tr("Wait after the step in hand, with the model still loaded."))),
      proceed(add(tr("&Continue"), tr("F6"), tr("Go on training."))),
      save(add(tr("Sa&ve Now"), tr("F7"), tr("Write a checkpoint after the step in hand."))),
      stop(add(tr("&Stop"), tr("Shift+F6"), tr("Save a checkpoint and stop."))),
      resume(add(tr("&Resume"), tr("Ctrl+F6"),
                 tr("Go on from the last checkpoint, with the settings that the run began with."))),
      changeRate(
          add(tr("Change the &Learning Rate…"), tr("Ctrl+L"), tr("Another peak rate for the rest of the stage."))),
      dropData(add(tr("Drop a Dataset or Ro&ws…"), {}, tr("Leave them out of the rest of this run."))),
      takeEdits(add(tr("Take the Project's &Edits"), {},
                    tr("Train on with the rows as they have been fixed and dropped in the project."))),
      chat(add(tr("Pause and C&hat"), tr("Ctrl+K"), tr("Talk to the weights as they are at this step."))),
      use(add(tr("&Use the Model"), {}, tr("Chat, evaluate, score or export."))),
      allSpikes(add(tr("Rows of &All Spikes"), tr("Ctrl+F8"), tr("List the leading rows of every spike together."))),
      dropRows(add(tr("&Drop Rows"), tr("Del"),
                   tr("Leave the selected rows out of the rest of this run, of its branches and of the project."))),
      restoreRows(add(tr("Res&tore Rows"), tr("Shift+Del"), tr("Take the drop of the selected rows back."))),
      fixRow(add(tr("&Fix Row"), tr("F2"), tr("Open the selected row in the project's Edit panel."))),
      branch(add(tr("&Branch…"), tr("Ctrl+B"),
                 tr("Start a new run from an earlier checkpoint, without the rows that you have dropped."))) {
    for (QAction* ofRows : {dropRows, restoreRows, fixRow}) ofRows->setShortcutContext(Qt::WidgetShortcut);
}

QAction* RunActions::add(const QString& text, const QString& shortcut, const QString& tip) {
    auto* action = new QAction(text, this);
    action->setShortcut(shortcut);
    action->setStatusTip(tip);
    action->setToolTip(shortcut.isEmpty() ? tip : tr("%1 (%2)").arg(tip, shortcut));
    return action;
}

QList<QAction*> RunActions::forMenu() {
    const auto separator = [this] {
        auto* action = new QAction(this);
        action->setSeparator(true);
        return action;
    };
    return {newRun, copyCommand, followOther, separator(), pause,       proceed,   save,
            stop,   resume,      separator(), changeRate,  dropData,    takeEdits, chat,
            use,    separator(), allSpikes,   dropRows,    restoreRows, fixRow,    branch};
}

} // namespace tilewright
