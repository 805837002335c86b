#include "app/window/import_dialog.h"

#include "app/window/jobs/model_choice.h"
#include "engine/import/labels.h"
#include "engine/project/setting_list.h"
#include "engine/vision/image_file.h"
#include "widgets/import/example_view.h"
#include "widgets/import/field_tree.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_line.h"
#include "widgets/run/command_status.h"
#include "widgets/run/path_field.h"
#include "widgets/tiles/tiled_image.h"
#include "widgets/tokens/token_text.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>
#include <QToolButton>

namespace tilewright {
namespace {

constexpr int kMostListed = 300; // of each code

QString listOf(const std::vector<Leftover>& leftovers) {
    std::map<LeftoverKind, QStringList> lines;
    std::map<LeftoverKind, qint64> counts;
    for (const Leftover& leftover : leftovers)
        if (++counts[leftover.kind] <= kMostListed) lines[leftover.kind] << "  " + toQString(describe(leftover));
    QStringList parts;
    for (const auto& [kind, count] : counts)
        parts << QStringLiteral("%1 (%2)\n%3%4")
                     .arg(toQString(nameOf(kind)), countText(count), lines[kind].join('\n'),
                          count > kMostListed ? ImportDialog::tr("\n  … unmatched.jsonl will list them all") : "");
    return parts.join("\n\n");
}

Example exampleOf(const Join& join, const LabelledPicture& pair, const AnswerMaker& answers, std::string_view prompt) {
    const std::string answer = answers.answerOf(pair.label);
    Example example{.title = ImportDialog::tr("%1 with %2").arg(toQString(pair.picture), toQString(pair.label.origin)),
                    .turns = {{Role::User, questionOf(prompt)}, {Role::Assistant, answer}}};
    if (answer.empty()) example.warning = ImportDialog::tr("The answer is empty, so the picture counts as unlabelled.");
    try {
        example.picture = toQImage(readImage(join.sources.pictures / pair.picture), ExampleView::kPictureSide);
    } catch (const ImageError& error) {
        example.warning = toQString(error.what());
    }
    return example;
}

} // namespace

ImportDialog::ImportDialog(const Project& open, QWidget* parent)
    : QDialog(parent), m_pictures(new PathField(PathField::Kind::Folder, tr("Pictures"),
                                                tr("A folder of pictures or PDFs, which may have folders inside"))),
      m_labels(new PathField(PathField::Kind::File, tr("Labels"),
                             tr("A JSON, JSON Lines, CSV or Parquet file, or a folder of .json or .txt files"))),
      m_out(new PathField(PathField::Kind::NewFolder, tr("Save in"), tr("A new or empty folder"))),
      m_key(new QLineEdit), m_keyOrder(new QLineEdit), m_prompt(new QPlainTextEdit), m_fields(new FieldTree),
      m_results(new QTabWidget), m_example(new ExampleView), m_leftovers(new QPlainTextEdit),
      m_joinsProject(new QCheckBox(tr("Add the rows to the open project"))), m_status(new CommandStatus(false)),
      m_import(new QPushButton(tr("Import"))) {
    setWindowTitle(tr("Import Pictures with Labels"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_leftovers->setAccessibleName(tr("Unmatched pictures and labels"));
    m_leftovers->setReadOnly(true);
    m_leftovers->setFont(tokenFont(font()));
    m_results->setDocumentMode(true);
    m_example->layout()->setContentsMargins(4, 6, 0, 0);
    m_results->addTab(m_example, tr("Preview"));
    m_results->addTab(m_leftovers, {});
    auto* middle = new QSplitter;
    middle->addWidget(m_fields);
    middle->addWidget(m_results);
    middle->setSizes({400, 600});
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(m_import, QDialogButtonBox::AcceptRole);
    auto* bottom = new QHBoxLayout;
    bottom->addWidget(m_joinsProject);
    bottom->addWidget(buttons, 1);
    QWidget* form = makeForm();
    auto* column = new QVBoxLayout(this);
    column->addWidget(form);
    column->addWidget(middle, 1);
    column->addWidget(m_status);
    column->addLayout(bottom);
    m_joinsProject->setVisible(!open.source.empty());
    for (const std::string_view key : {setting::kModel.key, setting::kTemplate.key})
        if (open.settings.has(key)) m_inherited.set(key, open.settings.value(key));
    m_pictures->setFocus();
    resize(QSize(132 * fontMetrics().horizontalAdvance('0'), 44 * fontMetrics().height()).boundedTo(parent->size()));

    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::milliseconds(400));
    connect(&m_pause, &QTimer::timeout, this, &ImportDialog::startJoin);
    for (const PathField* source : {m_pictures, m_labels})
        connect(source, &PathField::changed, this, &ImportDialog::forgetJoin);
    connect(m_key, &QLineEdit::textChanged, this, &ImportDialog::forgetJoin);
    connect(m_out, &PathField::changed, this, &ImportDialog::updateAction);
    connect(m_prompt, &QPlainTextEdit::textChanged, this, &ImportDialog::preview);
    connect(m_keyOrder, &QLineEdit::textChanged, this, &ImportDialog::preview);
    connect(m_fields, &FieldTree::itemChanged, this, &ImportDialog::preview);
    connect(m_example, &ExampleView::positionChanged, this, &ImportDialog::preview);
    for (const BackgroundJob* job : {&m_joining, &m_previewing, &m_writing}) {
        connect(job, &BackgroundJob::progressed, m_status, &CommandStatus::showProgress);
        connect(job, &BackgroundJob::failed, m_status, &CommandStatus::showError);
    }
    connect(&m_writing, &BackgroundJob::runningChanged, this, [=, this](bool running) {
        form->setEnabled(!running);
        middle->setEnabled(!running);
        updateAction();
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::write);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::rejected, &m_writing, &BackgroundJob::cancel);
    m_import->setDefault(true);
    offerCommandLine(*this, [this] { return [arguments = commandLine()](const CommandFiles&) { return arguments; }; });
    present(nullptr);
}

QWidget* ImportDialog::makeForm() {
    auto* folder = new QToolButton;
    folder->setText(tr("Folder…"));
    m_labels->findChild<QToolButton*>()->setText(tr("File…"));
    m_labels->layout()->addWidget(folder);
    connect(folder, &QToolButton::clicked, this, [this] {
        const QString chosen = QFileDialog::getExistingDirectory(this, tr("Labels"), m_pictures->text());
        if (!chosen.isEmpty()) m_labels->setPath(toPath(chosen));
    });
    m_key->setAccessibleName(tr("Key"));
    m_key->setToolTip(tr("The field that names a label's picture"));
    m_keyOrder->setAccessibleName(tr("Key order"));
    m_keyOrder->setPlaceholderText(tr("Sorted, unless you name the first keys: shop, date"));
    m_prompt->setAccessibleName(tr("Prompt"));
    m_prompt->setPlaceholderText(tr("The question that is asked about every picture"));
    m_prompt->setTabChangesFocus(true);
    m_prompt->setFixedHeight((2 * fontMetrics().lineSpacing()) + 14);
    auto* keys = new QHBoxLayout;
    keys->addWidget(m_key, 2);
    keys->addWidget(plainLabel(tr("Key order")));
    keys->addWidget(m_keyOrder, 3);

    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->setContentsMargins({});
    form->addRow(tr("Pictures"), m_pictures);
    form->addRow(tr("Labels"), m_labels);
    form->addRow(tr("Prompt"), m_prompt);
    form->addRow(tr("Joined by"), keys);
    form->addRow(tr("Save in"), m_out);
    return page;
}

std::optional<AnswerChoice> ImportDialog::choice() const {
    auto fields = m_fields->choice();
    if (!m_joined || m_joined->join.pairs.empty() || !fields) return std::nullopt;
    return AnswerChoice{std::move(*fields), commaSeparated(m_keyOrder->text().toStdString())};
}

QStringList ImportDialog::commandLine() const {
    QStringList arguments{"import", pathArgument(m_pictures->path()), option("labels", pathArgument(m_labels->path())),
                          option("prompt", typedText(*m_prompt)), option("out", pathArgument(m_out->path()))};
    if (const QString key = m_key->text().trimmed(); !key.isEmpty()) arguments << option("key", key);
    const AnswerChoice chosen = choice().value_or(AnswerChoice());
    for (const std::string& field : chosen.fields) arguments << option("fields", toQString(field));
    for (const std::string& key : chosen.keyOrder) arguments << option("key-order", toQString(key));
    return arguments + ModelChoice{.settings = m_inherited}.arguments();
}

void ImportDialog::forgetJoin() {
    m_joining.cancel();
    present(nullptr);
    m_pause.start();
    if (m_out->path() != m_suggestedOut || !m_pictures->path().has_filename()) return;
    m_suggestedOut = m_pictures->path() += "-project";
    m_out->setPath(m_suggestedOut);
}

void ImportDialog::suggestLabels() {
    m_joining.start(
        [pictures = m_pictures->path()](const Job& job) {
            return std::filesystem::is_directory(pictures) ? guessLabels(pictures, job) : std::filesystem::path();
        },
        [this](const std::filesystem::path& labels) {
            m_searched = m_pictures->path();
            m_suggestedLabels = labels;
            m_labels->setPath(labels);
            forgetJoin();
        });
}

void ImportDialog::startJoin() {
    if (m_pictures->text().isEmpty()) return;
    if (m_labels->path() == m_suggestedLabels && m_searched != m_pictures->path()) return suggestLabels();
    if (m_labels->text().isEmpty()) return;
    m_joining.start(
        [sources = ImportSources{m_pictures->path(), m_labels->path(), m_key->text().trimmed().toStdString()}](
            const Job& job) {
            auto joined = std::make_shared<Joined>(Joined{.join = joinLabels(sources, job)});
            joined->fields = fieldsOfLabels(joined->join, job);
            return joined;
        },
        [this](std::shared_ptr<const Joined> joined) { present(std::move(joined)); });
}

void ImportDialog::present(std::shared_ptr<const Joined> joined) {
    m_joined = std::move(joined);
    const Joined nothing;
    const auto& [join, fields] = m_joined ? *m_joined : nothing;
    m_key->setPlaceholderText(!m_joined                  ? tr("Found from the data")
                              : join.sources.key.empty() ? tr("The labels' own names")
                                                         : toQString(join.sources.key));
    m_fields->setFields(join, fields);
    m_fields->setVisible(join.pairs.empty() || !fields.empty());
    m_example->setCount(std::ssize(join.pairs));
    m_leftovers->setPlainText(listOf(join.leftovers));
    m_results->setTabText(1, tr("Unmatched (%1)").arg(countText(std::ssize(join.leftovers))));
    m_results->setCurrentIndex(m_joined && join.pairs.empty() ? 1 : 0);
    preview();
}

void ImportDialog::showSummary() {
    if (!m_joined) {
        m_status->showNote(tr("Name the pictures and their labels. They are only read, and stay where they are."));
    } else if (m_joined->join.pairs.empty()) {
        m_status->showError(tr("No picture has a label."));
    } else if (!choice()) {
        m_status->showError(tr("Tick the fields that make the answer."));
    } else {
        m_status->showNote(tr("%1; %2 unmatched.%3")
                               .arg(countText(std::ssize(m_joined->join.pairs), tr("%1 picture has a label"),
                                              tr("%1 pictures have a label")),
                                    countText(std::ssize(m_joined->join.leftovers)),
                                    m_prompt->document()->isEmpty() ? tr(" Write the prompt to go on.") : QString()));
    }
}

void ImportDialog::preview() {
    if (!m_joining.isRunning()) showSummary();
    updateAction();
    const auto chosen = choice();
    if (!chosen) {
        m_previewing.cancel();
        m_example->setExample({});
        return;
    }
    m_previewing.start(
        [joined = m_joined, chosen = *chosen, position = m_example->position(),
         prompt = typedText(*m_prompt).toStdString()](const Job&) {
            const auto& [join, fields] = *joined;
            return exampleOf(join, join.pairs[position], AnswerMaker(join, fields, chosen), prompt);
        },
        [this](const Example& example) { m_example->setExample(example); });
}

void ImportDialog::updateAction() {
    m_import->setEnabled(choice() && !m_prompt->document()->isEmpty() && !m_out->text().isEmpty() &&
                         !m_writing.isRunning());
}

void ImportDialog::write() {
    const auto chosen = choice();
    if (!chosen) return;
    const ImportTarget target{
        .prompt = typedText(*m_prompt).toStdString(),
        .folder = m_out->path(),
        .adjust = [inherited = m_inherited](Project project) { return withOverrides(std::move(project), inherited); }};
    m_writing.start(
        [joined = m_joined, chosen = *chosen, target](const Job& job) {
            const auto& [join, fields] = *joined;
            return writeImport(join, AnswerMaker(join, fields, chosen), target, job);
        },
        [this](const ImportReport& report) {
            accept();
            Q_EMIT imported(report, m_joinsProject->isChecked());
        });
}

} // namespace tilewright
