#include "engine/data/corpus.h"

#include "engine/base/installation.h"
#include "engine/data/edits/orphan.h"
#include "engine/data/fitted_dataset.h"
#include "engine/data/media/picture_sizes.h"
#include "engine/data/pair.h"
#include "engine/project/adapter_folder.h"
#include "engine/project/media_settings.h"
#include "engine/project/packing_settings.h"
#include "engine/project/setting_list.h"

#include <algorithm>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kPreviewBytes = 4096;
constexpr std::int64_t kRowsPerReport = 16384;

bool agree(const Settings& a, const Settings& b, const auto&... settings) {
    return ((a.has(settings.key) == b.has(settings.key) && a[settings] == b[settings]) && ...);
}

bool keepsModel(const Corpus* earlier, const Project& project) {
    return earlier != nullptr && agree(earlier->project().settings, project.settings, setting::kModel);
}

bool keepsEncoder(const Corpus* earlier, const Project& project) {
    return keepsModel(earlier, project) && agree(earlier->project().settings, project.settings, setting::kTemplate,
                                                 setting::kSystemText, setting::kSupervise);
}

ModelProfile readModel(const Project& project, const Job& job) {
    const std::string model = project.settings[setting::kModel];
    if (model.empty())
        fail<UsageError>(
            "{}: no model is named, and rows cannot be counted without its tokenizer; give one with --model",
            project.source.string());
    return readModelProfile(locateChosenModel(project.settings, ModelFiles::ConfigAndTokenizer, job));
}

} // namespace

Indexing indexingOf(const Settings& settings, const Job& job) {
    const fs::path cache = settings[setting::kCache];
    return {cache.empty() ? userCacheFolder() / "tilewright/index" : cache, settings[setting::kThreads], job};
}

Corpus::Corpus(Project project, Extent extent, const Corpus* earlier, Reuse reuse, const Job& job)
    : m_project(std::move(project)), m_extent(extent),
      m_model(keepsModel(earlier, m_project) ? earlier->m_model : readModel(m_project, job)),
      m_settings(m_model.settingsWith(m_project.settings)),
      m_encoder(keepsEncoder(earlier, m_project) ? earlier->m_encoder
                                                 : makeChatEncoder(m_model.tokenizer, m_settings)) {
    Indexing indexing = indexingOf(m_settings, job);
    indexing.headRows = extent.headRows;
    if (isHead()) indexing.cacheFolder.clear();
    const bool keepsIndexes = reuse == Reuse::ModelAndIndexes && keepsModel(earlier, m_project) &&
                              earlier->m_encoder.fingerprint() == m_encoder.fingerprint() &&
                              agree(earlier->m_settings, m_settings, setting::kFetchedFolder);
    std::vector<const PictureTable*> tables;
    const auto indexAs = [&](const RowFormat& format, const Settings& dataset) {
        IndexedSource source{std::make_shared<RowIndex>(dataset[setting::kAnnotation], format, m_encoder, indexing)};
        if (m_model.tileSide > 0)
            source.pictures =
                std::make_shared<PictureTable>(source.rows, m_settings.under(dataset), extent.check, indexing, tables);
        return source;
    };
    const auto index = [&](const Settings& dataset) {
        const RowFormat format(dataset);
        for (std::size_t old = 0; keepsIndexes && old < earlier->m_datasets.size(); ++old)
            if (agree(earlier->m_project.datasets[old].settings, dataset, setting::kAnnotation, setting::kRoot,
                      setting::kBundled) &&
                earlier->m_datasets[old].source().rows->format().fingerprint() == format.fingerprint())
                return earlier->m_datasets[old].source();
        const IndexedSource source = indexAs(format, dataset);
        const std::optional<RowFormat> sized = source.pictures ? formatWithSizes(*source.pictures) : std::nullopt;
        return sized ? indexAs(*sized, dataset) : source;
    };
    for (const DatasetSpec& dataset : m_project.datasets) {
        const IndexedSource source = index(dataset.settings);
        if (source.pictures) tables.push_back(source.pictures.get());
        m_datasets.emplace_back(source, fitLimitsOf(m_model, m_encoder, m_settings.under(dataset.settings)), indexing);
        m_firstRows.push_back(m_firstRows.back() + source.rows->rowCount());
    }
    applyEdits(earlier, job);
}

Corpus::Corpus(const Corpus& other) = default;
Corpus::~Corpus() = default;

std::shared_ptr<const Corpus> Corpus::open(const Project& project, MediaCheck check, const Job& job) {
    return std::shared_ptr<const Corpus>(new Corpus(project, {check}, nullptr, Reuse::Model, job));
}

std::shared_ptr<const Corpus> Corpus::openHead(const Project& project, std::int64_t rows, const Job& job) {
    return std::shared_ptr<const Corpus>(new Corpus(project, {.headRows = rows}, nullptr, Reuse::Model, job));
}

std::shared_ptr<const Corpus> Corpus::completed(MediaCheck check, const Job& job) const {
    return std::shared_ptr<const Corpus>(new Corpus(m_project, {check}, this, Reuse::Model, job));
}

std::shared_ptr<const Corpus> Corpus::replanned(const Project& project, const Job& job) const {
    Project edited = m_project;
    edited.edits = project.edits;
    if (edited != project)
        return std::shared_ptr<const Corpus>(new Corpus(project, m_extent, this, Reuse::ModelAndIndexes, job));
    const std::shared_ptr<Corpus> corpus(new Corpus(*this));
    corpus->m_project = std::move(edited);
    corpus->applyEdits(this, job);
    return corpus;
}

PackConfig Corpus::packConfig() const {
    return {.limit = {m_settings[setting::kPackTokens], m_settings[setting::kPackTiles]},
            .packer = m_settings[setting::kPacker] == "internvl" ? Packer::InternVl : Packer::Best,
            .openBuffers = m_settings[setting::kPackBuffers],
            .isThorough = m_settings[setting::kPackSearch] == "thorough",
            .threads = m_settings[setting::kThreads]};
}

fs::path Corpus::mediaRoot(int dataset) const {
    return pictures(dataset) != nullptr ? pictures(dataset)->locator().root() : fs::path();
}

const RowIndex& Corpus::index(int dataset) const {
    return *m_datasets.at(dataset).source().rows;
}

const PictureTable* Corpus::pictures(int dataset) const {
    return m_datasets.at(dataset).source().pictures.get();
}

std::vector<std::string> Corpus::warnings() const {
    std::vector<std::string> warnings = warningsOf(m_project);
    if (!orphans().empty())
        warnings.push_back(fmt::format("orphaned edits are not applied: {}, first in {}", orphans().size(),
                                       describe(orphans().front())));
    std::string cacheFailure;
    for (const FittedDataset& dataset : m_datasets) {
        const auto& [rows, pictures, keys] = dataset.source();
        if (rows->rowCount() == 0) warnings.push_back(rows->source().string() + ": the file has no rows");
        for (const std::string& note : rows->notes()) warnings.push_back(rows->source().string() + ": " + note);
        if (pictures && !pictures->locator().movedFolder().empty())
            warnings.push_back(fmt::format("{}: paths that start with {} are taken from {}", rows->source().string(),
                                           pictures->locator().movedFolder(), pictures->locator().root().string()));
        if (cacheFailure.empty()) cacheFailure = rows->cache().failure();
        if (cacheFailure.empty() && pictures) cacheFailure = pictures->cache().failure();
    }
    if (!cacheFailure.empty())
        warnings.push_back(
            fmt::format("the index cannot be kept for the next time ({}); --cache names another folder", cacheFailure));
    return warnings;
}

RowRange Corpus::rowsOf(int dataset) const {
    return {m_firstRows.at(dataset), m_firstRows.at(dataset + 1)};
}

std::pair<int, std::int64_t> Corpus::locate(std::int64_t row) const {
    if (row < 0 || row >= rowCount())
        fail("{}: there is no row {}; the data has {}, counted from 0", m_project.source.string(), row,
             counted(rowCount(), "row"));
    const auto dataset = static_cast<int>(std::ranges::upper_bound(m_firstRows, row) - m_firstRows.begin()) - 1;
    return {dataset, row - m_firstRows[dataset]};
}

RowSummary Corpus::summary(std::int64_t row) const {
    const auto [dataset, number] = locate(row);
    RowSummary summary = m_datasets[dataset].summary(number);
    summary.dataset = dataset;
    return summary;
}

std::vector<SampleImage> Corpus::images(std::int64_t row) const {
    const auto [dataset, number] = locate(row);
    return m_datasets[dataset].images(number);
}

std::vector<MediaSource> Corpus::mediaSources(std::int64_t row) const {
    const auto [dataset, number] = locate(row);
    return m_datasets[dataset].mediaSources(number);
}

std::span<const TurnSize> Corpus::turnSizes(std::int64_t row) const {
    const auto [dataset, number] = locate(row);
    return m_datasets[dataset].editedRow(number).turns;
}

CorpusTotals Corpus::totals(RowRange rows) const {
    CorpusTotals totals;
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        const RowSummary one = summary(row);
        ++totals.rows;
        ++(one.fate == RowFate::Excluded ? totals.excluded : totals.usable);
        totals.dropped += one.fate == RowFate::Excluded && marks(row).verdict == Verdict::Dropped ? 1 : 0;
        totals.tokens += one.load.tokens;
        totals.supervisedTokens += one.supervisedTokens;
        totals.tiles += one.load.tiles;
        totals.pairs += one.rejectedTokens > 0 ? 1 : 0;
    }
    return totals;
}

std::vector<std::int64_t> Corpus::usableRows(RowRange rows) const {
    std::vector<std::int64_t> usable;
    for (std::int64_t row = rows.begin; row < rows.end; ++row)
        if (summary(row).fate != RowFate::Excluded) usable.push_back(row);
    return usable;
}

std::vector<Finding> Corpus::findings(RowRange rows) const {
    std::vector<Finding> findings;
    forEachFinding(rows, {}, [&findings](const Finding& finding) { findings.push_back(finding); });
    return findings;
}

void Corpus::forEachFinding(RowRange rows, const Job& job, const std::function<void(const Finding&)>& visit) const {
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        if ((row - rows.begin) % kRowsPerReport == 0)
            job.report("Listing the findings", row - rows.begin, rows.end - rows.begin);
        const auto [dataset, number] = locate(row);
        for (Problem& problem : m_datasets[dataset].problems(number)) visit(findingOf(row, std::move(problem)));
    }
}

Finding Corpus::findingOf(std::int64_t row, Problem problem) const {
    const auto [dataset, number] = locate(row);
    const RowIndex& index = *m_datasets[dataset].source().rows;
    return {.dataset = m_project.datasets[dataset].name,
            .row = row,
            .line = index.line(number),
            .code = std::string(nameOf(problem.code)),
            .message = std::move(problem.message),
            .fate = fateOf(problem.code),
            .file = index.fileOf(number),
            .remedy = remedyOf(problem.code)};
}

ProblemCodes Corpus::problemCodes(std::int64_t row) const {
    const auto [dataset, number] = locate(row);
    return m_datasets[dataset].problemCodes(number);
}

std::uint64_t Corpus::fingerprint() const {
    std::uint64_t fingerprint = m_encoder.fingerprint();
    for (const FittedDataset& dataset : m_datasets) fingerprint = dataset.fingerprint(fingerprint);
    return fingerprint;
}

Sample Corpus::sample(std::int64_t row) const {
    if (summary(row).fate == RowFate::Excluded)
        fail("row {} is excluded: {}", row, describe(findings({row, row + 1}).front()));
    const auto [dataset, number] = locate(row);
    Sample sample = m_datasets[dataset].sample(number, m_encoder);
    const auto tokens = std::ssize(sample.tokens.ids) + ownTokens(sample.tokens, sample.rejected);
    if (tokens != summary(row).load.tokens) // a pack would overflow
        fail("row {} has {} tokens, and its index says {}; delete {} and try again", row, tokens,
             summary(row).load.tokens, indexingOf(m_settings, {}).cacheFolder.string());
    sample.row = row;
    sample.augments = m_project.datasets[dataset].settings[setting::kAugment];
    return sample;
}

RowPreview Corpus::preview(std::int64_t row) const {
    const auto [dataset, number] = locate(row);
    const RowIndex& index = *m_datasets[dataset].source().rows;
    const std::string text = index.read(index.row(number));
    try {
        return {excerpt(text, kPreviewBytes), conversationOf(row, text)};
    } catch (const RowError&) {
        return {excerpt(text, kPreviewBytes), {}};
    }
}

} // namespace tilewright
