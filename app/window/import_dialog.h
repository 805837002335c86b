#pragma once

#include "engine/import/import.h"
#include "widgets/background_job.h"

#include <QDialog>

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;
class QTabWidget;

namespace tilewright {

class CommandStatus;
class ExampleView;
class FieldTree;
class PathField;

/// `import`, with a preview that follows every change. Deletes itself when closed.
class ImportDialog : public QDialog {
    Q_OBJECT
public:
    /// The new project takes the model and template of `open`, which its rows can also join.
    ImportDialog(const Project& open, QWidget* parent);

Q_SIGNALS:
    void imported(const tilewright::ImportReport& report, bool joinsProject);

private:
    struct Joined {
        Join join;
        std::vector<LabelField> fields;
    };

    [[nodiscard]] QWidget* makeForm();
    [[nodiscard]] std::optional<AnswerChoice> choice() const;
    [[nodiscard]] QStringList commandLine() const;
    void forgetJoin();
    void suggestLabels();
    void startJoin();
    void present(std::shared_ptr<const Joined> joined);
    void showSummary();
    void preview();
    void updateAction();
    void write();

    Settings m_inherited;
    PathField* m_pictures;
    PathField* m_labels;
    PathField* m_out;
    QLineEdit* m_key;
    QLineEdit* m_keyOrder;
    QPlainTextEdit* m_prompt;
    FieldTree* m_fields;
    QTabWidget* m_results;
    ExampleView* m_example;
    QPlainTextEdit* m_leftovers;
    QCheckBox* m_joinsProject;
    CommandStatus* m_status;
    QPushButton* m_import;
    std::filesystem::path m_suggestedOut;
    std::filesystem::path m_searched; ///< the pictures whose labels were last looked for
    std::filesystem::path m_suggestedLabels;
    std::shared_ptr<const Joined> m_joined;
    QTimer m_pause; ///< in typing a path
    BackgroundJob m_joining{this};
    BackgroundJob m_previewing{this};
    BackgroundJob m_writing{this};
};

} // namespace tilewright
