#include "widgets/mixture/bundle_dialog.h"

#include "engine/export/bundle/bundle.h"
#include "engine/export/media_copier.h"
#include "widgets/background_job.h"
#include "widgets/mixture/outside_files.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_dialog.h"
#include "widgets/run/command_line.h"
#include "widgets/run/command_status.h"

#include <QCheckBox>

#include <variant>

namespace tilewright {
namespace {

/// Or the files that need the user's consent.
using BundleOutcome = std::variant<BundleReport, std::vector<std::filesystem::path>>;

QString textOf(const BundleReport& report) {
    QStringList lines{CommandDialog::tr("Wrote %1 (%2). Copy the whole folder to the other machine.")
                          .arg(pathText(report.project), QLocale().formattedDataSize(report.bytes))};
    for (const std::string& note : report.notes) lines << toQString(note);
    return lines.join('\n');
}

void start(const Project& project, const BundleOptions& options, CommandDialog* dialog, BackgroundJob* job) {
    dialog->status().showProgress(CommandDialog::tr("Bundling"));
    job->start(
        [project, options](const Job& work) -> BundleOutcome {
            try {
                return writeBundle(project, options, work);
            } catch (const MediaOutsideRoots& refusal) {
                return refusal.files();
            }
        },
        [=](const BundleOutcome& outcome) {
            if (const auto* report = std::get_if<BundleReport>(&outcome)) return dialog->showDone(textOf(*report));
            dialog->status().clear();
            BundleOptions agreed = options;
            agreed.copiesOutside = true;
            askAboutOutsideFiles(std::get<1>(outcome), dialog, [=] { start(project, agreed, dialog, job); });
        });
}

} // namespace

void showBundleDialog(const std::function<Project()>& currentProject, QWidget* window) {
    auto* dialog = new CommandDialog(CommandDialog::tr("Bundle the Project"),
                                     CommandDialog::tr("Copies the project with its rows, media, edits, scores and "
                                                       "model into one folder, which opens on any other machine."),
                                     CommandDialog::tr("Bundle"), window);
    const PathField* folder = &dialog->addPath(PathField::Kind::NewFolder, CommandDialog::tr("Folder"),
                                               CommandDialog::tr("A new or empty folder"));
    auto* weights = new QCheckBox(CommandDialog::tr("Copy the weights of a model that is a folder here"));
    weights->setChecked(true);
    dialog->addField(CommandDialog::tr("Model"), weights);

    auto* job = new BackgroundJob(dialog);
    dialog->showWorkOf(*job);
    QObject::connect(dialog, &CommandDialog::confirmed, job, [=] {
        start(currentProject(), {.folder = folder->path(), .copiesWeights = weights->isChecked()}, dialog, job);
    });
    offerCommandLine(*dialog, [=] {
        QStringList options{option("out", pathArgument(folder->path()))};
        if (!weights->isChecked()) options << "--no-weights";
        return commandOnProject({"bundle"}, currentProject(), options);
    });
    dialog->open();
}

} // namespace tilewright
