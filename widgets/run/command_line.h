#pragma once

#include "engine/project/project.h"

#include <QDir>
#include <QStringList>
#include <QTemporaryDir>

#include <functional>

class QDialog;
class QMenu;
class QPushButton;
class QWidget;

namespace tilewright {

/// --name=value in one argument, so that no value is ever taken for an option.
[[nodiscard]] QString option(const char* name, const QString& value);
/// Absolute, for the same reason.
[[nodiscard]] QString pathArgument(const std::filesystem::path& path);

/// Files of one command, in a folder that only the user can read and that goes with this object.
class CommandFiles {
public:
    /// Throws Error.
    explicit CommandFiles(const QString& parentFolder = QDir::tempPath());

    [[nodiscard]] std::filesystem::path operator/(const char* name) const;
    /// The project as it is now, for a command to open. Throws Error.
    [[nodiscard]] std::filesystem::path snapshot(const Project& project) const;
    /// Leaves the folder to a command that outlives the window.
    void keep() { m_folder.setAutoRemove(false); }

private:
    QTemporaryDir m_folder;
};

/// Makes a command's files, off the UI thread, and returns the arguments of `tilewright`.
using CommandMaker = std::function<QStringList(const CommandFiles&)>;

/// `command`, a snapshot of `project`, and `options`.
[[nodiscard]] CommandMaker commandOnProject(QStringList command, Project project, QStringList options);

/// Puts the command on the clipboard, quoted for a shell. Its files, such as the project with its unsaved changes,
/// stay in the user's data folder.
void copyCommandLine(CommandMaker make, QWidget* window);

/// Copies what `asFilledIn` returns, unless that is empty. It is enabled while `start` is.
[[nodiscard]] QPushButton* commandLineButton(QPushButton& start, std::function<CommandMaker()> asFilledIn);
/// Adds one that goes with the dialog's default button.
void offerCommandLine(QDialog& dialog, std::function<CommandMaker()> asFilledIn);

/// For addStartedJobs(), which lists the latest.
void noteStartedJob(CommandMaker make, const QStringList& arguments);
/// An action for each, which copies its command line.
void addStartedJobs(QMenu& menu, QWidget* window);

} // namespace tilewright
