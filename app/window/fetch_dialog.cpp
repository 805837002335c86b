#include "app/window/fetch_dialog.h"

#include "engine/data/corpus.h"
#include "engine/data/media/fetch.h"
#include "widgets/background_job.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_dialog.h"
#include "widgets/run/command_line.h"
#include "widgets/run/command_status.h"
#include "widgets/translation.h"

#include <QCheckBox>
#include <QPlainTextEdit>

namespace tilewright {
namespace {

constexpr std::size_t kMostNamedFailures{1000};

QString listOfHosts(const Corpus& corpus) {
    QStringList lines;
    for (const auto& [host, count] : hostsToFetchFrom(corpus))
        lines << tr("%1 (%2)").arg(toQString(host), countText(count, tr("%1 file"), tr("%1 files")));
    return lines.join('\n');
}

QString outcomeOf(const FetchReport& report) {
    const QString text = tr("Fetched %1.").arg(countText(report.fetched, tr("%1 file"), tr("%1 files")));
    return report.failures.empty() ? text : text + tr(" %1 failed.").arg(countText(std::ssize(report.failures)));
}

QString listOfFailures(std::span<const std::string> failures) {
    QStringList lines;
    for (const std::string& failure : failures.first(std::min(failures.size(), kMostNamedFailures)))
        lines << toQString(failure);
    if (const qint64 rest = std::ssize(failures) - lines.size(); rest > 0)
        lines << tr("… and %1 more").arg(countText(rest));
    return lines.join('\n');
}

QPlainTextEdit* listView(const QString& name) {
    auto* view = new QPlainTextEdit;
    view->setAccessibleName(name);
    view->setReadOnly(true);
    view->setFixedHeight(8 * view->fontMetrics().lineSpacing());
    return view;
}

} // namespace

void showFetchDialog(const std::shared_ptr<const Corpus>& corpus, QWidget* window,
                     const std::function<void()>& onFetched) {
    auto* dialog = new CommandDialog(tr("Fetch Remote Media"),
                                     tr("The rows name files on these hosts, and only Fetch contacts them. It keeps "
                                        "the files on this computer, whose address the hosts will see."),
                                     tr("Fetch"), window);
    QPlainTextEdit* hosts = listView(tr("Hosts"));
    QPlainTextEdit* failures = listView(tr("Failed addresses"));
    dialog->addResult(failures);
    auto* local = new QCheckBox(tr("Also from this computer and its local network (--local-network)"));
    dialog->addField(tr("Hosts"), hosts);
    dialog->addField({}, local);
    auto* job = new BackgroundJob(dialog);
    dialog->showWorkOf(*job);
    QObject::connect(dialog, &CommandDialog::confirmed, job, [=] {
        dialog->status().showProgress(tr("Fetching"));
        job->start([corpus, limits = hub::WebLimits{.allowsLocalNetwork = local->isChecked()}](
                       const Job& work) { return fetchMedia(*corpus, limits, work); },
                   [=](const FetchReport& report) {
                       failures->setPlainText(listOfFailures(report.failures));
                       failures->setVisible(!report.failures.empty());
                       if (report.fetched == 0) {
                           dialog->status().showError(outcomeOf(report));
                           return;
                       }
                       dialog->showDone(outcomeOf(report));
                       onFetched();
                   });
        QObject::connect(dialog, &QDialog::rejected, job, [=] {
            if (!job->isRunning()) return;
            job->cancel();
            onFetched();
        });
    });
    job->start([corpus](const Job&) { return listOfHosts(*corpus); },
               [hosts](const QString& list) { hosts->setPlainText(list); });
    offerCommandLine(*dialog, [=] {
        return commandOnProject({"fetch"}, corpus->project(),
                                local->isChecked() ? QStringList{"--local-network"} : QStringList());
    });
    dialog->open();
}

} // namespace tilewright
