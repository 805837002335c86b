#pragma once

#include "engine/base/files.h"
#include "engine/scores/stored_column.h"

#include <chrono>
#include <mutex>

namespace tilewright {

/// What becomes of a dataset's scores that another model, prompt or file made.
enum class OtherScores : std::uint8_t { Refuse, Replace, Keep };
inline constexpr std::array<std::string_view, 3> kOtherScoresNames{"refuse", "replace", "keep"};

/// Which rows to score, and into which column.
struct ScoreOrder {
    std::filesystem::path folder; ///< of all columns
    std::string column;
    std::vector<std::int64_t> rows; ///< ascending
    OtherScores others = OtherScores::Refuse;
    bool retries = false;   ///< also ask again where a reply could not be read
    std::int64_t limit = 0; ///< of the rows that are scored now; 0 for none
};

/// Of one sitting. Identical rows count once.
struct ScoreTally {
    std::int64_t scored = 0;
    std::int64_t unreadable = 0;
    std::int64_t earlier = 0; ///< rows that had been answered before
};

/// Adds to a column, which it locks against other writers. What add() was given survives the end of the process.
///
///     ColumnWriter writer(corpus, order, makerOf);
///     for (const std::int64_t row : writer.pending()) writer.add(row, scoreOf(row));
class ColumnWriter {
public:
    /// `makerOf` is asked for each dataset that has rows in the order. Makers differ if a fact that both have does.
    /// A column changes only with the first answer, so that a wrong address or model costs no scores.
    ColumnWriter(const Corpus& corpus, const ScoreOrder& order, const std::function<Maker(int dataset)>& makerOf);
    ~ColumnWriter();
    ColumnWriter(const ColumnWriter&) = delete;
    ColumnWriter& operator=(const ColumnWriter&) = delete;

    /// The order's rows that are still to be scored, ascending, and of identical ones only the first.
    [[nodiscard]] const std::vector<std::int64_t>& pending() const { return m_pending; }

    /// These are safe on any thread.
    void add(std::span<const std::pair<std::int64_t, float>> scores);
    void add(std::int64_t row, float score) { add({{{row, score}}}); }
    void addUnreadable(std::int64_t row, std::string_view cause, std::string_view reply);
    [[nodiscard]] ScoreTally tally() const;

private:
    void adopt(int dataset, const DatasetMark& mark, Maker maker, OtherScores others);

    File m_scores;
    StoredColumn m_column;
    std::vector<std::int64_t> m_pending;
    mutable std::mutex m_mutex;
    ScoreTally m_tally;
    std::chrono::steady_clock::time_point m_nextSync;
};

/// Copies the scores of the datasets of `source` into the columns in `toFolder`, as those of `joined`: the same
/// datasets, perhaps renamed. A dataset keeps the scores that it has there already.
void takeOverScores(const Project& source, std::span<const DatasetSpec> joined, const std::filesystem::path& toFolder);

/// Throws Error if there is no such column, or it is being written.
void removeColumn(const std::filesystem::path& scoreFolder, const std::string& name);

} // namespace tilewright
