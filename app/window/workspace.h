#pragma once

#include <QMainWindow>

#include <filesystem>

class QSettings;
class QStackedWidget;
class QTabWidget;

namespace tilewright {

class CuratePage;
class Document;
class DocumentNotice;
class JobPanels;
class Selection;
class TokenizerPanel;

/// The pages, beside the settings. Data holds the panels, which can be docked anywhere.
class Workspace : public QMainWindow {
    Q_OBJECT
public:
    enum class Page : std::uint8_t { Data, Curate, Mixture, Train, Use, Policies, Tokenizer };

    Workspace(Document& document, Selection& selection, JobPanels& jobs);

    void showPage(Page page);
    /// Asks for a folder, and shows its tokenizer.
    void chooseTokenizer();
    void exportData();
    void addDatasets(const std::vector<std::filesystem::path>& sources);
    /// One per panel and page, which brings it forward and gives it the keyboard.
    [[nodiscard]] const QList<QAction*>& panelActions() const { return m_panelActions; }

    void resetLayout();
    void saveLayout(QSettings& settings);
    void restoreLayout(const QSettings& settings);

Q_SIGNALS:
    void openRequested();
    /// A page or panel was asked for, so the workspace has to be on show.
    void wanted();

private:
    [[nodiscard]] DocumentNotice* makeNotice(JobPanels& jobs);
    void connectCuratePage(CuratePage& page);
    void addPolicyPage(Selection& selection);
    void addMixturePage(Selection& selection);
    void addTokenizerPage(JobPanels& jobs);
    QDockWidget* addDock(QMainWindow* host, const QString& name, const QString& title, QWidget* panel);
    void addPanelAction(const QString& title, const std::function<void()>& raise);
    void showState();
    void putSettingsAside(bool isAside);

    Document& m_document;
    QTabWidget* m_pages;
    QStackedWidget* m_dataPage;
    QMainWindow* m_panels;
    TokenizerPanel* m_tokenizer;
    QWidget* m_banner = nullptr;
    QDockWidget* m_samples = nullptr;
    QDockWidget* m_problems = nullptr;
    QDockWidget* m_images = nullptr;
    QDockWidget* m_tokens = nullptr;
    QDockWidget* m_editor = nullptr;
    QDockWidget* m_packs = nullptr;
    QDockWidget* m_settings = nullptr;
    bool m_settingsAreAside = false; ///< hidden only while a page that needs the room is on show
    QList<QAction*> m_panelActions;
};

} // namespace tilewright
