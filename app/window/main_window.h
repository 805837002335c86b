#pragma once

#include "app/window/document.h"
#include "widgets/selection.h"

#include <QMainWindow>

class QStackedWidget;

namespace tilewright {

class JobPanels;
class Workspace;
struct RunAddress;

/// The menus, and either the start page or the workspace.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow();
    ~MainWindow() override;
    Q_DISABLE_COPY_MOVE(MainWindow)

    /// A project, meta file, dataset (a file or a folder) or run. Asks first if changes would be lost.
    void open(const std::filesystem::path& path);
    /// Contacts the host, so the address must come from the user.
    void openRemote(const RunAddress& run);

    [[nodiscard]] Document& document() { return m_document; }
    [[nodiscard]] Selection& selection() { return m_selection; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addFileMenuAndStartPage();
    void addEditMenu();
    void addViewMenu();
    void fillRecentMenu(QMenu& menu);
    void addStatusBar();
    void chooseAndOpen();
    /// A path, or HOST:RUN. The open project is only shown again.
    void openRecent(const std::filesystem::path& path);
    void noteAsRecent();
    void offerRestart();
    /// Opens the first and adds the others.
    void openAll(const std::vector<std::filesystem::path>& paths);
    void openOrAdd(const std::vector<std::filesystem::path>& paths);
    void importPictures();
    bool save();
    bool saveAs();
    bool saveTo(const std::filesystem::path& file);
    [[nodiscard]] bool mayDropChanges();
    /// In range, and on its row when the first rows give way to all.
    void keepSelection();
    void showTitle();

    Document m_document;
    Selection m_selection;
    JobPanels* m_jobs;
    Workspace* m_workspace;
    QStackedWidget* m_pages;
    std::shared_ptr<const Corpus> m_shown;
    std::filesystem::path m_noted;
    std::vector<std::filesystem::path> m_toAdd; ///< once the project that is being opened is there
};

} // namespace tilewright
