#pragma once

#include "app/window/jobs/engine_command.h"

#include <QDialog>

class QPushButton;

namespace tilewright {

class ColumnList;
class Document;
class ScoreForm;
class ScoreKeeper;
struct JudgeOrder;

/// Makes and lists columns of scores. It is not modal, and its work goes on while it is closed.
class ScoreDialog : public QDialog {
    Q_OBJECT
public:
    ScoreDialog(const Document& document, ScoreKeeper& keeper, QWidget* parent);

    /// Shows it, with these rows to choose from besides all.
    void offer(std::vector<std::int64_t> selected, std::vector<std::int64_t> shown);

Q_SIGNALS:
    void filterRequested(const QString& filter);

private:
    /// Nothing if the form is not ready, which the status then says.
    [[nodiscard]] std::optional<JudgeOrder> order();
    [[nodiscard]] CommandMaker commandFor(JudgeOrder order) const;
    void start(bool allowsOutsideMedia);
    void askServer(JudgeOrder order, bool allowsOutsideMedia);
    void importFile(JudgeOrder order);
    void confirmOutsideMedia(const QString& finding);
    void editPrompts(const QString& criterion);
    void setRunning(bool running);
    void stop();

    const Document& m_document;
    ScoreKeeper& m_keeper;
    ScoreForm* m_form;
    CommandStatus* m_status;
    ColumnList* m_columns;
    QPushButton* m_start;
    EngineCommand m_engine; ///< for what needs a model
    BackgroundJob m_job;    ///< for the rest, so that a key never leaves this process but for its address
    QString m_outcome;
};

} // namespace tilewright
