#include "app/window/jobs/stopping_tab.h"

#include "app/window/document.h"
#include "engine/project/setting_list.h"
#include "widgets/job_progress.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/settings/project_edits.h"
#include "widgets/use/stop_view.h"
#include "widgets/warning_box.h"

#include <QBoxLayout>

#include <algorithm>

namespace tilewright {
namespace {

using SharedCorpus = std::shared_ptr<const Corpus>;
using enum StopCheck::Verdict;

struct Question {
    ModelChoice model;
    SharedCorpus trained; ///< null unless the model is a run's
    SharedCorpus open;    ///< null if there is none, or it has nothing to do with the run
    int limit = 0;
    QFont font;
};

struct Report {
    SharedCorpus trained;
    std::vector<ShownCheck> checks;
    int longestAnswer = 0;
    std::string ownTemplate;
};

bool sharesData(const Project& one, const Project& other) {
    const auto fileOf = [](const DatasetSpec& dataset) { return dataset.settings[setting::kAnnotation]; };
    return std::ranges::find_first_of(one.datasets, other.datasets, {}, fileOf, fileOf) != one.datasets.end();
}

ShownCheck withMask(StopCheck check, const Corpus& corpus, const QFont& font) {
    if (!check.row) return {std::move(check)};
    const Sample sample = corpus.sample(*check.row);
    const RowSummary summary = corpus.summary(*check.row);
    const QString caption =
        StoppingTab::tr("Line %1 of %2, with its last supervised token outlined:")
            .arg(countText(summary.line), toQString(corpus.project().datasets[summary.dataset].name));
    return {std::move(check), caption,
            measureSample(sample, lossWeightsOf(sample.tokens, LossWeighting::Token), corpus.encoder().tokenizer(),
                          font, false)};
}

/// `then` is the run's, and `now` the same check of the open project.
ShownCheck compared(StopCheck then, StopCheck now, const Question& question) {
    if (now.verdict == Cause) return withMask(std::move(now), *question.open, question.font);
    if (then.verdict != Cause) return withMask(std::move(then), *question.trained, question.font);
    now.verdict = Mended;
    now.explanation.prepend(StoppingTab::tr("The run was trained before this was mended, so it takes a new one.") +
                            "\n\n");
    now.remedies = {StopRemedy::NewRun};
    return withMask(std::move(now), *question.open, question.font);
}

Report examine(Question question, const Job& job) {
    auto& [model, trained, open, limit, font] = question;
    if (model.isTrained() && !trained) trained = Corpus::open(openProject(model.run), MediaCheck::Cached, job);
    if (trained && open && !sharesData(trained->project(), open->project())) open = nullptr;
    const Corpus& judged = trained ? *trained : *open;
    const StopEvidence evidence = gatherStopEvidence(judged, limit, job);
    const ModelProfile profile =
        readModelProfile(locateModel(model.settings[setting::kModel], ModelFiles::ConfigAndTokenizer, job));
    Report report{.trained = trained,
                  .longestAnswer = evidence.longestAnswer,
                  .ownTemplate = profile.settings[setting::kTemplate]};

    std::vector<StopCheck> checks = checkTraining(judged, evidence);
    if (trained && open) {
        const std::vector<StopCheck> now = checkTraining(*open, gatherStopEvidence(*open, limit, job));
        for (std::size_t index = 0; index < checks.size(); ++index)
            report.checks.push_back(compared(checks[index], now[index], question));
    } else {
        for (StopCheck& check : checks) {
            if (!open) check.remedies.clear();
            report.checks.push_back(withMask(std::move(check), judged, font));
        }
    }
    report.checks.push_back(withMask(checkLimit(evidence, limit), judged, font));

    const std::string own = ownStopOf(profile);
    const bool isImposed = open && (own.empty() || open->project().settings.has(setting::kTemplate.key));
    const std::string awaited = isImposed ? open->encoder().chatTemplate().stop : own;
    const bool isUnlearned = evidence.isStopNew && profile.location.checkpoint.empty() &&
                             profile.location.folder == judged.model().location.folder;
    const std::string learned = own.empty() ? awaited : own;
    // For a model that was not trained here, this is the one check that is about the model itself.
    report.checks.insert(trained ? report.checks.end() : report.checks.begin(),
                         {checkTemplate(awaited, isUnlearned ? std::string() : learned)});
    return report;
}

} // namespace

StoppingTab::StoppingTab(const Document& document)
    : m_document(document), m_view(new StopView), m_body(new MessageStack(m_view)) {
    auto* progress = new JobProgress(m_job, tr("Reading the masks"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(m_body, 1);
    column->addWidget(progress);
    setFocusProxy(m_view);
    connect(&document, &Document::stateChanged, this, &StoppingTab::refresh);
    connect(m_view, &StopView::remedyChosen, this, &StoppingTab::apply);
    connect(m_body, &MessageStack::nextStepRequested, this, &StoppingTab::refresh);
    const auto showFailure = [this](const QString& why) { m_body->showMessage(why, tr("Try Again")); };
    connect(&m_job, &BackgroundJob::failed, this, showFailure);
    connect(progress, &JobProgress::stopRequested, this, [this, showFailure] {
        m_job.cancel();
        showFailure(tr("The checks were stopped."));
    });
}

void StoppingTab::setModel(const ModelChoice& model) {
    if (model.run != m_model.run || !model.isTrained()) m_trained = nullptr;
    if (std::exchange(m_model, model) != model) refresh();
}

void StoppingTab::setLimit(int mostNewTokens) {
    if (std::exchange(m_limit, mostNewTokens) != mostNewTokens) refresh();
}

void StoppingTab::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void StoppingTab::refresh() {
    m_job.cancel();
    m_body->showMessage(tr("Looking for the cause…")); // remedies must not outlive the project that they are for
    if (!isVisible() || m_document.state() == Document::State::Loading) return;
    const SharedCorpus open = m_document.state() == Document::State::Ready ? m_document.corpus() : nullptr;
    if (!m_model.isUsable() || (!open && !m_model.isTrained()))
        return m_body->showMessage(tr("Open a run, or the project that the model was trained on."));
    m_job.start(
        [question = Question{m_model, m_trained, open, m_limit, tokenFont(font())}](const Job& job) {
            return examine(question, job);
        },
        [this](Report report) {
            m_trained = report.trained;
            m_longestAnswer = report.longestAnswer;
            m_ownTemplate = report.ownTemplate;
            m_view->present(m_trained
                                ? tr("The checks are of what %1 was trained on.").arg(pathText(m_model.run.filename()))
                                : tr("This model was not trained here. The checks of rows and stages say "
                                     "what the project would teach it."),
                            std::move(report.checks));
            m_body->showContent();
        });
}

void StoppingTab::apply(StopRemedy remedy, std::optional<std::int64_t> row) try {
    const auto dataset = [&] { return m_document.corpus()->summary(row.value()).dataset; };
    Project project = m_document.project();
    switch (remedy) {
    case StopRemedy::MapFields: Q_EMIT mappingRequested(dataset()); break;
    case StopRemedy::ListLoops: Q_EMIT filterRequested(QStringLiteral("rule:repetition")); break;
    case StopRemedy::NewRun: Q_EMIT newRunRequested(); break;
    case StopRemedy::RaiseLimit:
        setLimit(2 * m_longestAnswer);
        Q_EMIT limitRaised(m_limit);
        break;
    case StopRemedy::LeaveOut:
        Q_EMIT edited(tr("leave a dataset out"),
                      withDatasetUse(project, static_cast<int>(project.stages.size()) - 1, dataset(), false));
        break;
    case StopRemedy::AddLora:
        project.stages.push_back({.name = "lora"});
        Q_EMIT edited(tr("add stage"), project);
        break;
    case StopRemedy::BaseTemplate:
    case StopRemedy::OwnTemplate:
        project.settings.unset(setting::kTemplate.key);
        if (remedy == StopRemedy::OwnTemplate && m_model.key != kKeyOfProjectModel)
            project.settings.set(setting::kTemplate.key, m_ownTemplate);
        Q_EMIT edited(tr("choose template"), project);
        break;
    }
} catch (const Error& error) {
    warn(this, buttonTextOf(remedy), toQString(error.what()));
}

} // namespace tilewright
