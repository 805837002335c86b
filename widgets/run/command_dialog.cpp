#include "widgets/run/command_dialog.h"

#include "widgets/background_job.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_status.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace tilewright {

CommandDialog::CommandDialog(const QString& title, const QString& introduction, const QString& action, QWidget* parent)
    : QDialog(parent), m_fields(new QWidget), m_form(new QFormLayout(m_fields)), m_status(new CommandStatus(false)),
      m_action(new QPushButton(action)), m_close(new QPushButton(tr("Cancel"))) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    QLabel* text = plainLabel(introduction);
    text->setWordWrap(true);
    text->setMinimumWidth(fontMetrics().horizontalAdvance('x') * 100);
    m_form->setContentsMargins({});

    auto* buttons = new QDialogButtonBox;
    buttons->addButton(m_action, QDialogButtonBox::AcceptRole);
    buttons->addButton(m_close, QDialogButtonBox::RejectRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &CommandDialog::confirmed);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* layout = new QVBoxLayout(this);
    layout->setSizeConstraint(QLayout::SetFixedSize); // grows and shrinks with the status
    layout->setSpacing(12);
    for (QWidget* part : std::initializer_list<QWidget*>{text, m_fields, m_status, buttons}) layout->addWidget(part);
    m_action->setDefault(true);
}

PathField& CommandDialog::addPath(PathField::Kind kind, const QString& label, const QString& placeholder) {
    auto* field = new PathField(kind, label, placeholder);
    addField(label, field);
    connect(field, &PathField::changed, this, &CommandDialog::updateAction);
    updateAction();
    return *field;
}

void CommandDialog::addField(const QString& label, QWidget* field) {
    field->setAccessibleName(label);
    m_form->addRow(label, field);
    if (m_form->rowCount() == 1) field->setFocus();
}

void CommandDialog::addResult(QWidget* result) {
    auto* column = static_cast<QVBoxLayout*>(layout());
    column->insertWidget(column->indexOf(m_status) + 1, result);
    result->hide();
}

void CommandDialog::setRunning(bool running) {
    m_fields->setEnabled(!running);
    updateAction();
}

void CommandDialog::showWorkOf(const BackgroundJob& job) {
    connect(&job, &BackgroundJob::runningChanged, this, &CommandDialog::setRunning);
    connect(&job, &BackgroundJob::progressed, m_status, &CommandStatus::showProgress);
    connect(&job, &BackgroundJob::failed, m_status, &CommandStatus::showError);
}

void CommandDialog::showDone(const QString& outcome) {
    m_status->showNote(outcome);
    m_fields->setEnabled(false);
    m_action->hide();
    m_close->setText(tr("Close"));
    m_close->setDefault(true);
    m_close->setFocus();
}

void CommandDialog::offer(const QString& text, std::function<void()> step) {
    connect(findChild<QDialogButtonBox*>()->addButton(text, QDialogButtonBox::ActionRole), &QPushButton::clicked, this,
            [this, step = std::move(step)] {
                accept();
                step();
            });
    m_action->hide(); // a new button makes the box show all the others
}

void CommandDialog::updateAction() {
    bool ready = m_fields->isEnabled();
    for (const PathField* field : findChildren<PathField*>()) ready = ready && !field->text().isEmpty();
    m_action->setEnabled(ready);
}

} // namespace tilewright
