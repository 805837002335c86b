#include "engine/scores/score_import.h"

#include "engine/base/number.h"
#include "engine/data/ascii.h"
#include "engine/data/hash.h"
#include "engine/data/row_scan.h"
#include "engine/data/rows/row_fields.h"
#include "engine/data/sources/source.h"

#include <cmath>
#include <numeric>

namespace tilewright {
namespace {

constexpr std::size_t kMostExamples = 10;
constexpr std::string_view kRowField = "row";

struct Entry {
    std::uint64_t key = 0; ///< a row's number, or the hash of the key field
    std::int64_t line = 0;
    float score = 0;
};

/// An entry with a row that it names.
struct Match {
    std::uint64_t content = 0; ///< equal for identical rows of a dataset
    std::int64_t row = 0;
    const Entry* entry = nullptr;
    auto operator<=>(const Match&) const = default;
};

void leave(LeftEntries& left, std::int64_t line, std::string_view cause) {
    if (left.examples.size() < kMostExamples) left.examples.push_back(fmt::format("line {}: {}", line, cause));
    ++left.count;
}

std::string loweredText(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), lowered);
    return lower;
}

/// Empty if the field is absent. A header may be in any case, and pandas writes the key 12 as 12.0 beside a gap.
std::string_view cellOf(JsonTree& tree, std::string_view field) {
    const FieldValues found = findField(tree.root(), field, tree);
    const JsonNode* node = found.values.size() == 1 ? found.values.front() : tree.root().filled({loweredText(field)});
    if (node == nullptr || node->isNull() || node->isNested()) return {};
    const std::string_view text = withoutBlanks(node->text());
    const bool isWhole = text.ends_with(".0") && text.find_first_not_of("0123456789") == text.size() - 2;
    return isWhole ? text.substr(0, text.size() - 2) : text;
}

/// With a decimal comma too, unless that could group thousands, as in 1,234.
std::optional<float> scoreIn(std::string_view cell) {
    std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
    if (const std::size_t comma = text.find(',');
        comma != std::string::npos && (text.size() - comma != 4 || text.starts_with("0,")))
        text[comma] = '.';
    const std::optional<float> score = parseNumber<double>(text);
    return score && std::isfinite(*score) ? score : std::nullopt;
}

JsonTree firstEntryOf(const std::filesystem::path& file) {
    std::string cause;
    for (const KeptRecord& record : readFirstRecords(file, 100)) {
        try {
            if (record.fault) throw RowError(*record.fault);
            return JsonTree(record.text);
        } catch (const RowError& error) {
            if (cause.empty()) cause = fmt::format("line {}: {}", record.line, error.what());
        }
    }
    fail("{}: {}", file.string(), cause.empty() ? "the file has no entries" : cause);
}

std::string chooseField(const ScoreFile& file, std::string_view keyField, std::string_view column) {
    JsonTree tree = firstEntryOf(file.path);
    const auto has = [&](std::string_view field) {
        return !findField(tree.root(), field, tree).values.empty() ||
               std::ranges::any_of(
                   tree.root(), [&](const JsonNode& node) { return equalsIgnoringCase(node.key, loweredText(field)); });
    };
    const auto refuse = [&](std::string_view what) {
        fail("{}: {}; its fields are {}", file.path.string(), what, listOfKeys(tree.root()));
    };
    if (!has(keyField))
        refuse(
            fmt::format("it has no field \"{}\" to find the rows by: name one that they have too (--key)", keyField));
    if (!file.field.empty()) return file.field;
    for (const std::string_view usual : {column, std::string_view("score"), std::string_view("loss")})
        if (!usual.empty() && has(usual)) return std::string(usual);
    std::vector<std::string> others;
    for (const JsonNode& node : tree.root())
        if (!node.key.empty() && !equalsIgnoringCase(node.key, loweredText(keyField))) others.emplace_back(node.key);
    if (others.size() != 1) refuse("name the field that holds the scores (--field)");
    return others.front();
}

RowRange rangeOf(const Corpus& corpus, const std::string& dataset) {
    if (dataset.empty()) return {0, corpus.rowCount()};
    const std::vector<DatasetSpec>& datasets = corpus.project().datasets;
    const auto found = std::ranges::find(datasets, dataset, &DatasetSpec::name);
    if (found == datasets.end()) fail<UsageError>("the project has no dataset named {}", dataset);
    return corpus.rowsOf(static_cast<int>(found - datasets.begin()));
}

class Importer {
public:
    Importer(const Corpus& corpus, const ScoreFile& file, std::string_view column, const Job& job)
        : m_corpus(corpus), m_file(file), m_job(job), m_range(rangeOf(corpus, file.dataset)),
          m_keyField(file.key.empty() ? kRowField : file.key.substr(0, file.key.find('='))),
          m_field(chooseField(file, m_keyField, column)) {}

    ScoreImportReport run(ScoreOrder order) {
        readEntries();
        if (m_file.key.empty())
            matchByNumber();
        else
            matchByKey();
        const std::vector<std::pair<std::int64_t, float>> scores = agreedScores();
        if (order.column.empty()) order.column = loweredText(m_field);
        m_report.column = order.column;
        m_report.scored = std::ssize(scores);
        if (scores.empty()) fail("{}: no row gets a score. {}", m_file.path.string(), m_report.text());

        order.rows.clear();
        for (const auto& [row, score] : scores) order.rows.push_back(row);
        order.limit = 1; // the file says what is written, so no list of pending rows is needed
        ColumnWriter(m_corpus, order, [&](int) {
            return Maker{{"kind", "imported"},
                         {"file", m_file.path.filename()},
                         {"field", m_field},
                         {"key", m_file.key},
                         {"contents", fmt::format("{:016x}", m_contents)}};
        }).add(scores);
        return m_report;
    }

private:
    void readEntries() {
        readBatches(*openSource(m_file.path), 1, m_job, "Reading the scores",
                    [&](std::int64_t, const RecordBatch& all) {
                        all.forEach([&](const Record& record) {
                            ++m_report.entries;
                            try {
                                if (record.fault) throw RowError(*record.fault);
                                readEntry(record);
                            } catch (const RowError& error) {
                                leave(m_report.unreadable, record.line, error.what());
                            }
                        });
                    });
    }

    void readEntry(const Record& record) {
        JsonTree tree(record.text);
        const std::string_view name = cellOf(tree, m_keyField);
        const std::string_view cell = cellOf(tree, m_field);
        const auto key = m_file.key.empty() ? parseNumber<std::uint64_t>(name) : hashOf(name);
        const std::optional<float> score = scoreIn(cell);
        if (key && !name.empty() && score) {
            m_entries.push_back({*key, record.line, *score});
            m_contents = hashOf(name, hashOf(cell, m_contents));
            return;
        }
        leave(m_report.unreadable, record.line,
              score ? fmt::format("\"{}\" in {} names no row", excerpt(name), m_keyField)
                    : fmt::format("\"{}\" in {} is no plain number", excerpt(cell), m_field));
    }

    [[nodiscard]] Match matchOf(std::int64_t row, const Entry& entry) const {
        const std::uint64_t content = m_corpus.contentHash(row);
        return {hashOf(bytesOf(&content), m_corpus.summary(row).dataset), row, &entry};
    }

    void matchByNumber() {
        const auto count = static_cast<std::uint64_t>(m_range.end - m_range.begin);
        if (!m_entries.empty())
            if (const auto [low, high] = std::ranges::minmax(m_entries, {}, &Entry::key);
                low.key > 0 && high.key == count)
                fail("{}: its rows end at {}, so they seem to count from 1; they must count from 0",
                     m_file.path.string(), count);
        for (const Entry& entry : m_entries) {
            if (entry.key < count)
                m_matches.push_back(matchOf(m_range.begin + static_cast<std::int64_t>(entry.key), entry));
            else
                leave(m_report.unmatched, entry.line, fmt::format("there is no row {}", entry.key));
        }
    }

    /// Sorted by key.
    [[nodiscard]] std::vector<std::pair<std::uint64_t, std::int64_t>> keysOfRows() const {
        const std::string field = m_file.key.substr(m_file.key.find('=') + 1);
        std::vector<std::int64_t> rows(m_range.end - m_range.begin);
        std::iota(rows.begin(), rows.end(), m_range.begin);
        std::vector<std::pair<std::uint64_t, std::int64_t>> keys(rows.size());
        scanRecords(m_corpus, rows, m_job, "Reading the keys", [&](std::int64_t row, int, std::string_view record) {
            try {
                JsonTree tree(record);
                keys[row - m_range.begin] = {hashOf(cellOf(tree, field)), row};
            } catch (const RowError&) { // NOLINT(bugprone-empty-catch): a broken row has no key
            }
        });
        std::ranges::sort(keys);
        return keys;
    }

    void matchByKey() {
        using Key = std::pair<std::uint64_t, std::int64_t>;
        const std::vector<Key> keys = keysOfRows();
        for (const Entry& entry : m_entries) {
            const auto named = std::ranges::equal_range(keys, entry.key, {}, &Key::first);
            if (named.empty()) {
                leave(m_report.unmatched, entry.line, fmt::format("no row has this {}", m_keyField));
                continue;
            }
            const Match first = matchOf(named.front().second, entry);
            const auto other = std::ranges::find_if(
                named, [&](const Key& key) { return matchOf(key.second, entry).content != first.content; });
            if (other == named.end())
                m_matches.push_back(first);
            else
                leave(m_report.ambiguous, entry.line,
                      fmt::format("rows {} and {} differ and both have this {}", first.row, other->second, m_keyField));
        }
    }

    /// By row. Entries for one row, or for identical ones, must agree but for rounding.
    std::vector<std::pair<std::int64_t, float>> agreedScores() {
        std::ranges::sort(m_matches);
        std::vector<std::pair<std::int64_t, float>> scores;
        for (auto first = m_matches.begin(), end = first; first != m_matches.end(); first = end) {
            end = std::find_if(first, m_matches.end(), [&](const Match& m) { return m.content != first->content; });
            const float score = first->entry->score;
            const bool agree = std::all_of(first, end, [&](const Match& match) {
                return std::abs(match.entry->score - score) <= 1e-3F * std::abs(score);
            });
            for (const Match& match : std::span(first, end)) {
                if (!agree)
                    leave(m_report.ambiguous, match.entry->line,
                          fmt::format("another entry gives row {}, or an identical one, another score", match.row));
                else if (scores.empty() || scores.back().first != match.row)
                    scores.emplace_back(match.row, score);
            }
        }
        std::ranges::sort(scores);
        return scores;
    }

    const Corpus& m_corpus;
    const ScoreFile& m_file;
    const Job& m_job;
    RowRange m_range;
    std::string m_keyField;
    std::string m_field;
    std::vector<Entry> m_entries;
    std::uint64_t m_contents = 0;
    std::vector<Match> m_matches;
    ScoreImportReport m_report;
};

} // namespace

std::string ScoreImportReport::text() const {
    std::string lines = fmt::format("Scored {} in {}. Of {} {}: {} unmatched, {} ambiguous and {} unreadable.",
                                    counted(scored, "row"), column, entries, entries == 1 ? "entry" : "entries",
                                    unmatched.count, ambiguous.count, unreadable.count);
    for (const LeftEntries* left : {&unmatched, &ambiguous, &unreadable})
        for (const std::string& example : left->examples) lines += '\n' + example;
    return lines;
}

ScoreImportReport importScores(const Corpus& corpus, const ScoreFile& file, ScoreOrder order, const Job& job) {
    Importer importer(corpus, file, order.column, job);
    return importer.run(std::move(order));
}

} // namespace tilewright
