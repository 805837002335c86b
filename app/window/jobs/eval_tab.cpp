#include "app/window/jobs/eval_tab.h"

#include "app/window/document.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/project/setting_list.h"
#include "engine/vision/image_file.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_status.h"
#include "widgets/run/path_field.h"
#include "widgets/run/result_table.h"
#include "widgets/tiles/tiled_image.h"
#include "widgets/use/grade_tables.h"
#include "widgets/use/prediction_view.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr const char* kPredictions = "predictions.jsonl";
constexpr int kScoreColumn = 1;
constexpr int kBesideColumn = 2;
constexpr int kAnswerColumn = 4;

std::vector<std::string> filesOf(const Project& project) {
    std::vector<std::string> files;
    files.reserve(project.datasets.size());
    for (const DatasetSpec& dataset : project.datasets) files.push_back(dataset.settings[setting::kAnnotation]);
    return files;
}

QVariant scoreOf(const Evaluation& evaluation, qint64 row) {
    const auto found = evaluation.rows.find(row);
    return found != evaluation.rows.end() && found->second.answer ? found->second.score : QVariant();
}

} // namespace

struct EvalTab::Request {
    Project data;
    QStringList arguments;
    std::vector<ModelChoice> models;
    int mostNewTokens = 0;
    std::shared_ptr<const Corpus> corpus; ///< opened for pictures that are no file; only m_decoding uses it

    /// `evaluated` is the file that the rows came from.
    QList<QImage> picturesOf(qint64 row, const QStringList& files, const fs::path& evaluated, const Job& job) {
        constexpr int kSide = 1600;
        constexpr std::size_t kMost = 6;
        QList<QImage> pictures;
        try {
            for (const QString& file : files.mid(0, kMost)) pictures << toQImage(readImage(toPath(file)), kSide);
            return pictures;
        } catch (const ImageError&) { // a page, a frame, or bytes inside the data
            pictures.clear();
        }
        if (!corpus)
            corpus =
                Corpus::open(withOverrides(openProject(evaluated), models.front().settings), MediaCheck::Headers, job);
        const std::vector<SampleImage> images = corpus->images(row);
        readEach(std::span(images).first(std::min(images.size(), kMost)),
                 [&pictures](std::size_t, const Image& image) { pictures << toQImage(image, kSide); });
        return pictures;
    }
};

EvalTab::EvalTab(const Document& document, Selection& selection, const ModelBox& models, const ModelBox& besides)
    : ReportTab(document, selection,
                new ResultTable(tr("Predictions"),
                                {tr("Score"), tr("Beside"), tr("Question"), tr("Answer"), tr("Prediction")}),
                tr("The model writes each row's last answer, which is graded against the true one.")),
      m_source(new QComboBox), m_file(new PathField(PathField::Kind::File, tr("Data to evaluate"))),
      m_folder(new PathField(PathField::Kind::Folder, tr("Folder of pictures"))), m_prompt(new QLineEdit),
      m_mostTokens(new QSpinBox), m_evaluate(new QPushButton(tr("Evaluate"))),
      m_save(new QPushButton(tr("Save Predictions…"))), m_grades(new GradeTable), m_fields(new FieldTable),
      m_prediction(new PredictionView) {
    layOut(commandLineButton(*m_evaluate,
                             [this, &models, &besides] { return commandFor(models.choice(), besides.choice()); }));
    connect(&document, &Document::projectChanged, this, [this, &document] {
        const bool hasValidation = !document.project().settings[setting::kValidation].empty();
        if (std::exchange(m_hasValidation, hasValidation) != hasValidation && source() < Source::File)
            m_source->setCurrentIndex(static_cast<int>(hasValidation ? Source::HeldOut : Source::AllRows));
    });
    connect(m_source, &QComboBox::currentIndexChanged, this, &EvalTab::offerSource);
    for (PathField* field : {m_file, m_folder}) connect(field, &PathField::changed, this, &EvalTab::offerSource);
    connect(m_prompt, &QLineEdit::textChanged, this, &EvalTab::offerSource);
    connect(m_evaluate, &QPushButton::clicked, this,
            [this, &models, &besides] { evaluate(models.choice(), besides.choice()); });
    connect(m_save, &QPushButton::clicked, this, &EvalTab::savePredictions);
    connect(&engine(), &EngineCommand::printed, this, [this](const auto& lines) { m_printed = lines.last(); });
    connect(&engine(), &EngineCommand::succeeded, this, &EvalTab::readResults);
    connect(&table(), &ResultTable::currentRowChanged, this, &EvalTab::showRow);
    connect(&m_reading, &BackgroundJob::failed, &status(), &CommandStatus::showError);
    connect(&m_decoding, &BackgroundJob::failed, this, [this](const QString& cause) {
        m_prediction->setPictures({});
        if (!engine().isRunning()) status().showError(cause);
    });
    offerSource();
}

void EvalTab::layOut(QPushButton* copyCommand) {
    table().sortByColumn(kScoreColumn, Qt::AscendingOrder);
    m_source->setAccessibleName(tr("Rows to evaluate"));
    m_source->addItems(
        {tr("Held-out rows"), tr("All of the project's rows"), tr("A data file"), tr("A folder of pictures")});
    m_prompt->setAccessibleName(tr("Question for each picture"));
    m_prompt->setPlaceholderText(m_prompt->accessibleName());
    m_mostTokens->setAccessibleName(tr("Most tokens"));
    m_mostTokens->setRange(1, 99999);
    m_mostTokens->setValue(1024);
    m_save->setEnabled(false);
    controls().addWidget(m_source);
    for (QWidget* field : std::initializer_list<QWidget*>{m_file, m_folder, m_prompt}) controls().addWidget(field, 10);
    controls().addWidget(plainLabel(m_mostTokens->accessibleName()));
    controls().addWidget(m_mostTokens);
    controls().addWidget(m_evaluate);
    controls().addStretch();
    controls().addWidget(copyCommand);
    controls().addWidget(m_save);

    auto* lists = new QSplitter(Qt::Vertical);
    lists->addWidget(&table());
    lists->addWidget(m_fields);
    lists->setSizes({620, 380});
    auto* halves = new QSplitter;
    halves->addWidget(lists);
    halves->addWidget(m_prediction);
    halves->setSizes({6000, 4000});
    for (QSplitter* splitter : {lists, halves}) splitter->setChildrenCollapsible(false);
    results().addWidget(m_grades);
    results().addWidget(halves, 1);
}

void EvalTab::evaluateHeldOut() {
    m_source->setCurrentIndex(static_cast<int>(Source::HeldOut));
    m_evaluate->click();
}

void EvalTab::setMostTokens(int tokens) {
    m_mostTokens->setValue(tokens);
}

EvalTab::Source EvalTab::source() const {
    return static_cast<Source>(m_source->currentIndex());
}

void EvalTab::offerSource() {
    m_file->setVisible(source() == Source::File);
    m_folder->setVisible(source() == Source::Pictures);
    m_prompt->setVisible(source() == Source::Pictures);
    m_evaluate->setEnabled(source() == Source::Pictures ? !m_folder->path().empty() && !m_prompt->text().isEmpty()
                                                        : source() != Source::File || !m_file->path().empty());
}

std::shared_ptr<EvalTab::Request> EvalTab::requestFor(const ModelChoice& model, const ModelChoice& beside) const {
    Request request{.data = document().project(),
                    .arguments = {option("max-new-tokens", QString::number(m_mostTokens->value()))},
                    .models = {model},
                    .mostNewTokens = m_mostTokens->value()};
    if (beside.isUsable()) request.models.push_back(beside);
    if (source() == Source::File) {
        request.data = {.source = m_file->path()};
    } else if (source() == Source::Pictures) {
        request.data = {.source = m_folder->path()};
        request.arguments << option("prompt", m_prompt->text());
    } else if (source() == Source::HeldOut) {
        // Both models get the rows that the run held out, whatever the project says now.
        if (const fs::path run = model.run.empty() ? beside.run : model.run; !run.empty())
            request.data = {.source = run};
        request.arguments << "--held-out";
    }
    if (!request.data.source.empty()) return std::make_shared<Request>(std::move(request));
    status().showError(tr("No project is open; choose a data file or a folder."));
    return nullptr;
}

void EvalTab::evaluate(const ModelChoice& model, const ModelChoice& beside) {
    clear();
    m_request = requestFor(model, beside);
    if (m_request) startNext();
}

CommandMaker EvalTab::commandFor(const ModelChoice& model, const ModelChoice& beside) const {
    const std::shared_ptr<const Request> request = requestFor(model, beside);
    if (!request) return {};
    return [request](const CommandFiles& files) {
        return commandOn("eval", request->data, request->models.front(), files) + request->arguments;
    };
}

void EvalTab::startNext() {
    if (m_evaluations.size() == m_request->models.size()) {
        Q_EMIT evaluated(m_evaluations.front().grades.value("stopped").toDouble(), m_request->mostNewTokens);
        return;
    }
    start(tr("Evaluating"), "eval", m_request->data, m_request->models[m_evaluations.size()],
          [arguments = m_request->arguments](const CommandFiles& files) {
              return arguments + QStringList{option("out", pathArgument(files / kPredictions))};
          });
}

void EvalTab::readResults() {
    if (m_evaluations.empty()) m_files = engine().files();
    m_reading.start(
        [files = engine().files(), data = toPath(m_printed["data"].toString())](const Job&) {
            return std::pair(readPredictions(*files / kPredictions),
                             fs::is_directory(data) ? Project() : openProject(data));
        },
        [this](std::pair<std::map<qint64, PredictedRow>, Project> read) {
            m_evaluations.push_back({m_request->models[m_evaluations.size()].name, m_printed, std::move(read.first)});
            if (document().isOpen() && filesOf(read.second) == filesOf(document().project())) link();
            present();
            startNext();
        });
}

void EvalTab::present() {
    const std::optional<qint64> shown = table().currentRow();
    const Evaluation& first = m_evaluations.front();
    std::vector<ResultRow> rows;
    for (const auto& [row, predicted] : first.rows) {
        QString question = predicted.question;
        question.remove(toQString(kImagePlaceholder));
        rows.push_back({row,
                        {scoreOf(first, row), scoreOf(m_evaluations.back(), row), question,
                         predicted.answer.value_or(QString()), predicted.prediction}});
    }
    table().results().clear();
    table().results().append(std::move(rows));
    const bool isGraded = first.grades["graded"].toInteger() > 0;
    table().setColumnHidden(kScoreColumn, !isGraded);
    table().setColumnHidden(kBesideColumn, !isGraded || m_evaluations.size() == 1);
    table().setColumnHidden(kAnswerColumn, !isGraded);
    m_grades->present(m_evaluations);
    m_fields->present(m_evaluations);
    m_save->setEnabled(true);
    if (shown)
        table().showRow(shown);
    else
        table().showFirstRow();
}

void EvalTab::showRow(std::optional<qint64> row) {
    std::vector<PredictionView::Side> sides;
    for (const Evaluation& evaluation : m_evaluations)
        if (row && evaluation.rows.contains(*row)) sides.push_back({evaluation.modelName, evaluation.rows.at(*row)});
    if (sides.empty()) {
        m_decoding.cancel();
        m_prediction->setPictures({});
    } else {
        m_decoding.start([request = m_request, row, files = sides.front().row.images, kept = m_files,
                          data = toPath(m_evaluations.front().grades.value("data").toString())](
                             const Job& job) { return request->picturesOf(*row, files, data, job); },
                         [this](QList<QImage> pictures) { m_prediction->setPictures(std::move(pictures)); });
    }
    m_prediction->setSides(std::move(sides));
}

void EvalTab::savePredictions() {
    auto* dialog = new QFileDialog(this, tr("Save the predictions of %1").arg(m_evaluations.front().modelName));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(kPredictions);
    connect(dialog, &QFileDialog::fileSelected, this, [this, files = m_files](const QString& file) {
        try {
            writeFile(toPath(file), readFile(*files / kPredictions));
            status().showNote(tr("Saved to %1").arg(file));
        } catch (const Error& error) {
            status().showError(toQString(error.what()));
        }
    });
    dialog->open();
}

void EvalTab::clear() {
    m_reading.cancel();
    m_evaluations.clear();
    m_save->setEnabled(false);
    ReportTab::clear();
}

} // namespace tilewright
