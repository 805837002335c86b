#include "app/window/jobs/dialogs.h"

#include "app/window/jobs/engine_command.h"
#include "app/window/jobs/run_places.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_dialog.h"
#include "widgets/translation.h"

#include <QComboBox>
#include <QFile>
#include <QJsonArray>
#include <QLineEdit>
#include <QSpinBox>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

PathField& addOutputFolder(CommandDialog& dialog, const fs::path& proposal) {
    PathField& field = dialog.addPath(PathField::Kind::NewFolder, tr("New folder"));
    field.setPath(proposal);
    return field;
}

} // namespace

void openWithCommand(CommandDialog* dialog, const QString& task, std::function<QStringList()> arguments,
                     std::function<void(const QJsonObject&)> onResult) {
    auto* engine = new EngineCommand(dialog->status(), dialog);
    const auto result = std::make_shared<QJsonObject>();
    offerCommandLine(*dialog, [arguments] { return [filled = arguments()](const CommandFiles&) { return filled; }; });
    QObject::connect(dialog, &CommandDialog::confirmed, engine,
                     [engine, task, arguments = std::move(arguments)] { engine->start(task, arguments()); });
    QObject::connect(engine, &EngineCommand::runningChanged, dialog, &CommandDialog::setRunning);
    QObject::connect(engine, &EngineCommand::printed, dialog, [result](const auto& lines) { *result = lines.last(); });
    QObject::connect(engine, &EngineCommand::succeeded, dialog,
                     [result, onResult = std::move(onResult)] { onResult(*result); });
    dialog->open();
}

void showDemoDialog(const fs::path& folder, QWidget* window, FolderWritten onProject) {
    auto* dialog = new CommandDialog(
        tr("Demo"), tr("Generated pictures with questions about them, and a small model. Nothing is downloaded."),
        tr("Write the Demo"), window);
    const PathField& out = addOutputFolder(*dialog, folder);
    openWithCommand(
        dialog, tr("Writing the demo"), [&out] { return QStringList{"demo", pathArgument(out.path())}; },
        [dialog, onProject = std::move(onProject)](const QJsonObject& result) {
            dialog->accept();
            onProject(toPath(result["project"].toString()));
        });
    Q_EMIT dialog->confirmed();
}

void showAssembleDialog(const fs::path& parentFolder, QWidget* window, FolderWritten onModel) {
    auto* dialog = new CommandDialog(tr("Assemble a Model"),
                                     tr("Joins a pretrained vision encoder to a pretrained decoder with a fresh "
                                        "projector. Give each as a folder, or as a Hugging Face name to download. "
                                        "With InternViT or DINOv2 the result also loads in transformers and vLLM; with "
                                        "CLIP or SigLIP, in Tilewright only."),
                                     tr("Assemble"), window);
    const PathField& vision = dialog->addPath(PathField::Kind::Folder, tr("Vision encoder"),
                                              tr("An encoder, model or run, such as facebook/dinov2-small"));
    auto* layers = new QSpinBox;
    layers->setRange(0, 999);
    layers->setSpecialValueText(tr("All"));
    layers->setToolTip(tr("Keep only the encoder's first layers"));
    layers->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    dialog->addField(tr("Encoder layers"), layers);
    const PathField& decoder =
        dialog->addPath(PathField::Kind::Folder, tr("Decoder"), tr("Such as HuggingFaceTB/SmolLM2-135M-Instruct"));
    const PathField& out = addOutputFolder(*dialog, unusedFolder(parentFolder, "model"));
    openWithCommand(
        dialog, tr("Assembling"),
        [&vision, layers, &decoder, &out] {
            QStringList arguments{"assemble", option("vision", vision.text()), option("llm", decoder.text()),
                                  option("out", pathArgument(out.path()))};
            if (layers->value() > 0) arguments << option("vision-layers", QString::number(layers->value()));
            return arguments;
        },
        [dialog, onModel = std::move(onModel)](const QJsonObject& result) {
            dialog->showDone(tr("The model has %1 parameters. It is now the one to train.\n%2")
                                 .arg(countText(result["parameters"].toInteger()), result["account"].toString()));
            onModel(toPath(result["model"].toString()));
        });
}

void showAddTokensDialog(const std::string& model, const std::vector<NewToken>& tokens, const fs::path& parentFolder,
                         QWidget* window, FolderWritten useAsModel) {
    auto* dialog = new CommandDialog(tr("Save the Tokenizer"),
                                     tr("Writes a copy with the new tokens. If the model has weights, they are copied "
                                        "too, with a row for each new token. The original is not changed."),
                                     tr("Save"), window);
    const PathField& out =
        addOutputFolder(*dialog, unusedFolder(parentFolder, fs::path(model).filename().string() + "-tokens"));
    QStringList request{"tokenizer", "add", option("model", toQString(model))};
    for (const auto& [content, role] : tokens)
        request << (role.empty() ? option("token", toQString(content))
                                 : option("special", toQString(role) + '=' + toQString(content)));
    openWithCommand(
        dialog, tr("Saving"),
        [request, &out] { return request + QStringList{option("out", pathArgument(out.path()))}; },
        [dialog, &out, useAsModel = std::move(useAsModel)](const QJsonObject& result) {
            dialog->showDone(
                tr("Saved. The vocabulary has %1 tokens, %2 of them new.")
                    .arg(countText(result["vocab_size"].toInteger()), countText(result["added"].toInteger())));
            if (useAsModel && QFile::exists(pathText(out.path() / "config.json")))
                dialog->offer(tr("Use as the Project's Model"),
                              [useAsModel, model = out.path()] { useAsModel(model); });
        });
}

void showExportDialog(const fs::path& run, QWidget* window) {
    auto* dialog = new CommandDialog(
        tr("Export the Model"),
        tr("Writes the run's newest checkpoint with its tokenizer and settings, and a README on serving it with vLLM."),
        tr("Export"), window);
    auto* layout = new QComboBox;
    layout->addItem(tr("Merged, as the model came"));
    layout->addItem(tr("Merged, for transformers (hf)"), "hf");
    layout->addItem(tr("Merged, in the original layout"), "original");
    layout->addItem(tr("PEFT adapter, of a LoRA run"), "adapter");
    dialog->addField(tr("Layout"), layout);
    auto* code = new QLineEdit;
    code->setPlaceholderText(tr("The run's source; or a released checkpoint's folder or name"));
    code->setEnabled(false);
    dialog->addField(tr("Python files from"), code);
    QObject::connect(layout, &QComboBox::currentIndexChanged, code,
                     [layout, code] { code->setEnabled(layout->currentData() == "original"); });
    const PathField& out =
        addOutputFolder(*dialog, unusedFolder(run.parent_path(), run.filename().string() + "-export"));
    openWithCommand(
        dialog, tr("Exporting"),
        [run, layout, code, &out] {
            QStringList arguments{"export", pathArgument(run), option("out", pathArgument(out.path()))};
            if (layout->currentIndex() > 0) arguments << option("layout", layout->currentData().toString());
            if (const QString source = code->text().trimmed(); code->isEnabled() && !source.isEmpty())
                arguments << option("python-from", source);
            return arguments;
        },
        [dialog](const QJsonObject& result) {
            QStringList lines{
                tr("Exported to %1 in the %2 layout.").arg(result["model"].toString(), result["layout"].toString())};
            for (const auto& warning : result["warnings"].toArray()) lines << warning.toString();
            dialog->showDone(lines.join('\n'));
        });
}

} // namespace tilewright
