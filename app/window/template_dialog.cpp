#include "app/window/template_dialog.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/installation.h"
#include "engine/text/chat_template.h"
#include "widgets/background_job.h"
#include "widgets/draft.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_dialog.h"
#include "widgets/run/command_line.h"
#include "widgets/run/command_status.h"
#include "widgets/settings/template_box.h"
#include "widgets/tokens/token_text.h"
#include "widgets/translation.h"

#include <QPlainTextEdit>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

void requireTemplate(const std::string& text) {
    const CommandFiles scratch;
    const fs::path draft = scratch / "template.json";
    writeFile(draft, text);
    try {
        std::ignore = loadChatTemplate(draft.string());
    } catch (const Error& error) {
        throw Error(toQString(error.what()).replace(pathText(draft), tr("Not saved")).toStdString());
    }
}

void saveTemplate(const std::string& text, const fs::path& file, const fs::path& replaceable) {
    if (file != replaceable && fs::exists(file))
        throw Error(tr("%1 exists. Choose another name.").arg(pathText(file)).toStdString());
    requireTemplate(text);
    writeFile(file, text);
}

QPlainTextEdit* makeEditor() {
    auto* editor = new QPlainTextEdit;
    editor->setFont(tokenFont(editor->font()));
    editor->setTabChangesFocus(true);
    const QFontMetrics metrics = editor->fontMetrics();
    editor->setMinimumSize(110 * metrics.horizontalAdvance('0'), 24 * metrics.lineSpacing());
    return editor;
}

/// True if it brought back what had been typed before.
bool keepDraftOf(QPlainTextEdit* editor, const QString& chatTemplate, const std::shared_ptr<Draft>& draft) {
    const QString original = typedText(*editor);
    const QJsonObject kept = draft->recover(chatTemplate);
    if (!kept.isEmpty()) {
        editor->selectAll();
        editor->insertPlainText(kept["text"].toString());
    }
    QObject::connect(editor, &QPlainTextEdit::textChanged, editor, [=] {
        const QString text = typedText(*editor);
        text == original ? draft->drop() : draft->keep(chatTemplate, QJsonObject{{"text", text}});
    });
    return !kept.isEmpty();
}

} // namespace

void showTemplateDialog(const QString& chatTemplate, const fs::path& folder, QWidget* window,
                        std::function<void(const fs::path&)> onSaved) {
    const fs::path own = isTemplateFile(chatTemplate) ? toPath(chatTemplate) : fs::path();
    const fs::path source = own.empty() ? resourcePath("templates") / toPath(chatTemplate + ".json") : own;
    auto* dialog = new CommandDialog(own.empty() ? tr("Copy and Edit the Template") : tr("Edit the Template"),
                                     tr("“before” and “after” are written around a turn's text, and “stop” ends an "
                                        "answer. “default_system” takes the place of the model's own system text."),
                                     tr("Save and Use"), window);
    QPlainTextEdit* editor = makeEditor();
    dialog->addField(tr("Template"), editor);
    PathField& file = dialog->addPath(PathField::Kind::NewFile, tr("File"));
    file.setPath(own.empty() ? folder / toPath("my-" + chatTemplate + ".json") : own);

    const auto draft = std::make_shared<Draft>("template");
    auto* job = new BackgroundJob(dialog);
    QObject::connect(job, &BackgroundJob::runningChanged, dialog, &CommandDialog::setRunning);
    QObject::connect(job, &BackgroundJob::failed, &dialog->status(), &CommandStatus::showError);
    QObject::connect(dialog, &CommandDialog::confirmed, job, [=, &file, onSaved = std::move(onSaved)] {
        job->start(
            [text = typedText(*editor).toStdString(), path = file.path(), own](const Job&) {
                saveTemplate(text, path, own);
                return path;
            },
            [dialog, draft, onSaved](const fs::path& saved) {
                draft->drop();
                dialog->accept();
                onSaved(saved);
            });
    });
    job->start([source](const Job&) { return toQString(readFile(source)); },
               [=](const QString& text) {
                   editor->setPlainText(text);
                   if (keepDraftOf(editor, chatTemplate, draft))
                       dialog->status().showNote(tr("What you had not saved is back. Ctrl+Z returns to the template."));
                   editor->setFocus();
               });
    dialog->open();
}

} // namespace tilewright
