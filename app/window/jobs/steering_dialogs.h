#pragma once

#include "app/window/jobs/run_monitor.h"

class QWidget;

// Each stays open to show a refusal.
namespace tilewright {

/// Asks for HOST:RUN.
void showRemoteRunDialog(QWidget* window, std::function<void(const RunAddress&)> onAddress);

/// `stage` is the one that the run is in.
void showRateDialog(const RunAccess& run, const RunReading& reading, int stage, QWidget* window);
void showDropDialog(const RunAccess& run, QWidget* window);

/// The options that name the event's rows and datasets, for the verb "drop" or "restore".
[[nodiscard]] QStringList dataOptions(const QString& verb, const RunEvent& event);

/// What a branch would leave out and start from, unless the user chooses otherwise.
struct BranchProposal {
    RunPoint latestStart;
    std::vector<std::int64_t> rows; ///< besides what the run itself has dropped
    std::filesystem::path project;  ///< whose edits it can take, if any
    bool isOwnProject = false;      ///< the run was started from it
    RunAddress folder;
};

/// `onBranch` gets the new run, which has yet to be resumed, and whether to stop its parent first.
void showBranchDialog(const RunAccess& run, const RunReading& reading, const BranchProposal& proposal, QWidget* window,
                      std::function<void(const RunAddress&, bool stopsParent)> onBranch);

} // namespace tilewright
