#pragma once

#include "app/window/jobs/model_choice.h"

class QPushButton;
class QTabWidget;

namespace tilewright {

class ChatTab;
class Document;
class EvalTab;
class NextStep;
class Selection;
class StoppingTab;

/// Chat, evaluation, scoring and export, with the project's model, the followed run's checkpoints or any other.
class UsePanel : public QWidget {
    Q_OBJECT
public:
    UsePanel(const Document& document, Selection& selection, QWidget* parent);

    /// A run becomes the choice when its first checkpoint appears. Without a checkpoint there is no such choice.
    void setRun(const std::filesystem::path& run, const std::filesystem::path& checkpoint);

Q_SIGNALS:
    void rowOpened();

private:
    void chooseFolder();
    void listChoices();
    void updateChoice();
    void offerEvaluation();
    void offerAfterEvaluation(double stoppedShare, int mostNewTokens);
    void offerStopping(const QString& symptom, int mostNewTokens);

    const Document& m_document;
    std::filesystem::path m_run;                  ///< empty before its first checkpoint
    std::vector<std::filesystem::path> m_folders; ///< further models and runs that the user has named
    ModelChoice m_model;
    ModelBox* m_models;
    ModelBox* m_besideInChat;
    ModelBox* m_besideInEvaluation;
    QPushButton* m_export;
    QTabWidget* m_tabs;
    ChatTab* m_chat;
    EvalTab* m_evaluation;
    StoppingTab* m_stopping;
    NextStep* m_next;
};

} // namespace tilewright
