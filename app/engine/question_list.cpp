#include "app/engine/question_list.h"

#include "app/cli/terminal.h"
#include "app/engine/common.h"
#include "engine/base/json.h"
#include "engine/curate/split.h"
#include "engine/data/problem.h"
#include "engine/data/prompt.h"
#include "engine/project/adapter_folder.h"
#include "engine/project/run_folder.h"
#include "engine/project/setting_list.h"
#include "engine/train/training_data.h"
#include "engine/vision/image_file.h"

#include <numeric>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// A row that cannot train only because its question has no answer.
bool isUnanswered(const Corpus& corpus, const Finding& finding) {
    if (finding.code != nameOf(ProblemCode::NothingSupervised)) return false;
    const std::vector<Turn> turns = corpus.preview(finding.row).conversation.turns;
    return !turns.empty() && turns.back().role == Role::User;
}

bool isPlainText(const Corpus& corpus, std::int64_t row) {
    return corpus.summary(row).turns == 1 && corpus.sample(row).isPlainText();
}

Sample promptOfUnanswered(const Corpus& corpus, std::int64_t row) {
    const int dataset = corpus.summary(row).dataset;
    const Settings& own = corpus.project().datasets[dataset].settings;
    Settings settings = corpus.settings();
    if (own[setting::kDatasetMaxTiles] > 0) settings.set(setting::kMaxTiles.key, own[setting::kDatasetMaxTiles]);
    return promptSample(corpus.preview(row).conversation, corpus.model(), corpus.encoder(), settings,
                        corpus.mediaSources(row));
}

QuestionList questionsOf(const std::shared_ptr<const Corpus>& corpus, std::span<const std::int64_t> rows) {
    const auto hasAnswer = [corpus](std::int64_t row) { return corpus->summary(row).fate != RowFate::Excluded; };
    QuestionList questions{
        .project = corpus->project(),
        .model = corpus->model(),
        .settings = corpus->settings(),
        .stop = corpus->encoder().stopToken(),
        .promptOf =
            [=](std::int64_t row) {
                return hasAnswer(row) ? promptOf(corpus->sample(row), corpus->model(), corpus->encoder())
                                      : promptOfUnanswered(*corpus, row);
            },
        .answerOf =
            [=](std::int64_t row) {
                return hasAnswer(row) ? std::optional(answerOf(corpus->sample(row), corpus->encoder())) : std::nullopt;
            }};
    for (const std::int64_t row : rows) {
        const std::vector<Finding> findings = corpus->findings({row, row + 1});
        const bool isOpen = findings.size() == 1 && isUnanswered(*corpus, findings.front());
        if (!isOpen) std::ranges::for_each(findings, noteFate);
        if (!isOpen && !hasAnswer(row))
            ++questions.excluded;
        else if (!isOpen && isPlainText(*corpus, row))
            ++questions.plainText;
        else
            questions.rows.push_back(row);
    }
    return questions;
}

std::vector<std::int64_t> rowsUpTo(std::int64_t count) {
    std::vector<std::int64_t> rows(count);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

/// The run that DATA is, or else that the model belongs to.
std::optional<RunFolder> runBehind(const Arguments& arguments, const Project& project, const Job& job) {
    if (RunFolder run{project.source.parent_path()}; run.exists()) return run;
    const ModelLocation model = locateChosenModel(project.settings, ModelFiles::WithWeights, job);
    RunFolder run{fs::canonical(model.folder).parent_path()};
    if (!run.exists()) return std::nullopt;
    const auto fileOf = [](const DatasetSpec& dataset) {
        return fs::weakly_canonical(dataset.settings[setting::kAnnotation]);
    };
    if (!std::ranges::equal(openProject(run.projectFile()).datasets, project.datasets, {}, fileOf, fileOf))
        fail("{}: the run {} trained on other datasets; to grade what it held out, give the run itself as DATA",
             arguments.text("DATA"), run.path.string());
    return run;
}

/// Which rows a share holds out depends on the seed, the limits and the model, so a run's own record decides.
std::vector<std::int64_t> unchangedRowsHeldOutBy(const RunFolder& run, const Job& job) {
    const Json record = readJsonObject(run.dataFile());
    const auto corpus = Corpus::open(openProject(run.projectFile()), MediaCheck::Pixels, job);
    if (record.value("fingerprint", "") != fmt::format("{:016x}", corpus->fingerprint()))
        fail("{}: the data has changed since this run began, so the rows that it held out cannot be told",
             run.path.string());
    return rowsHeldOutBy(run);
}

QuestionList heldOutQuestions(const Arguments& arguments, const Job& job) {
    Project project = projectToRun(arguments);
    const std::optional<RunFolder> run = runBehind(arguments, project, job);
    if (run) {
        const std::string model = project.settings[setting::kModel];
        project = arguments.overridden(openProject(run->projectFile()));
        project.settings.set(setting::kModel.key, model);
    }
    if (project.settings[setting::kValidation].empty())
        fail("{}: nothing is held out, since `val` is not set", project.source.string());
    project.settings.set(setting::kAcceptExcluded.key, true);
    const std::shared_ptr<const Corpus> corpus = openCorpusToRun(project, job);
    if (validationShare(project.settings))
        return questionsOf(corpus, run ? unchangedRowsHeldOutBy(*run, job) : splitRows(*corpus, job).heldOut);
    const auto validation = openValidation(corpus, {.job = job, .onNote = [](std::string_view) {}}).corpus;
    return questionsOf(validation, rowsUpTo(validation->rowCount()));
}

/// In the order of their paths. Hidden files and folders are passed over.
std::vector<fs::path> picturesIn(const fs::path& folder, const Job& job) {
    std::vector<fs::path> pictures;
    std::vector<std::string> others;
    for (fs::recursive_directory_iterator entry(folder); entry != fs::recursive_directory_iterator(); ++entry) {
        job.report("Looking for pictures", std::ssize(pictures), 0);
        if (entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (!entry->is_directory()) {
            try {
                std::ignore = readImageSize(entry->path());
            } catch (const ImageError& error) {
                if (error.kind() == ImageError::Kind::Unsupported) {
                    others.emplace_back(error.what());
                    continue;
                }
            }
            pictures.push_back(entry->path()); // a damaged one is refused in its turn
        }
    }
    if (!others.empty())
        printNote(fmt::format("Files that are no pictures: {}, such as {}", others.size(), std::ranges::min(others)));
    std::ranges::sort(pictures);
    return pictures;
}

QuestionList pictureQuestions(const Arguments& arguments, const Job& job) {
    const fs::path folder = fs::absolute(arguments.text("DATA"));
    if (!fs::is_directory(folder)) fail<UsageError>("{}: with --prompt, DATA is a folder of pictures", folder.string());
    const ModelProfile model = readModelProfile(locateChosenModel(arguments.overrides(), ModelFiles::WithWeights, job));
    if (model.tileSide == 0)
        fail("{}: the model is a decoder alone and takes no images", model.location.folder.string());
    const Settings settings = model.settingsWith(arguments.overrides());
    const ChatEncoder encoder = makeChatEncoder(model.tokenizer, settings);
    const std::vector<fs::path> pictures = picturesIn(folder, job);
    return {.project = {.source = folder},
            .model = model,
            .settings = settings,
            .stop = encoder.stopToken(),
            .rows = rowsUpTo(std::ssize(pictures)),
            .promptOf =
                [=, prompt = arguments.text("--prompt")](std::int64_t row) {
                    return promptSample({.turns = {{Role::User, prompt}}, .media = {{pictures[row]}}}, model, encoder,
                                        settings);
                },
            .answerOf = [](std::int64_t) { return std::optional<std::string>(); }};
}

} // namespace

QuestionList openQuestions(const Arguments& arguments, const Job& job) {
    if (arguments.has("--prompt") && arguments.has("--held-out"))
        fail<UsageError>("--prompt is for a folder of pictures, of which none are held out");
    if (arguments.has("--prompt")) return pictureQuestions(arguments, job);
    if (arguments.has("--held-out")) return heldOutQuestions(arguments, job);
    const std::shared_ptr<const Corpus> corpus = openCorpusToRun(projectToRun(arguments), job);
    if (validationShare(corpus->settings()) > 0)
        printNote("These are all rows, also those that train; --held-out takes only the others");
    return questionsOf(corpus, rowsUpTo(corpus->rowCount()));
}

} // namespace tilewright
