#include "widgets/curves/curve_export.h"

#include "engine/base/files.h"
#include "engine/curves/curves_csv.h"
#include "widgets/curves/curve_plot.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/warning_box.h"

#include <QBuffer>
#include <QFileDialog>

#include <array>

namespace tilewright {
namespace {

/// It has taken what it needs of the plot, and may run on any thread.
using Writer = std::function<void(const Job&)>;

Writer writerOf(CurvePlot& plot, CurveExport::Format format, const std::filesystem::path& file) {
    if (format == CurveExport::Format::Csv)
        return [file, runs = plot.scene().runs](const Job& job) { writeCurvesCsv(file, runs, job); };
    if (format == CurveExport::Format::Pdf)
        return [file, pdf = plot.toPdf()](const Job&) { writeFile(file, pdf.toStdString()); };
    return [file, image = plot.toImage()](const Job&) {
        QBuffer buffer;
        image.save(&buffer, "PNG");
        writeFile(file, buffer.data().toStdString());
    };
}

} // namespace

CurveExport::CurveExport(CurvePlot& plot) : QObject(&plot), m_plot(plot) {}

void CurveExport::ask(Format format) {
    if (m_plot.scene().runs.empty()) return;
    const auto index = static_cast<std::size_t>(format);
    const QString suffix = QString::fromLatin1(std::array{"png", "pdf", "csv"}.at(index));
    const std::filesystem::path run = std::filesystem::absolute(m_plot.scene().runs.front()->folder.path);
    auto* dialog =
        new QFileDialog(&m_plot, tr("Export the Curves"), pathText(run.parent_path()),
                        std::array{tr("Pictures (*.png)"), tr("Documents (*.pdf)"), tr("Tables (*.csv)")}.at(index));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile(pathText(run.filename()) + '.' + suffix);
    connect(dialog, &QFileDialog::fileSelected, this, [this, format](const QString& file) { write(format, file); });
    dialog->open();
}

void CurveExport::write(Format format, const QString& file) {
    auto* writing = new BackgroundJob(this); // its own, so that a second export does not cancel the first
    connect(writing, &BackgroundJob::progressed, this, [this, file](const QString&, qint64 done, qint64 total) {
        showStatusTip(&m_plot, tr("Writing %1: %2%").arg(file, countText(100 * done / total)));
    });
    connect(writing, &BackgroundJob::failed, this, [this, writing](const QString& error) {
        writing->deleteLater();
        warn(&m_plot, tr("Export the Curves"), error);
    });
    writing->start(
        [writer = writerOf(m_plot, format, toPath(file)), file](const Job& job) {
            writer(job);
            return file;
        },
        [this, writing](const QString& written) {
            writing->deleteLater();
            showStatusTip(&m_plot, tr("Wrote %1").arg(written));
        });
}

} // namespace tilewright
