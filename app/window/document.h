#pragma once

#include "engine/data/corpus.h"
#include "widgets/background_job.h"

#include <QUndoStack>

#include <set>

namespace tilewright {

struct Operation;

/// The open project and the corpus that follows it in the background.
class Document : public QObject {
    Q_OBJECT
public:
    enum class State : std::uint8_t {
        Empty,
        Loading,
        NeedsModel,    ///< the project names no model
        NeedsDownload, ///< its model is a hub name that the user has not agreed to fetch
        NeedsTemplate, ///< its model's chat template is unknown, and it names none
        Failed,        ///< error() says why
        Ready,         ///< corpus() is that of project()
    };

    explicit Document(QObject* parent = nullptr);

    /// A project, meta file, dataset or run folder. Drops unsaved changes.
    void open(const std::filesystem::path& path);
    /// One undoable step; `description` completes "Undo ...".
    void edit(const QString& description, Project changed);
    /// One undoable step, which is in the journal when this returns and needs no saving. Throws Error.
    void record(Operation operation);
    /// Takes a later reading of the journal, unless the edits are no longer those that were `known` to it.
    void takeEdits(const std::shared_ptr<const Edits>& known, std::shared_ptr<const Edits> edits);
    /// The user's own choice of a folder or hub name, which may be downloaded. With no project open, it serves the
    /// next one that names no model.
    void setModel(const std::string& model);
    /// A name or a file. The one in use is read again.
    void setTemplate(const std::string& chatTemplate);
    /// Reads the sources again. What has changed in the project or meta file itself is one undoable step.
    void reload();
    void cancel();
    /// Throws Error, also rather than replace a run's frozen project or any file that is no project.
    void save(const std::filesystem::path& file);

    [[nodiscard]] State state() const { return m_state; }
    [[nodiscard]] const QString& error() const { return m_error; }
    [[nodiscard]] bool isOpen() const { return !m_project.source.empty(); }
    /// Whether anything would be lost without saving.
    [[nodiscard]] bool isModified() const;
    [[nodiscard]] const Project& project() const { return m_project; }
    /// The last one that loaded, or null. It lags behind project() unless the state is Ready.
    [[nodiscard]] const std::shared_ptr<const Corpus>& corpus() const { return m_corpus; }
    /// corpus(), or while the first is being indexed a corpus of the first rows, or null.
    [[nodiscard]] const std::shared_ptr<const Corpus>& shownCorpus() const { return m_corpus ? m_corpus : m_head; }
    /// Where Save writes; empty for a meta file, dataset or run that has not been saved as a project.
    [[nodiscard]] const std::filesystem::path& projectFile() const { return m_projectFile; }
    /// What opens this project again: projectFile(), or else its source.
    [[nodiscard]] const std::filesystem::path& file() const {
        return m_projectFile.empty() ? m_project.source : m_projectFile;
    }
    /// Throws Error for a run.
    [[nodiscard]] std::filesystem::path journalToWrite() const;
    [[nodiscard]] QUndoStack& undoStack() { return m_undoStack; }
    [[nodiscard]] BackgroundJob& loading() { return m_loading; }
    /// Looks at every image anew, and decodes those that the cache does not vouch for, once the rows are on show.
    [[nodiscard]] BackgroundJob& verifying() { return m_verifying; }

Q_SIGNALS:
    void stateChanged();
    void projectChanged();
    void corpusChanged();
    void shownCorpusChanged();
    void saved();
    /// An edit could not be undone or redone.
    void editFailed(const QString& why);
    void runOpened(const std::filesystem::path& run);

private:
    class Edit;
    class Journalled;

    void choose(const QString& description, std::string_view key, const std::string& value);
    /// Keeps the edits.
    void setProject(Project project);
    void followProject();
    void setEdits(std::shared_ptr<const Edits> edits);
    /// Pushes the operations that the undo stack lacks.
    void retraceEdits();
    /// Takes in what other windows and commands have added.
    void followJournal();
    void adopt(Project stored);
    void setState(State state, const QString& error = {});
    void setCorpus(std::shared_ptr<const Corpus> corpus);
    void setHead(std::shared_ptr<const Corpus> head);
    /// Replans `base`, or without one opens the sources with `check`.
    void load(std::shared_ptr<const Corpus> base, MediaCheck check = MediaCheck::Cached);
    void receive(std::shared_ptr<const Corpus> corpus);
    void verify();

    State m_state = State::Empty;
    QString m_error;
    std::filesystem::path m_opened;
    Project m_project;
    Project m_stored; ///< as its file was last read or written
    Project m_clean;  ///< m_project at that time
    std::filesystem::path m_journal;
    std::filesystem::path m_projectFile;
    std::shared_ptr<const Corpus> m_corpus;
    std::shared_ptr<const Corpus> m_head;
    std::set<std::string> m_agreedModels;
    std::string m_waitingModel;
    bool m_awaitsVerifying = false;
    bool m_isRetracing = false;
    std::set<std::uint64_t> m_stacked; ///< the operations on the undo stack
    QUndoStack m_undoStack;
    QTimer m_journalTimer;
    BackgroundJob m_following;
    BackgroundJob m_loading;
    BackgroundJob m_verifying;
};

} // namespace tilewright
