#include "app/window/scores/prompt_dialog.h"

#include "widgets/draft.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_dialog.h"
#include "widgets/run/command_status.h"

#include <QComboBox>
#include <QPlainTextEdit>

namespace tilewright {

void showPromptDialog(const std::filesystem::path& folder, const std::string& criterion, QWidget* parent) {
    const JudgePrompts prompts(folder);
    auto* dialog = new CommandDialog(
        CommandDialog::tr("Prompts for %1").arg(toQString(criterion)),
        CommandDialog::tr(
            "Each dataset names its domain in its settings. Type a new name to add one. The row takes the "
            "place of {conversation}, and the reply should end in \"Score: N\", from 0 to 10."),
        CommandDialog::tr("Save"), parent);
    auto* domain = new QComboBox;
    domain->setEditable(true);
    const std::vector<std::string> known = prompts.domains(criterion);
    for (const std::string& name : known) domain->addItem(toQString(name));
    domain->setCurrentIndex(domain->findText("general"));
    auto* text = new QPlainTextEdit;
    text->setMinimumHeight(24 * text->fontMetrics().lineSpacing());
    dialog->addField(CommandDialog::tr("Domain"), domain);
    dialog->addField(CommandDialog::tr("Prompt"), text);

    const auto draft = std::make_shared<Draft>("prompts");
    const QString subject = pathText(folder / criterion);
    const auto edited = std::make_shared<QJsonObject>(draft->recover(subject)); // by domain
    for (const QString& each : edited->keys())
        if (domain->findText(each) < 0) domain->addItem(each);
    if (!edited->isEmpty()) domain->setCurrentText(edited->begin().key());
    const auto name = [domain] { return domain->currentText().toStdString(); };
    const auto keepText = [=] {
        edited->insert(domain->currentText(), typedText(*text));
        draft->keep(subject, *edited);
    };
    const auto attempt = [dialog](const std::function<void()>& work) {
        try {
            work();
        } catch (const std::exception& error) {
            dialog->status().showError(toQString(error.what()));
        }
    };
    const auto show = [=] {
        const QSignalBlocker quiet(text);
        if (edited->contains(domain->currentText()))
            text->setPlainText(edited->value(domain->currentText()).toString());
        else if (std::ranges::count(known, name()) > 0)
            attempt([&] { text->setPlainText(toQString(prompts.read(criterion, name()))); });
    };
    QObject::connect(domain, &QComboBox::currentTextChanged, dialog, show);
    QObject::connect(text, &QPlainTextEdit::textChanged, dialog, keepText);
    QObject::connect(dialog, &QDialog::finished, dialog, [draft] { draft->drop(); });
    QObject::connect(dialog, &CommandDialog::confirmed, dialog, [=] {
        if (std::ranges::count(known, name()) == 0) keepText();
        attempt([&] {
            for (const QString& each : edited->keys())
                prompts.write(criterion, each.toStdString(), edited->value(each).toString().toStdString());
            dialog->accept();
        });
    });
    show();
    dialog->open();
}

} // namespace tilewright
