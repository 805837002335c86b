#pragma once

#include "engine/text/token_details.h"

#include <QStringList>

#include <filesystem>
#include <functional>

class QJsonObject;
class QWidget;

namespace tilewright {

class CommandDialog;

/// Shows the dialog. Its action runs the command, whose last line of output goes to `onResult`.
void openWithCommand(CommandDialog* dialog, const QString& task, std::function<QStringList()> arguments,
                     std::function<void(const QJsonObject&)> onResult);

// The commands that write a folder. Each runs in a dialog, and ends if that is closed.

using FolderWritten = std::function<void(const std::filesystem::path&)>;

/// Starts at once and closes itself; the dialog stays only to offer another folder after a failure.
void showDemoDialog(const std::filesystem::path& folder, QWidget* window, FolderWritten onProject);

/// Proposes a new folder in `parentFolder`.
void showAssembleDialog(const std::filesystem::path& parentFolder, QWidget* window, FolderWritten onModel);

/// Proposes a new folder in `parentFolder`. Afterwards it offers `useAsModel`, unless that is empty.
void showAddTokensDialog(const std::string& model, const std::vector<NewToken>& tokens,
                         const std::filesystem::path& parentFolder, QWidget* window, FolderWritten useAsModel);

void showExportDialog(const std::filesystem::path& run, QWidget* window);

} // namespace tilewright
