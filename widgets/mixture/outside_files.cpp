#include "widgets/mixture/outside_files.h"

#include "widgets/plain_text.h"
#include "widgets/run/command_dialog.h"

#include <QPlainTextEdit>

namespace tilewright {
namespace fs = std::filesystem;

void askAboutOutsideFiles(const std::vector<fs::path>& files, QWidget* parent, const std::function<void()>& onConsent) {
    auto* question = new CommandDialog(
        CommandDialog::tr("Files from Elsewhere"),
        CommandDialog::tr(
            "The rows name these files, which lie outside their dataset's media folder. Copy them only if they belong "
            "to the data: whoever gets the folder gets them too."),
        CommandDialog::tr("Copy Them"), parent);
    QStringList lines;
    for (const fs::path& file : files) lines << pathText(file);
    auto* list = new QPlainTextEdit(lines.join('\n'));
    list->setReadOnly(true);
    question->addField(countText(std::ssize(files), CommandDialog::tr("%1 file"), CommandDialog::tr("%1 files")), list);
    QObject::connect(question, &CommandDialog::confirmed, parent, [question, onConsent] {
        question->accept();
        onConsent();
    });
    question->open();
}

} // namespace tilewright
