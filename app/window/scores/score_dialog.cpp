#include "app/window/scores/score_dialog.h"

#include "app/window/document.h"
#include "app/window/scores/column_list.h"
#include "app/window/scores/prompt_dialog.h"
#include "app/window/scores/score_command.h"
#include "app/window/scores/score_form.h"
#include "app/window/scores/score_keeper.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_status.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QMessageBox>
#include <QPushButton>

namespace tilewright {

ScoreDialog::ScoreDialog(const Document& document, ScoreKeeper& keeper, QWidget* parent)
    : QDialog(parent), m_document(document), m_keeper(keeper), m_form(new ScoreForm), m_status(new CommandStatus),
      m_columns(new ColumnList), m_start(new QPushButton(tr("Start"))), m_engine(*m_status) {
    setWindowTitle(tr("Scores"));
    setMinimumWidth(fontMetrics().horizontalAdvance('x') * 100);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(m_start, QDialogButtonBox::ActionRole);
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(12);
    layout->addWidget(m_columns, 1);
    for (QWidget* part : std::initializer_list<QWidget*>{m_form, m_status, buttons}) layout->addWidget(part);
    m_start->setDefault(true);
    const auto asFilledIn = [this] {
        std::optional<JudgeOrder> filledIn = order();
        return filledIn ? commandFor(*std::move(filledIn)) : CommandMaker();
    };
    buttons->addButton(commandLineButton(*m_start, asFilledIn), QDialogButtonBox::ResetRole);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_start, &QPushButton::clicked, this, [this] { start(false); });
    connect(m_form, &ScoreForm::promptsRequested, this, &ScoreDialog::editPrompts);
    connect(m_columns, &ColumnList::filterRequested, this, &ScoreDialog::filterRequested);
    connect(m_columns, &ColumnList::removed, &keeper, &ScoreKeeper::refresh);
    connect(m_columns, &ColumnList::failed, m_status, &CommandStatus::showError);
    connect(m_status, &CommandStatus::stopRequested, this, &ScoreDialog::stop);
    connect(&m_job, &BackgroundJob::progressed, m_status, &CommandStatus::showProgress);
    connect(&m_job, &BackgroundJob::failed, m_status, &CommandStatus::showError);
    connect(&m_job, &BackgroundJob::runningChanged, this, &ScoreDialog::setRunning);
    connect(&m_engine, &EngineCommand::runningChanged, this, &ScoreDialog::setRunning);
    connect(&m_engine, &EngineCommand::printed, this, [this](const QList<QJsonObject>& lines) {
        const auto count = [&](const char* key) { return lines.last()[key].toInteger(); };
        m_outcome = toQString(describe({count("scored"), count("unreadable"), count("earlier")}, count("skipped")));
    });
    connect(&m_engine, &EngineCommand::succeeded, this, [this] { m_status->showNote(m_outcome); });
    connect(&keeper, &ScoreKeeper::changed, this, [this](const std::shared_ptr<const Corpus>& corpus) {
        if (isVisible()) m_columns->present(corpus, m_keeper.folder());
    });
    connect(&keeper, &ScoreKeeper::failed, this, [this](const QString& why) {
        m_status->showError(why);
        show();
    });
    // Another project, or this one under another name, has another folder.
    connect(&keeper, &ScoreKeeper::moved, this, [this] {
        if (!m_start->isEnabled()) stop();
        hide();
    });
}

void ScoreDialog::offer(std::vector<std::int64_t> selected, std::vector<std::int64_t> shown) {
    if (!m_document.corpus()) return;
    if (std::ssize(shown) == m_document.corpus()->rowCount()) shown.clear();
    if (m_start->isEnabled()) m_form->offerRows(*m_document.corpus(), std::move(selected), std::move(shown));
    m_form->setCriteria(JudgePrompts(m_keeper.folder()).criteria());
    m_columns->present(m_document.corpus(), m_keeper.folder());
    show();
    raise();
}

std::optional<JudgeOrder> ScoreDialog::order() {
    const QString gap = m_document.state() != Document::State::Ready ? tr("The data has not loaded yet.")
                                                                     : m_form->gap(*m_document.corpus());
    if (!gap.isEmpty()) {
        m_status->showError(gap);
        return std::nullopt;
    }
    try {
        if (m_form->source() == ScoreSource::Server) std::ignore = m_form->server().maker(); // refuses a bad address
        JudgeOrder order = m_form->order(*m_document.corpus());
        order.folder = m_keeper.folderToWrite();
        return order;
    } catch (const std::exception& error) {
        m_status->showError(toQString(error.what()));
        return std::nullopt;
    }
}

CommandMaker ScoreDialog::commandFor(JudgeOrder order) const {
    return scoreCommand(*m_form, std::move(order), m_document.corpus()->project());
}

void ScoreDialog::start(bool allowsOutsideMedia) {
    std::optional<JudgeOrder> filledIn = order();
    if (!filledIn) return;
    if (m_form->source() == ScoreSource::Imported)
        importFile(*std::move(filledIn));
    else if (m_form->source() == ScoreSource::Server)
        askServer(*std::move(filledIn), allowsOutsideMedia);
    else
        m_engine.start(tr("Loading the model"), commandFor(*std::move(filledIn)));
}

void ScoreDialog::askServer(JudgeOrder order, bool allowsOutsideMedia) {
    struct Outcome {
        std::string text;
        bool needsConsent = false;
    };
    ServerJudge server = m_form->server();
    server.allowsOutsideMedia = allowsOutsideMedia;
    m_status->showProgress(tr("Judging"));
    m_job.start(
        [corpus = m_document.corpus(), order = std::move(order), server](const Job& job) {
            Judging judging(*corpus, order, server.maker(), job);
            try {
                judgeWithServer(judging, server, job);
            } catch (const OutsideMedia& error) {
                return Outcome{error.what(), true};
            }
            return Outcome{describe(judging.tally(), judging.skipped())};
        },
        [this](const Outcome& outcome) {
            m_status->showNote(toQString(outcome.text));
            if (outcome.needsConsent) confirmOutsideMedia(toQString(outcome.text));
        });
}

void ScoreDialog::importFile(JudgeOrder order) {
    m_status->showProgress(tr("Reading the scores"));
    m_job.start([corpus = m_document.corpus(), file = m_form->file(),
                 order = std::move(order)](const Job& job) { return importScores(*corpus, file, order, job).text(); },
                [this](const std::string& report) { m_status->showNote(toQString(report)); });
}

void ScoreDialog::confirmOutsideMedia(const QString& finding) {
    auto* question = new QMessageBox(QMessageBox::Warning, tr("Pictures Outside the Media Folder"),
                                     tr("So far %1.").arg(finding), QMessageBox::Cancel, this);
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question->addButton(tr("Send Them Too"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
            [this] { start(true); });
    question->open();
}

void ScoreDialog::editPrompts(const QString& criterion) {
    try {
        showPromptDialog(m_keeper.folderToWrite(), criterion.toStdString(), this);
    } catch (const std::exception& error) {
        m_status->showError(toQString(error.what()));
    }
}

void ScoreDialog::setRunning(bool running) {
    m_form->setEnabled(!running);
    m_start->setEnabled(!running);
    if (!running) m_keeper.refresh();
}

void ScoreDialog::stop() {
    m_engine.cancel();
    m_job.cancel();
    m_status->showNote(tr("Stopped. The scores so far are kept, and Start goes on from there."));
}

} // namespace tilewright
