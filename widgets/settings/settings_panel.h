#pragma once

#include "engine/data/corpus.h"
#include "widgets/background_job.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QToolButton;
class QTreeWidget;

namespace tilewright {

class SettingForm;

/// The project, its datasets and its stages, with a form for the chosen one. It changes nothing itself: it asks with
/// edited(), and shows what setProject() gives it.
class SettingsPanel : public QWidget {
    Q_OBJECT
public:
    SettingsPanel();

    void setProject(Project project);
    /// Supplies the checkpoint's values, the counts of rows and the stages' lengths.
    void setCorpus(std::shared_ptr<const Corpus> corpus);
    /// Those of whatever openProject() takes. It asks with sourcesOpened().
    void addDatasets(const std::vector<std::filesystem::path>& sources);
    void startSearch();

Q_SIGNALS:
    void edited(const QString& description, const tilewright::Project& changed);
    /// What addDatasets() has opened, with the edits of each.
    void sourcesOpened(const std::vector<tilewright::Project>& sources);
    /// Of a shipped template by name, or of a file.
    void templateEditRequested(const QString& chatTemplate);

private:
    struct Layer {
        SettingScope scope = SettingScope::Project;
        int index = 0;
    };

    [[nodiscard]] QLayout* makeButtons();
    void connectForm();
    [[nodiscard]] Layer chosenLayer() const;
    [[nodiscard]] Settings valuesInEffect(Layer layer) const;
    /// Those of the checkpoint or the stage's preset.
    [[nodiscard]] Settings inheritedValues(Layer layer) const;
    void listLayers();
    void showResults();
    void showLayer();
    void showHelp(const QString& text, bool isError);
    void propose(const QString& description, const std::function<Project()>& change);
    void proposeValue(const SettingSpec& spec, const std::optional<QString>& text);

    Project m_project;
    std::shared_ptr<const Corpus> m_corpus;
    QStringList m_stageLengths;
    QTreeWidget* m_layers;
    QToolButton* m_remove;
    QToolButton* m_editTemplate;
    QListWidget* m_stageData;
    SettingForm* m_form;
    QLabel* m_help;
    BackgroundJob m_lengthJob{this};
    BackgroundJob m_addJob{this};
};

} // namespace tilewright
