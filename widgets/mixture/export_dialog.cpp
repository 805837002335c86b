#include "widgets/mixture/export_dialog.h"

#include "engine/export/dataset_export.h"
#include "engine/export/media_copier.h"
#include "engine/project/setting_list.h"
#include "widgets/background_job.h"
#include "widgets/mixture/outside_files.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_dialog.h"
#include "widgets/run/command_line.h"
#include "widgets/run/command_status.h"
#include "widgets/translation.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFile>

#include <variant>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// Or the files that need the user's consent.
using Outcome = std::variant<ExportReport, std::vector<fs::path>>;

Outcome exportOrAsk(const Corpus& corpus, const ExportOptions& options, const Job& job) {
    try {
        return exportDatasets(corpus, options, job);
    } catch (const MediaOutsideRoots& refusal) {
        return refusal.files();
    }
}

QString textOf(const ExportReport& report) {
    QString text =
        tr("Wrote %1 of %2.").arg(countText(report.kept), countText(report.rows, tr("%1 row"), tr("%1 rows")));
    if (report.heldOut > 0) text += tr(" Held out for validation: %1.").arg(countText(report.heldOut));
    QStringList reasons;
    for (const auto& [code, rows] : report.omissions) reasons << tr("%1 %2").arg(countText(rows), toQString(code));
    if (!reasons.empty()) text += tr(" dropped.csv lists the others: %1.").arg(reasons.join(", "));
    for (const std::string& note : report.notes) text += '\n' + toQString(note);
    return text;
}

void start(const std::shared_ptr<const Corpus>& corpus, const ExportOptions& options, CommandDialog* dialog,
           BackgroundJob* job) {
    dialog->status().showProgress(tr("Exporting"));
    job->start([corpus, options](const Job& work) { return exportOrAsk(*corpus, options, work); },
               [=](const Outcome& outcome) {
                   if (const auto* report = std::get_if<ExportReport>(&outcome))
                       return dialog->showDone(textOf(*report));
                   dialog->status().clear();
                   ExportOptions agreed = options;
                   agreed.copying = MediaCopying::Everything;
                   askAboutOutsideFiles(std::get<1>(outcome), dialog, [=] { start(corpus, agreed, dialog, job); });
               });
}

} // namespace

void showExportDialog(const std::function<std::shared_ptr<const Corpus>()>& currentCorpus, const Project& project,
                      QWidget* window) {
    auto* dialog = new CommandDialog(tr("Export Data"),
                                     tr("Writes the usable rows, with your edits, as new files. Dropped and excluded "
                                        "rows are listed with their reasons."),
                                     tr("Export"), window);
    PathField* folder = &dialog->addPath(PathField::Kind::NewFolder, tr("Folder"), tr("A new or empty folder"));
    if (const fs::path beside = project.source.parent_path() / "cleaned"; !QFile::exists(pathText(beside)))
        folder->setPath(beside);
    auto* format = new QComboBox;
    for (const std::string_view program : kProgramNames) format->addItem(toQString(program));
    auto* copies = new QCheckBox(tr("Copy the pictures and videos, so that the folder can be moved"));
    auto* splits = new QCheckBox(tr("Write the held-out share as files of its own"));
    splits->setEnabled(toQString(project.settings[setting::kValidation]).toDouble() > 0);
    splits->setChecked(splits->isEnabled());
    dialog->addField(tr("Format"), format);
    dialog->addField(tr("Media"), copies);
    dialog->addField(tr("Validation"), splits);

    auto* job = new BackgroundJob(dialog);
    dialog->showWorkOf(*job);
    QObject::connect(dialog, &CommandDialog::confirmed, job, [=] {
        const std::shared_ptr<const Corpus> corpus = currentCorpus();
        if (!corpus) return dialog->status().showError(tr("The data has not finished loading, or needs a model."));
        start(corpus,
              {.folder = folder->path(),
               .format = static_cast<ExportFormat>(format->currentIndex()),
               .copying = copies->isChecked() ? MediaCopying::WithinRoots : MediaCopying::None,
               .splits = splits->isChecked()},
              dialog, job);
    });
    offerCommandLine(*dialog, [=] {
        QStringList options{option("out", pathArgument(folder->path())),
                            option("format", toQString(kFormatNames.at(format->currentIndex())))};
        if (copies->isChecked()) options << "--copy-media";
        if (splits->isChecked()) options << option("val", toQString(project.settings[setting::kValidation]));
        const std::shared_ptr<const Corpus> corpus = currentCorpus();
        return commandOnProject({"curate"}, corpus ? corpus->project() : project, options);
    });
    dialog->open();
}

} // namespace tilewright
