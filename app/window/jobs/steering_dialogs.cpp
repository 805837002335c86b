#include "app/window/jobs/steering_dialogs.h"

#include "app/window/jobs/dialogs.h"
#include "app/window/jobs/engine_protocol.h"
#include "engine/project/steering.h"
#include "widgets/explain/run_lists.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_dialog.h"
#include "widgets/run/command_status.h"
#include "widgets/translation.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineEdit>
#include <QSettings>

namespace tilewright {
namespace {

/// As JSON, since the files that it names may be gone or on another machine.
QJsonDocument frozenProjectOf(const RunAccess& run) {
    QFile file(pathText(run.folder().projectFile()));
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()) : QJsonDocument();
}

QLineEdit& addLine(CommandDialog& dialog, const QString& label, const QString& placeholder = {}) {
    auto* line = new QLineEdit;
    line->setPlaceholderText(placeholder);
    dialog.addField(label, line);
    return *line;
}

/// Ticked if it applies, and else neither ticked nor shown.
QCheckBox& addChoice(CommandDialog& dialog, bool applies, const QString& text) {
    auto* box = new QCheckBox(plainCaption(text), &dialog);
    box->setChecked(applies);
    if (applies) dialog.addField({}, box);
    box->setVisible(applies);
    return *box;
}

void openToSteer(CommandDialog* dialog, const RunAccess& run, std::function<QStringList()> options) {
    openWithCommand(
        dialog, tr("Telling the run"),
        [address = toQString(run.address().text()), options = std::move(options)] {
            return QStringList{"steer", address} + options();
        },
        [dialog](const QJsonObject&) { dialog->accept(); });
}

QString pointArgument(RunPoint point) {
    return QStringLiteral("#%1:%2").arg(point.stage + 1).arg(point.step);
}

QString rowsOption(const QString& typed) {
    return option("drop-rows", QString(typed).remove(u' '));
}

} // namespace

void showRemoteRunDialog(QWidget* window, std::function<void(const RunAddress&)> onAddress) {
    auto* dialog = new CommandDialog(tr("Open a Remote Run"),
                                     tr("Follows and steers a run through your own ssh. The host needs Tilewright, "
                                        "and no checkpoint is fetched."),
                                     tr("Open"), window);
    QLineEdit& line = addLine(*dialog, tr("Run"), tr("HOST:FOLDER, such as me@gpu:runs/run-1"));
    line.setText(QSettings().value("lastRemoteRun").toString());
    line.selectAll();
    QObject::connect(dialog, &CommandDialog::confirmed, dialog, [dialog, &line, onAddress = std::move(onAddress)] {
        try {
            const RunAddress address = parseRunAddress(line.text().trimmed().toStdString());
            if (!address.isRemote()) return dialog->status().showError(tr("Name the host too, as in HOST:FOLDER."));
            onAddress(address);
            QSettings().setValue("lastRemoteRun", line.text());
            dialog->accept();
        } catch (const std::exception& error) {
            dialog->status().showError(toQString(error.what()));
        }
    });
    dialog->open();
}

void showRateDialog(const RunAccess& run, const RunReading& reading, int stage, QWidget* window) {
    auto* dialog = new CommandDialog(tr("Change the Learning Rate"),
                                     tr("The peak rate for the rest of this stage. Warm-up and decay scale it as "
                                        "before, and later stages keep their own."),
                                     tr("Change"), window);
    const double peak = steeringAt(reading.events, {stage, std::numeric_limits<std::int64_t>::max()})
                            .learningRate.value_or(frozenProjectOf(run)["stages"][stage]["lr"].toDouble());
    QLineEdit& rate = addLine(*dialog, tr("Peak rate"));
    rate.setText(QString::number(peak));
    rate.selectAll();
    openToSteer(dialog, run, [&rate] { return QStringList{option("lr", rate.text().trimmed())}; });
}

void showDropDialog(const RunAccess& run, QWidget* window) {
    auto* dialog = new CommandDialog(tr("Drop a Dataset or Rows"),
                                     tr("They are left out of the rest of this run. The project stays as it is, and "
                                        "the Changes tab can take the drop back."),
                                     tr("Drop"), window);
    auto* dataset = new QComboBox;
    dataset->addItem(tr("None"));
    dataset->addItems(frozenProjectOf(run)["datasets"].toObject().keys());
    dialog->addField(tr("Dataset"), dataset);
    const QLineEdit& rows = addLine(*dialog, tr("Rows"), tr("Such as 3, 10-19, counted from 0 across the datasets"));
    openToSteer(dialog, run, [dataset, &rows] {
        QStringList options;
        if (dataset->currentIndex() > 0) options << option("drop-dataset", dataset->currentText());
        if (!rows.text().trimmed().isEmpty()) options << rowsOption(rows.text());
        return options;
    });
}

void showBranchDialog(const RunAccess& run, const RunReading& reading, const BranchProposal& proposal, QWidget* window,
                      std::function<void(const RunAddress&, bool)> onBranch) {
    auto* dialog = new CommandDialog(tr("Branch the Run"),
                                     tr("A new run goes on from a checkpoint of this one, with the same rows in the "
                                        "same steps, and is drawn over it. This run's files stay as they are."),
                                     tr("Branch"), window);
    std::vector<RunPoint> points{{}};
    auto* from = new QComboBox;
    from->addItem(tr("The start of the run"));
    for (const CheckpointInfo& checkpoint : reading.checkpoints) {
        if (checkpoint.endsStage && checkpoint.id.stage + 1 == std::ssize(reading.status.stages)) continue;
        points.push_back(checkpoint.id);
        const QString point = pointText(checkpoint.id, reading.status.stages);
        from->addItem(checkpoint.isBest ? tr("%1, the best").arg(point) : point);
        if (checkpoint.id <= proposal.latestStart) from->setCurrentIndex(from->count() - 1);
    }
    dialog->addField(tr("From"), from);

    const RunAddress& place = proposal.folder;
    std::function<std::string()> folder;
    if (place.isRemote()) {
        QLineEdit& line = addLine(*dialog, tr("Folder on %1").arg(toQString(place.host)));
        line.setText(toQString(place.path));
        folder = [&line] { return line.text().trimmed().toStdString(); };
    } else {
        PathField& field = dialog->addPath(PathField::Kind::NewFolder, tr("New folder"));
        field.setPath(place.path);
        folder = [&field] { return field.path().string(); };
    }
    const QLineEdit& rate = addLine(*dialog, tr("Peak rate"), tr("As in this run"));

    std::vector<RunEvent> events = reading.events;
    events.push_back({.kind = EventKind::Drop, .rows = intervalsOf(proposal.rows)});
    const Steering dropped = steeringAt(events, kEndOfAnyRun);
    const RunEvent drop{.rows = dropped.droppedRows, .datasets = dropped.droppedDatasets};
    constexpr int kWidestChoice = 480;
    const auto elided = [dialog](const QString& text) {
        return dialog->fontMetrics().elidedText(text, Qt::ElideMiddle, kWidestChoice);
    };
    const QCheckBox& drops = addChoice(*dialog, !drop.rows.empty() || !drop.datasets.empty(),
                                       elided(tr("Leave out %1").arg(dataText(drop))));
    QCheckBox& edits = addChoice(*dialog, !proposal.project.empty(),
                                 elided(tr("Take the edits of %1").arg(pathText(proposal.project))));
    edits.setChecked(proposal.isOwnProject); // the edits of another would replace the run's own
    const QCheckBox& stops =
        addChoice(*dialog, reading.status.hasEngine(), tr("Stop this run first, so that the branch has the device"));

    const auto address = [host = place.host, folder] { return RunAddress{host, folder()}; };
    openWithCommand(
        dialog, tr("Branching"),
        [=, parent = run.address(), project = proposal.project, &rate, &drops, &edits] {
            QStringList arguments{"branch", toQString(parent.text()), option("out", toQString(address().text())),
                                  option("from", pointArgument(points[from->currentIndex()]))};
            if (!rate.text().trimmed().isEmpty()) arguments << option("lr", rate.text().trimmed());
            if (edits.isChecked()) arguments << option("edits-from", pathArgument(project));
            return drops.isChecked() ? arguments + dataOptions("drop", drop) : arguments;
        },
        [dialog, address, &stops, onBranch = std::move(onBranch)](const QJsonObject&) {
            dialog->accept();
            onBranch(address(), stops.isChecked());
        });
}

QStringList dataOptions(const QString& verb, const RunEvent& event) {
    QStringList options;
    if (!event.rows.empty())
        options << QStringLiteral("--%1-rows=%2").arg(verb, intervalsText(event.rows).remove(u' '));
    for (const std::string& name : event.datasets)
        options << QStringLiteral("--%1-dataset=%2").arg(verb, toQString(name));
    return options;
}

} // namespace tilewright
