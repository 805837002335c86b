#include "app/window/document_notice.h"

#include "app/window/document.h"
#include "engine/project/setting_list.h"
#include "engine/project/setting_paths.h"
#include "widgets/job_progress.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/settings/template_box.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace tilewright {

DocumentNotice::DocumentNotice(Document& document)
    : m_document(document), m_heading(headingLabel({}, 1.3)), m_explanation(noteLabel()),
      m_modelChooser(makeModelChooser()), m_template(new TemplateBox), m_download(new QPushButton(tr("Download"))),
      m_undo(new QPushButton(tr("Undo the Change"))), m_retry(new QPushButton(tr("Try Again"))),
      m_open(new QPushButton) {
    setFrameShape(QFrame::StyledPanel);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    m_explanation->setForegroundRole(QPalette::Text);
    m_explanation->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* progress = new JobProgress(document.loading(), tr("Reading"));

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(18, 14, 18, 14);
    column->setSpacing(10);
    column->addWidget(m_heading);
    column->addWidget(m_explanation);
    column->addWidget(progress);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_template);
    for (QPushButton* button : {m_download, m_undo, m_retry, m_open}) buttons->addWidget(button);
    buttons->addStretch();
    column->addLayout(buttons);
    column->addWidget(m_modelChooser);

    connect(progress, &JobProgress::stopRequested, &document, &Document::cancel);
    connect(m_download, &QPushButton::clicked, this,
            [this] { m_document.setModel(m_document.project().settings[setting::kModel]); });
    connect(m_template, &TemplateBox::chosen, this,
            [this](const QString& chosen) { m_document.setTemplate(chosen.toStdString()); });
    connect(m_undo, &QPushButton::clicked, &document.undoStack(), &QUndoStack::undo);
    connect(m_retry, &QPushButton::clicked, &document, &Document::reload);
    connect(m_open, &QPushButton::clicked, this, &DocumentNotice::openRequested);
    connect(&document, &Document::stateChanged, this, &DocumentNotice::refresh);
    connect(&document.undoStack(), &QUndoStack::canUndoChanged, this, &DocumentNotice::refresh);
    refresh();
}

QWidget* DocumentNotice::makeModelChooser() {
    auto* name = new QLineEdit;
    name->setAccessibleName(tr("Model folder or Hugging Face name"));
    name->setPlaceholderText(tr("A model's folder, or its Hugging Face name: owner/name"));
    auto* use = new QPushButton(tr("Use This Model"));
    use->setEnabled(false);
    auto* browse = new QPushButton(tr("Choose a Model Folder…"));
    auto* assemble = new QPushButton(tr("Assemble a Model…"));
    auto* chooser = new QWidget;
    auto* grid = new QGridLayout(chooser);
    grid->setContentsMargins({});
    grid->addWidget(name, 0, 0, 1, 3);
    grid->addWidget(use, 0, 3);
    grid->addWidget(browse, 1, 0);
    grid->addWidget(assemble, 1, 1);
    grid->setColumnStretch(2, 1);

    connect(name, &QLineEdit::textChanged, use,
            [use](const QString& text) { use->setEnabled(!text.trimmed().isEmpty()); });
    connect(name, &QLineEdit::returnPressed, use, &QPushButton::click);
    connect(use, &QPushButton::clicked, this, [this, name] {
        Settings typed;
        typed.set(setting::kModel.key, name->text().trimmed().toStdString());
        m_document.setModel(withAbsolutePaths(typed, std::array{toPath(QDir::currentPath())})[setting::kModel]);
    });
    connect(browse, &QPushButton::clicked, this, [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, tr("Choose a Model Folder"));
        if (!folder.isEmpty()) m_document.setModel(toPath(folder));
    });
    connect(assemble, &QPushButton::clicked, this, &DocumentNotice::assembleRequested);
    return chooser;
}

void DocumentNotice::refresh() {
    using State = Document::State;
    const State state = m_document.state();
    const auto say = [this](const QString& heading, const QString& explanation) {
        m_heading->setText(heading);
        m_explanation->setText(explanation);
    };
    switch (state) {
    case State::Empty: say(tr("No data is open"), tr("Open a project, an InternVL meta file or a dataset.")); break;
    case State::NeedsModel:
        say(tr("Which model is this data for?"),
            tr("Tokens and tiles depend on the model. To look at the data, its config and tokenizer are enough, and "
               "they are all that a Hugging Face name downloads now."));
        break;
    case State::NeedsDownload:
        say(tr("Download this project's model?"),
            tr("The project names %1, which is not on this computer. Download fetches its config and tokenizer from "
               "Hugging Face. You can also choose another model.")
                .arg(toQString(m_document.project().settings[setting::kModel])));
        break;
    case State::NeedsTemplate:
        say(tr("Which chat template does this model use?"),
            tr("A template says how turns are written out, and this model's is not one that Tilewright knows. Choose "
               "the one that it was trained with, or a template file of your own. A base model takes any whose "
               "tokens it has."));
        break;
    case State::Failed:
        say(m_document.corpus() ? tr("Not loaded: the panels show the data as it was") : tr("The data is not loaded"),
            m_document.error());
        break;
    case State::Loading:
    case State::Ready: say(tr("Loading…"), tr("The first time, every row is read and indexed.")); break;
    }
    const bool isStuck = state != State::Empty && state != State::Loading && state != State::Ready;
    const bool hasCorpus = m_document.corpus() != nullptr;
    const std::string chatTemplate = m_document.project().settings[setting::kTemplate];
    m_template->setTemplate(toQString(chatTemplate));
    m_template->setVisible(state == State::NeedsTemplate ||
                           (state == State::Failed && !hasCorpus && !chatTemplate.empty()));
    m_download->setVisible(state == State::NeedsDownload);
    m_undo->setVisible(isStuck && hasCorpus && m_document.undoStack().canUndo());
    m_open->setText(state == State::Empty ? tr("Open Data…") : tr("Open Something Else…"));
    m_retry->setVisible(state == State::Failed);
    m_open->setVisible(state == State::Empty || (state == State::Failed && !hasCorpus));
    m_modelChooser->setVisible(isStuck && state != State::NeedsTemplate && m_document.isOpen() &&
                               !(state == State::Failed && hasCorpus));
}

} // namespace tilewright
