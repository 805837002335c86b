#pragma once

#include "engine/data/corpus.h"

#include <bit>
#include <map>

/// A column on disk is a folder: column.json, scores.bin, which only grows, and replies.jsonl.
namespace tilewright {

inline constexpr const char* kColumnFile = "column.json";
inline constexpr const char* kScoresFile = "scores.bin";
inline constexpr const char* kRepliesFile = "replies.jsonl";

/// What made some scores, such as {"model": ..., "prompt": ...}.
using Maker = std::map<std::string, std::string>;

/// A dataset as a column knows it.
struct ScoredDataset {
    DatasetMark mark;
    std::uint64_t salt = 0; ///< part of its rows' keys: a new one discards their scores
    Maker maker;
    std::vector<Maker> earlier; ///< those whose scores the user chose to keep
};

/// A record of scores.bin. The last one for a key counts.
struct ScoreRecord {
    std::uint64_t key = 0;
    float value = 0;         ///< NaN for a reply that could not be read
    std::uint32_t check = 0; ///< tells a record from what a power cut leaves

    [[nodiscard]] std::uint32_t expectedCheck() const {
        return static_cast<std::uint32_t>(key ^ key >> 32U) ^ std::bit_cast<std::uint32_t>(value) ^ 0x5C0BE5U;
    }
};

/// Throws UsageError unless `name` can stand in a filter and name a file. `what` is "column", "domain" and so on.
void requirePlainName(std::string_view name, std::string_view what);
/// The same without throwing.
[[nodiscard]] bool isPlainName(std::string_view name);

/// Sorted.
[[nodiscard]] std::vector<std::string> columnsIn(const std::filesystem::path& scoreFolder);
/// Throws Error unless it is among them.
void requireColumn(const std::filesystem::path& scoreFolder, const std::string& name);

/// Of the column in `folder`; none for an absent one. Throws Error if it is damaged or of a newer format.
[[nodiscard]] std::vector<ScoredDataset> readScoredDatasets(const std::filesystem::path& folder);
void writeScoredDatasets(const std::filesystem::path& folder, std::span<const ScoredDataset> datasets);

/// One column, read and laid over a corpus, which must outlive it. An absent one is empty.
class StoredColumn {
public:
    /// Throws Error if it is damaged or of a newer format.
    StoredColumn(const Corpus& corpus, std::filesystem::path folder);

    [[nodiscard]] const std::filesystem::path& folder() const { return m_folder; }
    /// Null for a dataset of the corpus that was never scored.
    [[nodiscard]] const ScoredDataset* find(int dataset) const;
    /// Adds or replaces it, in memory.
    void set(int dataset, ScoredDataset scored);
    void saveDatasets() const;

    /// Equal for identical rows of a dataset. 0 where find() is null. Does no I/O.
    [[nodiscard]] std::uint64_t keyOf(std::int64_t row) const;
    /// For each row: nothing if it was never answered, and NaN if the answer was no score.
    [[nodiscard]] std::vector<std::optional<float>> answers() const;

private:
    void deriveSeeds();

    const Corpus* m_corpus;
    std::filesystem::path m_folder;
    std::vector<ScoredDataset> m_datasets; ///< also those that the project no longer has
    std::vector<int> m_places;             ///< of each of the corpus's in m_datasets, or -1
    std::vector<std::uint64_t> m_seeds;
    std::vector<std::int64_t> m_ends;
};

} // namespace tilewright
