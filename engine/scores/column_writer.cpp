#include "engine/scores/column_writer.h"

#include "engine/base/json.h"
#include "engine/data/hash.h"
#include "engine/data/problem.h"
#include "engine/project/setting_list.h"
#include "engine/scores/score_column.h"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cmath>
#include <random>
#include <unordered_set>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kLongestReply = 1 << 14;

File openLocked(const fs::path& scoreFolder, const std::string& name) {
    requirePlainName(name, "column");
    const fs::path folder = scoreFolder / name;
    for (const fs::path& path : {folder, folder / kColumnFile, folder / kScoresFile, folder / kRepliesFile})
        if (fs::is_symlink(path)) fail("{}: scores are not written through a link", path.string());
    fs::create_directories(folder);
    File scores = File::openToAppend(folder / kScoresFile);
    if (flock(scores.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail("the column {} is being written by another program", name);
    return scores;
}

void cutTornRecord(const File& scores, const fs::path& column) {
    if (const std::size_t torn = scores.size() % sizeof(ScoreRecord); torn > 0)
        fs::resize_file(column / kScoresFile, scores.size() - torn);
}

/// Those that are among the source's, with the marks that they have once joined.
std::vector<ScoredDataset> asJoined(const std::vector<ScoredDataset>& stored, const Project& source,
                                    std::span<const DatasetSpec> joined) {
    std::vector<ScoredDataset> taken;
    for (std::size_t index = 0; index < joined.size(); ++index) {
        const std::uint64_t file = hashOf(joined[index].settings[setting::kAnnotation]);
        auto found = std::ranges::find(stored, source.datasets[index].name,
                                       [](const ScoredDataset& each) { return each.mark.name; });
        if (found == stored.end())
            found = std::ranges::find(stored, file, [](const ScoredDataset& each) { return each.mark.file; });
        if (found == stored.end()) continue;
        taken.push_back(*found);
        taken.back().mark = {joined[index].name, file, found->mark.rows};
    }
    return taken;
}

std::vector<std::string> differences(const Maker& stored, const Maker& given) {
    constexpr std::size_t kShown = 200;
    std::vector<std::string> found;
    for (const auto& [fact, was] : stored) {
        const auto now = given.find(fact);
        if (now == given.end() || now->second == was) continue;
        found.push_back(std::max(was.size(), now->second.size()) > kShown
                            ? fmt::format("another {}", fact)
                            : fmt::format("{} '{}', not '{}'", fact, was, now->second));
    }
    return found;
}

std::uint64_t freshSalt() {
    std::random_device entropy;
    return std::uniform_int_distribution<std::uint64_t>()(entropy);
}

} // namespace

ColumnWriter::ColumnWriter(const Corpus& corpus, const ScoreOrder& order, const std::function<Maker(int)>& makerOf)
    : m_scores(openLocked(order.folder, order.column)), m_column(corpus, order.folder / order.column) {
    for (int dataset = 0; const DatasetMark& mark : corpus.datasetMarks()) {
        const RowRange range = corpus.rowsOf(dataset);
        if (std::ranges::lower_bound(order.rows, range.begin) != std::ranges::lower_bound(order.rows, range.end))
            adopt(dataset, mark, makerOf(dataset), order.others);
        ++dataset;
    }
    cutTornRecord(m_scores, m_column.folder());

    const std::vector<std::optional<float>> answers = m_column.answers();
    std::unordered_set<std::uint64_t> taken;
    for (const std::int64_t row : order.rows) {
        if (answers[row] && !(order.retries && std::isnan(*answers[row])))
            ++m_tally.earlier;
        else if ((order.limit == 0 || std::ssize(m_pending) < order.limit) && taken.insert(m_column.keyOf(row)).second)
            m_pending.push_back(row);
    }
}

ColumnWriter::~ColumnWriter() {
    fsync(m_scores.descriptor());
}

void ColumnWriter::adopt(int dataset, const DatasetMark& mark, Maker maker, OtherScores others) {
    const ScoredDataset* stored = m_column.find(dataset);
    const std::vector<std::string> changes = differences(stored != nullptr ? stored->maker : Maker(), maker);
    if (!changes.empty() && others == OtherScores::Refuse)
        fail("the scores of {} in the column {} were made with {}; choose another column, or replace or keep them "
             "(--others replace|keep)",
             mark.name, m_column.folder().filename().string(), fmt::join(changes, ", and "));
    if (stored == nullptr || (!changes.empty() && others == OtherScores::Replace))
        return m_column.set(dataset, {mark, freshSalt(), std::move(maker)});
    ScoredDataset continued = *stored;
    if (changes.empty())
        maker.merge(continued.maker);
    else
        continued.earlier.push_back(continued.maker);
    continued.maker = std::move(maker);
    m_column.set(dataset, std::move(continued));
}

void ColumnWriter::add(std::span<const std::pair<std::int64_t, float>> scores) {
    std::vector<ScoreRecord> records;
    records.reserve(scores.size());
    for (const auto& [row, score] : scores) {
        ScoreRecord& record = records.emplace_back(ScoreRecord{m_column.keyOf(row), score});
        record.check = record.expectedCheck();
    }
    const std::scoped_lock lock(m_mutex);
    if (m_tally.scored + m_tally.unreadable == 0) m_column.saveDatasets();
    m_scores.write({reinterpret_cast<const char*>(records.data()), std::span(records).size_bytes()});
    for (const ScoreRecord& record : records) ++(std::isnan(record.value) ? m_tally.unreadable : m_tally.scored);
    if (const auto now = std::chrono::steady_clock::now(); now >= m_nextSync) {
        m_scores.sync();
        m_nextSync = now + std::chrono::seconds(2);
    }
}

void ColumnWriter::addUnreadable(std::int64_t row, std::string_view cause, std::string_view reply) {
    const Json entry{{"key", m_column.keyOf(row)}, {"cause", cause}, {"reply", excerpt(reply, kLongestReply)}};
    // The leading newline ends a line that a crash tore.
    File::openToAppend(m_column.folder() / kRepliesFile).write('\n' + jsonLine(entry));
    add(row, std::numeric_limits<float>::quiet_NaN());
}

ScoreTally ColumnWriter::tally() const {
    const std::scoped_lock lock(m_mutex);
    return m_tally;
}

void takeOverScores(const Project& source, std::span<const DatasetSpec> joined, const fs::path& toFolder) {
    const fs::path fromFolder = scoreFolderOf(source.source);
    for (const std::string& name : columnsIn(fromFolder)) {
        const fs::path from = fromFolder / name;
        const fs::path to = toFolder / name;
        File scores = openLocked(toFolder, name);
        std::vector<ScoredDataset> datasets = readScoredDatasets(to);
        const std::size_t before = datasets.size();
        for (const ScoredDataset& taken : asJoined(readScoredDatasets(from), source, joined))
            if (std::ranges::none_of(datasets, [&taken](const ScoredDataset& each) {
                    return each.mark.name == taken.mark.name && each.mark.file == taken.mark.file;
                }))
                datasets.push_back(taken);
        if (datasets.size() == before) continue;
        // Keys hold their dataset's salt, so the records of two columns can share a file.
        cutTornRecord(scores, to);
        if (fs::exists(from / kScoresFile)) scores.write(readFile(from / kScoresFile));
        scores.sync();
        if (fs::exists(from / kRepliesFile) && !fs::is_symlink(from / kRepliesFile))
            File::openToAppend(to / kRepliesFile).write('\n' + readFile(from / kRepliesFile));
        writeScoredDatasets(to, datasets);
    }
}

void removeColumn(const fs::path& scoreFolder, const std::string& name) {
    requireColumn(scoreFolder, name);
    const File lock = openLocked(scoreFolder, name);
    fs::remove(scoreFolder / name / kColumnFile);
    fs::remove_all(scoreFolder / name);
}

} // namespace tilewright
