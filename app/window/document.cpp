#include "app/window/document.h"

#include "engine/base/error.h"
#include "engine/project/data_kind.h"
#include "engine/project/edit_journal.h"
#include "engine/project/journal_place.h"
#include "engine/project/run_folder.h"
#include "engine/project/setting_list.h"
#include "engine/project/text_stages.h"
#include "engine/project/unknown_template.h"
#include "widgets/background_priority.h"
#include "widgets/freed_in_background.h"
#include "widgets/plain_text.h"

#include <algorithm>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t kHeadRows = 2000; // shared among the datasets

bool isEditableProject(const fs::path& file) {
    if (fs::is_directory(file)) return false;
    const RunFolder run{file.parent_path()};
    if (file == run.projectFile() && run.exists()) return false;
    return recogniseData(file).kind == DataKind::ProjectFile;
}

/// Null if nothing says which template to use.
std::shared_ptr<const Corpus> corpusOf(const Project& project, const Corpus* base, std::optional<MediaCheck> check,
                                       const Job& job) {
    try {
        if (base != nullptr) return base->replanned(project, job);
        if (check) return Corpus::open(project, *check, job);
        return Corpus::openHead(project, std::max<std::int64_t>(kHeadRows / (std::ssize(project.datasets) + 1), 1),
                                job);
    } catch (const UnknownTemplate&) {
        return nullptr;
    }
}

/// Whether a replan needs no picture that has not been looked at.
bool hasSameSources(const Project& one, const Project& other) {
    const auto sourceOf = [](const DatasetSpec& dataset) {
        Settings settings = dataset.settings;
        for (const auto key : {setting::kRepeat.key, setting::kDatasetMaxTiles.key, setting::kAugment.key})
            settings.unset(key);
        return settings;
    };
    return std::ranges::equal(one.datasets, other.datasets, {}, sourceOf, sourceOf);
}

/// A dataset's keys are sorted on their first use, which would else be an edit on the UI thread.
void prepareRowKeys(const Corpus& corpus) {
    for (int dataset = 0; dataset < std::ssize(corpus.project().datasets); ++dataset)
        if (const RowRange rows = corpus.rowsOf(dataset); rows.begin < rows.end) std::ignore = corpus.keyOf(rows.begin);
}

/// What its file holds.
Project savedPartOf(Project project) {
    project.edits = nullptr;
    project.warnings.clear();
    return project;
}

/// The stages that `train` would run with the model of `loaded`, and the stored ones again once it has an encoder.
Project withFittingStages(Project project, const Project& stored, const Corpus& loaded, const Corpus* before) {
    if (loaded.model().tileSide == 0) return hasDefaultStages(project) ? withTextStage(std::move(project)) : project;
    if (before != nullptr && before->model().tileSide == 0 && hasDefaultStages(stored) &&
        project.stages == withTextStage(stored).stages)
        project.stages = stored.stages;
    return project;
}

} // namespace

class Document::Edit : public QUndoCommand {
public:
    Edit(const QString& description, Document& document, Project changed)
        : QUndoCommand(description), m_document(&document), m_other(std::move(changed)) {}

    void redo() override { m_document->setProject(std::exchange(m_other, m_document->project())); }
    void undo() override { redo(); }

private:
    Document* m_document;
    Project m_other;
};

Document::Document(QObject* parent) : QObject(parent) {
    for (const BackgroundJob* job : {&m_following, &m_loading, &m_verifying})
        connect(job, &BackgroundJob::failed, this, [this](const QString& why) { setState(State::Failed, why); });
    connect(&m_journalTimer, &QTimer::timeout, this, &Document::followJournal);
    m_journalTimer.start(std::chrono::seconds(1));
}

void Document::open(const fs::path& path) {
    m_following.cancel();
    m_verifying.cancel();
    m_opened = path;
    m_project = {};
    m_clean = {};
    m_projectFile.clear();
    m_undoStack.clear();
    m_loading.start(
        [path](const Job&) {
            Project project = openProject(path);
            return std::pair(isEditableProject(project.source), project);
        },
        [this](std::pair<bool, Project> opened) {
            if (opened.first) m_projectFile = opened.second.source;
            m_stored = m_clean = savedPartOf(opened.second);
            m_project.edits = opened.second.edits;
            if (m_project.edits)
                m_journal = m_project.edits->journal;
            else
                m_journal = (opened.first ? journalOfProject : journalOfSource)(opened.second.source);
            retraceEdits();
            setProject(std::move(opened.second));
            const std::string waiting = std::exchange(m_waitingModel, {});
            if (m_state == State::NeedsModel && !waiting.empty()) setModel(waiting);
            if (RunFolder{m_opened}.exists()) Q_EMIT runOpened(m_opened);
        });
    setCorpus(nullptr);
    setState(State::Loading);
    Q_EMIT projectChanged();
}

void Document::edit(const QString& description, Project changed) {
    changed.edits = m_project.edits;
    if (changed != m_project) m_undoStack.push(new Edit(description, *this, std::move(changed)));
}

void Document::setModel(const std::string& model) {
    m_agreedModels.insert(model);
    if (isOpen()) {
        choose(tr("choose model"), setting::kModel.key, model);
    } else {
        m_waitingModel = model;
    }
}

void Document::setTemplate(const std::string& chatTemplate) {
    choose(tr("choose template"), setting::kTemplate.key, chatTemplate);
}

void Document::choose(const QString& description, std::string_view key, const std::string& value) {
    Project changed = m_project;
    changed.settings.set(key, value);
    if (changed == m_project) {
        load(nullptr);
    } else {
        edit(description, std::move(changed));
    }
}

void Document::reload() {
    if (!isOpen()) {
        if (!m_opened.empty()) open(m_opened);
        return;
    }
    m_loading.start(
        [file = file(), known = m_stored](const Job&) { return fs::exists(file) ? openProject(file) : known; },
        [this](Project stored) {
            adopt(std::move(stored));
            load(nullptr, MediaCheck::Headers);
        });
    setState(State::Loading);
}

void Document::adopt(Project stored) {
    stored.source = m_project.source;
    const Project before = std::exchange(m_stored, savedPartOf(std::move(stored)));
    Project changed = m_project;
    if (m_stored.settings != before.settings) changed.settings = m_stored.settings;
    if (m_stored.datasets != before.datasets || m_stored.stages != before.stages) {
        changed.datasets = m_stored.datasets;
        changed.stages = m_stored.stages; // they name the datasets
    }
    edit(tr("reload"), std::move(changed));
    if (savedPartOf(m_project) != m_stored) return;
    m_clean = m_stored;
    Q_EMIT projectChanged();
}

bool Document::isModified() const {
    return savedPartOf(m_project) != m_clean;
}

void Document::cancel() {
    m_verifying.cancel();
    if (!m_loading.isRunning()) return;
    m_loading.cancel();
    setState(State::Failed, tr("Loading was stopped."));
}

void Document::save(const fs::path& file) {
    if (fs::exists(file) && !isEditableProject(file))
        throw Error(tr("%1 is no project file of yours to replace: datasets, meta files and runs are never changed. "
                       "Choose another name.")
                        .arg(pathText(file))
                        .toStdString());
    const auto stored = [&] {
        Project project = openProject(file);
        project.source = m_project.source;
        return savedPartOf(project);
    };
    if (file == m_projectFile && fs::exists(file) && stored() != m_stored)
        throw Error(tr("%1 has changed since it was read. Take the changes with File > Reload the Data, or save under "
                       "another name.")
                        .arg(pathText(file))
                        .toStdString());
    Project current = m_project;
    current.edits = readJournal(m_journal, m_project.edits);
    // A project that is replaced must not hand its own edits down.
    if (!current.edits) current.edits = std::make_shared<const Edits>(Edits{.journal = m_journal});
    saveProject(current, file);
    m_stored = stored();
    m_projectFile = file;
    m_clean = savedPartOf(m_project);
    m_following.cancel();
    m_journal = journalOfProject(file);
    setEdits(readJournal(m_journal, m_project.edits));
    Q_EMIT saved();
}

void Document::setProject(Project project) {
    project.edits = m_project.edits;
    m_project = std::move(project);
    followProject();
    Q_EMIT projectChanged();
}

void Document::followProject() {
    load(m_corpus && hasSameSources(m_corpus->project(), m_project) ? m_corpus : nullptr);
}

void Document::setState(State state, const QString& error) {
    m_state = state;
    m_error = error;
    if (state != State::Loading && m_head) setHead(nullptr);
    Q_EMIT stateChanged();
}

void Document::setCorpus(std::shared_ptr<const Corpus> corpus) {
    m_corpus = freedInBackground(std::move(corpus));
    setHead(nullptr);
    Q_EMIT corpusChanged();
}

void Document::setHead(std::shared_ptr<const Corpus> head) {
    m_head = std::move(head);
    Q_EMIT shownCorpusChanged();
}

void Document::load(std::shared_ptr<const Corpus> base, MediaCheck check) {
    if (!base) {
        m_verifying.cancel();
        m_awaitsVerifying = true;
    }
    const std::string model = m_project.settings[setting::kModel];
    const bool mayLoad =
        !model.empty() && (m_agreedModels.contains(model) || !needsDownload(model, ModelFiles::ConfigAndTokenizer));
    if (!mayLoad) {
        m_loading.cancel();
        setState(model.empty() ? State::NeedsModel : State::NeedsDownload);
        return;
    }
    m_loading.start(
        [base = std::move(base), project = m_project, whole = m_corpus ? std::optional(check) : std::nullopt](
            const Job& job) { return corpusOf(project, base.get(), whole, job); },
        [this](std::shared_ptr<const Corpus> corpus) { receive(std::move(corpus)); });
    setState(State::Loading);
}

void Document::receive(std::shared_ptr<const Corpus> corpus) {
    if (!corpus) {
        setState(State::NeedsTemplate);
    } else if (Project fitted = withFittingStages(m_project, m_stored, *corpus, m_corpus.get());
               fitted != m_project && !RunFolder{m_opened}.exists()) {
        m_project = std::move(fitted);
        load(nullptr);
        Q_EMIT projectChanged();
    } else if (corpus->isHead()) {
        m_loading.start([corpus](const Job& job) { return corpus->completed(MediaCheck::Cached, job); },
                        [this](std::shared_ptr<const Corpus> whole) { receive(std::move(whole)); });
        setHead(std::move(corpus));
    } else {
        setCorpus(std::move(corpus));
        if (std::exchange(m_awaitsVerifying, false)) verify();
        setState(State::Ready);
    }
}

void Document::verify() {
    m_verifying.start(
        [corpus = m_corpus](const Job& job) {
            yieldToOtherWork();
            prepareRowKeys(*corpus);
            std::shared_ptr<const Corpus> verified = corpus->completed(MediaCheck::Pixels, job);
            prepareRowKeys(*verified);
            return verified;
        },
        [this](std::shared_ptr<const Corpus> verified) {
            if (m_state == State::Ready && verified->project() == m_project) {
                setCorpus(std::move(verified));
            } else if (m_state == State::Ready || m_state == State::Loading) {
                load(std::move(verified));
            } else {
                m_awaitsVerifying = true;
            }
        });
}

} // namespace tilewright
