#pragma once

#include "engine/text/token_details.h"

#include <QObject>

#include <filesystem>

class QMenu;
class QWidget;

namespace tilewright {

class Document;
class Selection;
class TrainJob;
class TrainView;
class UsePanel;
struct RunAddress;

/// Everything in the window that starts the engine. Link to tilewright_jobs.
class JobPanels : public QObject {
    Q_OBJECT
public:
    /// `parent` owns this object, the panels until they are docked, and the dialogs.
    JobPanels(Document& document, Selection& selection, QWidget* parent);

    [[nodiscard]] QWidget* trainPanel() const;
    [[nodiscard]] QWidget* usePanel() const;
    /// Whether the Train panel shows a run, and not what a new one would need.
    [[nodiscard]] bool showsRun() const;
    void fillRunMenu(QMenu& menu) const;

    /// Writes the demo, asks for it to be opened and leads to the Train panel.
    void startDemo();
    /// Shows the Assemble dialog. The new model becomes the open project's.
    void assembleModel();
    /// Shows the dialog that writes `model` with more tokens, and offers the result to the open project.
    void addTokens(const std::string& model, const std::vector<NewToken>& tokens);
    /// Follows a run folder, as Document::runOpened() asks for.
    void openRun(const std::filesystem::path& run);
    /// Contacts the host, so the address must come from the user. The open project stays.
    void openRemoteRun(const RunAddress& run);
    void chooseRemoteRun();

Q_SIGNALS:
    /// The window opens this project as it does any other, asking about unsaved changes first.
    void openRequested(const std::filesystem::path& project);
    void dataPanelsRequested();
    void trainPanelRequested();
    void usePanelRequested();
    void trainTabChanged();

private:
    Document& m_document;
    QWidget* m_window;
    TrainView* m_trainView;
    TrainJob* m_train;
    UsePanel* m_use;
};

} // namespace tilewright
