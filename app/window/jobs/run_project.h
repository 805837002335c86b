#pragma once

#include "engine/project/edits.h"
#include "widgets/background_job.h"
#include "widgets/explain/step_rows.h"

#include <set>

namespace tilewright {

class Document;
class Selection;

/// The project in which a run's rows are dropped and fixed: the open one, or where that is a run's frozen copy, the
/// one that the run was started from. Rows are found by their keys, since their numbers may have moved.
class RunProject : public QObject {
    Q_OBJECT
public:
    RunProject(Document& document, Selection& selection);

    /// Empty if there is none.
    [[nodiscard]] std::filesystem::path file() const { return m_file; }
    /// Whether it has a journal with anything in it.
    [[nodiscard]] bool hasEdits() const;

    /// Journals a verdict on those of the rows whose dataset it has. Returns how many they are. Throws Error.
    std::size_t review(std::span<const StepRow> rows, std::span<const DatasetMark> datasets, change::Review review);
    /// Tells, in the background, which of the rows it has dropped.
    void findDropped(std::vector<StepRow> rows, std::function<void(std::set<std::int64_t>)> present);
    /// Selects the row in the project, which it opens first if need be.
    void select(const StepRow& row, std::vector<DatasetMark> datasets);

Q_SIGNALS:
    void openRequested(const std::filesystem::path& project);
    void selected();
    void failed(const QString& why);

private:
    void noticeProject();
    void selectWanted();

    Document& m_document;
    Selection& m_selection;
    std::filesystem::path m_file;
    bool m_isFrozen = false; ///< the document is a run's copy
    std::optional<std::pair<RowLabel, std::vector<DatasetMark>>> m_wanted;
    BackgroundJob m_scanning;
    BackgroundJob m_finding;
};

} // namespace tilewright
