#pragma once

#include <QMainWindow>

#include <filesystem>

class QSettings;
class QStackedWidget;

namespace tilewright {

class Document;
class DocumentNotice;
class JobPanels;
class RowDocks;
class Selection;
class StepBar;
class TokenizerPanel;

/// The pages, under the steps of the work and beside the settings.
class Workspace : public QWidget {
    Q_OBJECT
public:
    enum class Page : std::uint8_t { Mixture, Curate, Rows, Policies, Tokenizer, Packs, Train, Use };

    Workspace(Document& document, Selection& selection, JobPanels& jobs);

    void showPage(Page page);
    /// Asks for a folder, and shows its tokenizer.
    void chooseTokenizer();
    void exportData();
    void addDatasets(const std::vector<std::filesystem::path>& sources);
    /// Above the pages. It shows and hides itself.
    void addBanner(QWidget* banner);
    /// An action per page and panel, which brings it forward and gives it the keyboard.
    void fillViewMenu(QMenu& menu);
    void searchSettings();

    void resetLayout();
    void saveLayout(QSettings& settings);
    void restoreLayout(const QSettings& settings);

Q_SIGNALS:
    void openRequested();
    /// A page or panel was asked for, so the workspace has to be on show.
    void wanted();

private:
    [[nodiscard]] QWidget* makeTopBar();
    [[nodiscard]] DocumentNotice* makeNotice();
    [[nodiscard]] QWidget* makeMixturePage(Selection& selection);
    [[nodiscard]] QWidget* makeCuratePage(Selection& selection);
    [[nodiscard]] QWidget* makePolicyPage(Selection& selection);
    [[nodiscard]] QWidget* makePackPage(Selection& selection);
    void connectTokenizerPage();
    void connectSettings();
    void showSettings();
    void showState();
    /// The Curate page and a run need the whole width.
    void makeRoom();
    void putSettingsAside(bool isAside);

    Document& m_document;
    JobPanels& m_jobs;
    StepBar* m_steps;
    QMainWindow* m_host;
    QStackedWidget* m_pages; ///< in the order of Page, and last the notice that stands in while there is no data
    RowDocks* m_rows;
    TokenizerPanel* m_tokenizer;
    QDockWidget* m_settings;
    QWidget* m_banner;
    bool m_settingsAreAside = false; ///< hidden only while a page that needs the room is on show
};

} // namespace tilewright
