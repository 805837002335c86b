#include "engine/project/steering.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/project/edit_journal.h"
#include "engine/project/journal_line.h"
#include "engine/project/replay.h"
#include "engine/project/setting_list.h"

#include <fmt/format.h>

#include <fcntl.h>

#include <algorithm>
#include <ctime>
#include <numeric>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

using Intervals = std::vector<RowInterval>;

Intervals united(Intervals rows, const Intervals& more) {
    rows.insert(rows.end(), more.begin(), more.end());
    std::ranges::sort(rows);
    Intervals apart;
    for (const RowInterval& each : rows) {
        if (apart.empty() || each.first - 1 > apart.back().last) apart.push_back(each);
        apart.back().last = std::max(apart.back().last, each.last);
    }
    return apart;
}

/// Both as united() gives them.
Intervals without(const Intervals& rows, const Intervals& taken) {
    Intervals left;
    for (RowInterval rest : rows) {
        for (auto gap = std::ranges::lower_bound(taken, rest.first, {}, &RowInterval::last);
             gap != taken.end() && gap->first <= rest.last; ++gap) {
            if (gap->first > rest.first) left.push_back({rest.first, gap->first - 1});
            rest.first = gap->last + 1;
        }
        if (rest.first <= rest.last) left.push_back(rest);
    }
    return left;
}

void apply(const RunEvent& change, Steering& steering) {
    const auto isNamed = [&](const std::string& name) { return std::ranges::count(change.datasets, name) > 0; };
    if (change.kind == EventKind::Rate) steering.learningRate = change.learningRate;
    if (change.kind == EventKind::Edits) steering.journal = change.journal;
    std::erase_if(steering.droppedDatasets, isNamed);
    if (change.kind == EventKind::Restore)
        steering.droppedRows = without(steering.droppedRows, united({}, change.rows));
    if (change.kind != EventKind::Drop) return;
    steering.droppedRows = united(steering.droppedRows, change.rows);
    std::ranges::copy(change.datasets, std::back_inserter(steering.droppedDatasets));
}

void requireKnownData(const RunEvent& change, const Project& project, std::span<const std::int64_t> rowCounts) {
    std::vector<std::string> names;
    names.reserve(project.datasets.size());
    for (const DatasetSpec& dataset : project.datasets) names.push_back(dataset.name);
    for (const std::string& name : change.datasets)
        if (std::ranges::count(names, name) == 0)
            fail("the run has no dataset '{}'; it has: {}", name, fmt::join(names, ", "));
    const std::int64_t rows = std::reduce(rowCounts.begin(), rowCounts.end());
    for (const auto& [first, last] : change.rows) {
        if (first < 0 || last < first) fail("{}-{} is no range of rows", first, last);
        if (!rowCounts.empty() && last >= rows) fail("there is no row {}; the run has {}, counted from 0", last, rows);
    }
}

void requireDropped(const RunEvent& restore, const Steering& steering) {
    for (const std::string& name : restore.datasets)
        if (std::ranges::count(steering.droppedDatasets, name) == 0) fail("dataset '{}' is not dropped", name);
    if (!restore.rows.empty() && without(restore.rows, steering.droppedRows) == restore.rows)
        fail("none of these rows was dropped by its number in this run");
}

/// A stage without rows would count as done, which nothing could take back.
void requireRowsLeft(const Project& project, std::span<const std::int64_t> rowCounts, int stage,
                     const Steering& steering) {
    const std::vector<double> shares = datasetSharesOf(project, stage);
    std::int64_t first = 0;
    for (std::size_t dataset = 0; dataset < shares.size(); ++dataset) {
        bool hasRows = true;
        if (dataset < rowCounts.size()) {
            hasRows = !without({{first, first + rowCounts[dataset] - 1}}, steering.droppedRows).empty();
            first += rowCounts[dataset];
        }
        const DatasetSpec& spec = project.datasets[dataset];
        if (hasRows && shares[dataset] * spec.settings[setting::kRepeat] > 0 &&
            std::ranges::count(steering.droppedDatasets, spec.name) == 0)
            return;
    }
    fail("that would leave stage {} without rows; to end the run, stop it", project.stages[stage].name);
}

/// Returns the name of the copy.
std::string keepJournal(const RunFolder& run, const RunEvent& change) {
    const SharedEdits edits = readJournal(change.journal);
    fs::create_directory(run.laterEdits());
    std::string name;
    for (int number = 1; name.empty() || fs::exists(run.laterEdits() / name); ++number)
        name = fmt::format("{:03}.edits", number);
    if (edits && !edits->entries.empty())
        copyJournal(*edits, run.laterEdits() / name);
    else
        writeFile(run.laterEdits() / name, journalHeader());
    return name;
}

} // namespace

Steering steeringAt(std::span<const RunEvent> events, RunPoint point) {
    Steering steering;
    for (const RunEvent& event : events)
        if (event.point <= point && (event.kind != EventKind::Rate || event.point.stage == point.stage))
            apply(event, steering);
    return steering;
}

RunPoint normalised(RunPoint point, std::span<const PlannedStage> stages) {
    const bool endsStage = point.stage < std::ssize(stages) && point.step >= stages[point.stage].steps;
    return endsStage ? RunPoint{.stage = point.stage + 1} : point;
}

RunPoint resumePoint(const RunFolder& run, std::span<const PlannedStage> stages) {
    const std::vector<fs::path> saved = run.savedCheckpoints();
    return saved.empty() ? RunPoint() : normalised(RunFolder::pointOf(saved.back()), stages);
}

RunEvent happeningAt(RunPoint point, std::span<const PlannedStage> stages, RunEvent event) {
    event.point = point;
    if (point.stage < std::ssize(stages)) event.stage = stages[point.stage].name;
    event.unixSeconds = std::time(nullptr);
    return event;
}

std::optional<File> tryToLock(const RunFolder& run) {
    File file = File::openToAppend(run.lockFile());
    flock lock{.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(file.descriptor(), F_SETLK, &lock) == 0) return file;
    if (errno != EACCES && errno != EAGAIN) failWithErrno(run.lockFile());
    return std::nullopt;
}

std::vector<std::int64_t> rowCountsOf(const RunFolder& run) {
    std::vector<std::int64_t> counts;
    for (const Json& dataset : readJsonObject(run.dataFile()).value("datasets", Json::array()))
        counts.push_back(dataset.at("rows"));
    return counts;
}

fs::path originOf(const RunFolder& run) {
    return readJsonObject(run.dataFile()).value("origin", "");
}

std::vector<RunEvent> recordChanges(const RunFolder& run, std::span<const PlannedStage> stages, RunPoint point,
                                    std::vector<RunEvent> changes) {
    if (point.stage >= std::ssize(stages))
        fail("{}: no step is left that a change could affect; `tilewright branch` goes back to an earlier one",
             run.path.string());
    const Project project = openProject(run.projectFile());
    const std::vector<std::int64_t> rowCounts = rowCountsOf(run);
    Steering inTheEnd = steeringAt(readEvents(run), {.stage = static_cast<int>(stages.size())});
    for (RunEvent& change : changes) {
        if (!change.isChange()) fail("'{}' is no change", nameOf(change.kind));
        requireKnownData(change, project, rowCounts);
        change.rows = united({}, change.rows);
        if (change.kind == EventKind::Rate) Settings().set(setting::kLearningRate.key, change.learningRate);
        if (change.kind == EventKind::Restore) requireDropped(change, inTheEnd);
        change = happeningAt(point, stages, change);
        apply(change, inTheEnd);
    }
    if (std::ranges::count(changes, EventKind::Drop, &RunEvent::kind) > 0)
        for (int stage = point.stage; stage < std::ssize(project.stages); ++stage)
            requireRowsLeft(project, rowCounts, stage, inTheEnd);
    for (RunEvent& change : changes)
        if (change.kind == EventKind::Edits) change.journal = keepJournal(run, change);
    appendEvents(run, changes);
    return changes;
}

} // namespace tilewright
