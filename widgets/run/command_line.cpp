#include "widgets/run/command_line.h"

#include "engine/base/error.h"
#include "engine/base/installation.h"
#include "engine/base/user_data_folder.h"
#include "engine/remote/ssh.h"
#include "widgets/background_job.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/warning_box.h"

#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QMenu>
#include <QPushButton>
#include <QStandardPaths>
#include <QTime>

#include <algorithm>
#include <deque>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

struct CommandLine {
    Q_DECLARE_TR_FUNCTIONS(CommandLine)
};

struct StartedJob {
    QString title;
    CommandMaker make;
};

constexpr std::size_t kMostStartedJobs = 8;

std::deque<StartedJob>& startedJobs() {
    static std::deque<StartedJob> jobs;
    return jobs;
}

/// By its bare name only if that finds this very program.
QString programName() {
    const QFileInfo program(pathText(installationFolder() / "bin/tilewright"));
    return QFileInfo(QStandardPaths::findExecutable(program.fileName())) == program ? program.fileName()
                                                                                    : program.filePath();
}

QString quoted(const QString& argument) {
    const qsizetype value = argument.startsWith("--") ? argument.indexOf('=') + 1 : 0;
    return argument.left(value) + toQString(shellWord(argument.mid(value).toStdString()));
}

QString commandLineOf(const CommandMaker& make) {
    const QString folder = pathText(userDataFolder() / "commands");
    QDir().mkpath(folder);
    CommandFiles files(folder);
    QStringList words = QStringList{programName()} + make(files);
    if (words.join(' ').contains(pathText((files / "").parent_path()))) files.keep();
    for (QString& word : words) word = quoted(word);
    return words.join(' ');
}

class EnabledWith : public QObject {
public:
    using QObject::QObject;

protected:
    bool eventFilter(QObject* leader, QEvent* event) override {
        if (event->type() == QEvent::EnabledChange)
            static_cast<QWidget*>(parent())->setEnabled(static_cast<QWidget*>(leader)->isEnabled());
        return false;
    }
};

} // namespace

QString option(const char* name, const QString& value) {
    return QStringLiteral("--%1=%2").arg(name, value);
}

QString pathArgument(const fs::path& path) {
    return QDir().absoluteFilePath(pathText(path));
}

CommandFiles::CommandFiles(const QString& parentFolder)
    : m_folder(QDir(parentFolder).absoluteFilePath("tilewright-XXXXXX")) {
    if (!m_folder.isValid()) fail("{}: {}", parentFolder.toStdString(), m_folder.errorString().toStdString());
}

fs::path CommandFiles::operator/(const char* name) const {
    return toPath(m_folder.filePath(name));
}

fs::path CommandFiles::snapshot(const Project& project) const {
    fs::path file = *this / "project.json";
    saveProject(project, file);
    return file;
}

CommandMaker commandOnProject(QStringList command, Project project, QStringList options) {
    return [command = std::move(command), project = std::move(project),
            options = std::move(options)](const CommandFiles& files) {
        return command + QStringList{pathArgument(files.snapshot(project))} + options;
    };
}

void copyCommandLine(CommandMaker make, QWidget* window) {
    auto* job = new BackgroundJob(window);
    QObject::connect(job, &BackgroundJob::failed, window, [job, window](const QString& why) {
        job->deleteLater();
        warn(window, CommandLine::tr("Copy as Command"), why);
    });
    job->start([make = std::move(make)](const Job&) { return commandLineOf(make); },
               [job, window](const QString& line) {
                   job->deleteLater();
                   QApplication::clipboard()->setText(line);
                   showStatusTip(window, CommandLine::tr("Copied: %1").arg(line));
               });
}

QPushButton* commandLineButton(QPushButton& start, std::function<CommandMaker()> asFilledIn) {
    auto* copy = new QPushButton(CommandLine::tr("Copy as Command"));
    copy->setAutoDefault(false);
    copy->setToolTip(CommandLine::tr("Copy the command line that does the same."));
    copy->setEnabled(start.isEnabled());
    start.installEventFilter(new EnabledWith(copy));
    QObject::connect(copy, &QPushButton::clicked, copy, [copy, asFilledIn = std::move(asFilledIn)] {
        QWidget* opener = copy->window()->parentWidget(); // a dialog has no status bar
        if (CommandMaker make = asFilledIn())
            copyCommandLine(std::move(make), opener != nullptr ? opener : copy->window());
    });
    return copy;
}

void offerCommandLine(QDialog& dialog, std::function<CommandMaker()> asFilledIn) {
    auto* buttons = dialog.findChild<QDialogButtonBox*>();
    const QList<QPushButton*> all = buttons->findChildren<QPushButton*>();
    const auto start = std::ranges::find_if(all, &QPushButton::isDefault);
    buttons->addButton(commandLineButton(start != all.end() ? **start : *all.front(), std::move(asFilledIn)),
                       QDialogButtonBox::ResetRole);
}

void noteStartedJob(CommandMaker make, const QStringList& arguments) {
    const QString title = CommandLine::tr("tilewright %1, started at %2")
                              .arg(arguments.value(0), QLocale().toString(QTime::currentTime(), QLocale::ShortFormat));
    startedJobs().push_front({title, std::move(make)});
    if (startedJobs().size() > kMostStartedJobs) startedJobs().pop_back();
}

void addStartedJobs(QMenu& menu, QWidget* window) {
    for (const StartedJob& job : startedJobs())
        menu.addAction(job.title, window, [make = job.make, window] { copyCommandLine(make, window); });
}

} // namespace tilewright
