#pragma once

#include "widgets/run/path_field.h"

#include <QDialog>

#include <functional>

class QFormLayout;

namespace tilewright {

class BackgroundJob;
class CommandStatus;

/// Asks for a command's arguments, then stays to show its progress and its end. Deletes itself when closed.
class CommandDialog : public QDialog {
    Q_OBJECT
public:
    CommandDialog(const QString& title, const QString& introduction, const QString& action, QWidget* parent);

    /// The action waits until every such field is filled.
    PathField& addPath(PathField::Kind kind, const QString& label, const QString& placeholder = {});
    void addField(const QString& label, QWidget* field);
    /// Below the status, and hidden until the caller shows it. Unlike a field it is never disabled.
    void addResult(QWidget* result);

    [[nodiscard]] CommandStatus& status() const { return *m_status; }
    void setRunning(bool running);
    /// Whether it runs, its progress and its failure.
    void showWorkOf(const BackgroundJob& job);
    /// Leaves only Close.
    void showDone(const QString& outcome);
    /// After showDone(): one more button, which closes the dialog and takes the step.
    void offer(const QString& text, std::function<void()> step);

Q_SIGNALS:
    void confirmed();

private:
    void updateAction();

    QWidget* m_fields;
    QFormLayout* m_form;
    CommandStatus* m_status;
    QPushButton* m_action;
    QPushButton* m_close;
};

} // namespace tilewright
