#include "engine/scores/stored_column.h"

#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/data/hash.h"
#include "engine/project/mapping_settings.h"

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kFormat = "tilewright-scores";
constexpr int kVersion = 1;

static_assert(sizeof(ScoreRecord) == 16 && std::endian::native == std::endian::little);

std::string hexOf(std::uint64_t number) {
    return fmt::format("{:016x}", number);
}

std::vector<ScoredDataset> readDatasets(const fs::path& file) {
    const Json stored = readJsonObject(file);
    std::vector<ScoredDataset> datasets;
    try {
        if (stored.at("format") != kFormat) fail("{}: not a column of scores", file.string());
        if (stored.at("version").get<int>() > kVersion)
            fail("{}: these scores are of a newer format; update Tilewright", file.string());
        for (const Json& each : stored.at("datasets")) {
            const auto number = [&](const char* key) { return std::stoull(each.at(key).get<std::string>(), {}, 16); };
            datasets.push_back({{each.at("name"), number("file"), number("rows")},
                                number("salt"),
                                each.at("maker"),
                                each.at("earlier")});
        }
    } catch (const Json::exception& error) {
        fail("{}: {}", file.string(), causeOf(error));
    } catch (const std::logic_error&) {
        fail("{}: a hash in it is no hexadecimal number", file.string());
    }
    return datasets;
}

/// Under another mapping the same record is another conversation.
std::uint64_t withMapping(std::uint64_t seed, const Settings& settings) {
    const auto add = [&](const auto& each) {
        if (const std::string value = toText(settings.value(each.key)); value != fmt::format("{}", each.defaultValue))
            seed = hashOf(value, hashOf(each.key, seed));
    };
    std::apply([&](const auto&... each) { (add(each), ...); }, setting::kOfMapping);
    return seed;
}

/// Open addressing, as keys are hashes already.
class AnswerTable {
public:
    explicit AnswerTable(std::span<const ScoreRecord> records) : m_slots(std::bit_ceil(records.size() * 3 / 2 + 1)) {
        for (const ScoreRecord& record : records)
            if (record.key != 0 && record.check == record.expectedCheck()) slotOf(record.key) = &record;
    }

    [[nodiscard]] std::optional<float> find(std::uint64_t key) {
        const ScoreRecord* record = slotOf(key);
        return record != nullptr ? std::optional(record->value) : std::nullopt;
    }

private:
    const ScoreRecord*& slotOf(std::uint64_t key) {
        for (std::uint64_t place = key;; ++place)
            if (auto& slot = m_slots[place & (m_slots.size() - 1)]; slot == nullptr || slot->key == key) return slot;
    }

    std::vector<const ScoreRecord*> m_slots;
};

} // namespace

bool isPlainName(std::string_view name) {
    return !name.empty() && name.size() <= 40 && name.front() >= 'a' &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

void requirePlainName(std::string_view name, std::string_view what) {
    if (!isPlainName(name))
        fail<UsageError>("'{}' cannot name a {}: begin with a letter, and take up to 40 of a-z, 0-9 and _", name, what);
}

std::vector<std::string> columnsIn(const fs::path& scoreFolder) {
    std::vector<std::string> names;
    std::error_code absent;
    for (const fs::path& folder : fs::directory_iterator(scoreFolder, absent))
        if (isPlainName(folder.filename().native()) && fs::exists(folder / kColumnFile, absent))
            names.push_back(folder.filename());
    std::ranges::sort(names);
    return names;
}

void requireColumn(const fs::path& scoreFolder, const std::string& name) {
    if (std::ranges::count(columnsIn(scoreFolder), name) == 0) fail("there is no column of scores named {}", name);
}

std::vector<ScoredDataset> readScoredDatasets(const fs::path& folder) {
    return fs::exists(folder / kColumnFile) ? readDatasets(folder / kColumnFile) : std::vector<ScoredDataset>();
}

void writeScoredDatasets(const fs::path& folder, std::span<const ScoredDataset> datasets) {
    Json stored = Json::array();
    for (const ScoredDataset& each : datasets)
        stored.push_back({{"name", each.mark.name},
                          {"file", hexOf(each.mark.file)},
                          {"rows", hexOf(each.mark.rows)},
                          {"salt", hexOf(each.salt)},
                          {"maker", each.maker},
                          {"earlier", each.earlier}});
    writeJson(folder / kColumnFile, {{"format", kFormat}, {"version", kVersion}, {"datasets", stored}});
}

StoredColumn::StoredColumn(const Corpus& corpus, fs::path folder)
    : m_corpus(&corpus), m_folder(std::move(folder)), m_datasets(readScoredDatasets(m_folder)),
      m_places(corpus.project().datasets.size(), -1) {
    std::vector<DatasetMark> stored;
    stored.reserve(m_datasets.size());
    for (const ScoredDataset& dataset : m_datasets) stored.push_back(dataset.mark);
    const std::vector<DatasetMark> present = corpus.datasetMarks();
    for (int place = 0; const int dataset : corpus.findDatasets(stored)) {
        if (dataset >= 0) {
            m_places[dataset] = place;
            m_datasets[place].mark = present[dataset];
        }
        ++place;
    }
    deriveSeeds();
}

const ScoredDataset* StoredColumn::find(int dataset) const {
    return m_places[dataset] < 0 ? nullptr : &m_datasets[m_places[dataset]];
}

void StoredColumn::set(int dataset, ScoredDataset scored) {
    if (m_places[dataset] < 0) {
        m_places[dataset] = static_cast<int>(m_datasets.size());
        m_datasets.emplace_back();
    }
    m_datasets[m_places[dataset]] = std::move(scored);
    deriveSeeds();
}

void StoredColumn::saveDatasets() const {
    writeScoredDatasets(m_folder, m_datasets);
}

void StoredColumn::deriveSeeds() {
    m_seeds.clear();
    m_ends.clear();
    for (int dataset = 0; const DatasetSpec& spec : m_corpus->project().datasets) {
        m_seeds.push_back(find(dataset) != nullptr ? withMapping(find(dataset)->salt, spec.settings) : 0);
        m_ends.push_back(m_corpus->rowsOf(dataset++).end);
    }
}

std::uint64_t StoredColumn::keyOf(std::int64_t row) const {
    const auto dataset = std::ranges::upper_bound(m_ends, row) - m_ends.begin();
    if (m_places[dataset] < 0) return 0;
    const std::uint64_t content = m_corpus->contentHash(row);
    return hashOf(bytesOf(&content), m_seeds[dataset]);
}

std::vector<std::optional<float>> StoredColumn::answers() const {
    const std::string bytes = fs::exists(m_folder / kScoresFile) ? readFile(m_folder / kScoresFile) : "";
    AnswerTable table(valuesIn<ScoreRecord>(bytes));
    // Apart from the look-ups, whose waits for memory then overlap.
    std::vector<std::uint64_t> keys(m_corpus->rowCount());
    for (std::int64_t row = 0; row < std::ssize(keys); ++row) keys[row] = keyOf(row);
    std::vector<std::optional<float>> answers(keys.size());
    std::ranges::transform(keys, answers.begin(), [&](std::uint64_t key) { return table.find(key); });
    return answers;
}

} // namespace tilewright
