#include "widgets/tiles/grid_reasons.h"

#include "engine/data/fit.h"
#include "engine/project/setting_list.h"
#include "widgets/plain_text.h"

#include <QLocale>

#include <algorithm>
#include <array>
#include <cmath>

namespace tilewright {
namespace {

constexpr std::size_t kMostCandidates = 40;
constexpr std::array kUsualLimits{1, 2, 4, 6, 12, 24};

int cellsOf(const TilePlan& plan) {
    return plan.columns * plan.rows;
}

double aspectOf(int width, int height) {
    return static_cast<double>(width) / height;
}

} // namespace

GridReasons::GridReasons(const Corpus& corpus, std::int64_t row, const SampleImage& image) : m_image(image) {
    const Settings& own = corpus.project().datasets[corpus.summary(row).dataset].settings;
    m_rowConfig = fitLimitsOf(corpus.model(), corpus.encoder(), corpus.settings().under(own)).tiling;
    const std::vector<SampleImage> images = corpus.images(row);
    m_sharers = static_cast<int>(std::ssize(images) - std::ranges::count(images, ImagePart::Frame, &SampleImage::part));
    m_config = configUnder(rowLimit());
    while (m_config.maxTiles > 1 && planTiles(image.size, m_config) != image.plan)
        m_config.minTiles = std::min(m_config.minTiles, --m_config.maxTiles);
}

TileConfig GridReasons::configUnder(int rowLimit) const {
    TileConfig config = m_rowConfig;
    config.maxTiles = m_image.part == ImagePart::Frame ? 1 : rowLimit;
    return shareTileBudget(config, m_sharers);
}

std::vector<GridCandidate> GridReasons::candidates() const {
    const double aspect = aspectOf(m_image.size.width, m_image.size.height);
    std::vector<GridCandidate> grids;
    for (int rows = 1; rows <= m_config.maxTiles; ++rows)
        for (int columns = (m_config.minTiles + rows - 1) / rows; columns * rows <= m_config.maxTiles; ++columns)
            grids.push_back({.plan = {columns, rows, m_config.useThumbnail && columns * rows > 1},
                             .distance = std::abs(aspect - aspectOf(columns, rows))});
    std::ranges::sort(grids, {}, [this](const GridCandidate& grid) {
        return std::tuple(grid.plan != m_image.plan, grid.distance, cellsOf(grid.plan));
    });
    grids.resize(std::min(grids.size(), kMostCandidates));
    for (GridCandidate& grid : grids)
        grid.verdict = grid.plan == m_image.plan                    ? tr("chosen")
                       : grid.distance > grids.front().distance     ? tr("further off")
                       : cellsOf(grid.plan) > cellsOf(m_image.plan) ? tr("as near, too large")
                                                                    : tr("as near, smaller");
    return grids;
}

QString GridReasons::reason() const {
    if (m_image.part == ImagePart::Frame) return tr("A video's frame is always one tile.");
    QStringList sentences;
    if (m_config.maxTiles == 1) {
        sentences << tr("The image may take only one tile.");
    } else {
        sentences << tr("Among grids of %1 to %2 tiles, %3 is nearest to the image's ratio of %4.")
                         .arg(countText(m_config.minTiles), countText(m_config.maxTiles), gridText(m_image.plan),
                              QLocale().toString(aspectOf(m_image.size.width, m_image.size.height), 'f', 2));
    }
    const std::vector<GridCandidate> grids = candidates();
    if (grids.size() > 1 && grids[1].distance == grids[0].distance)
        sentences << tr("Of equally near grids the largest wins that the image's pixels fill more than half of, or "
                        "else the smallest.");
    if (m_sharers > 1) sentences << tr("The row's %1 images share its limit of %2.").arg(m_sharers).arg(rowLimit());
    if (m_config != configUnder(rowLimit())) sentences << tr("The limit was lowered to make the row fit.");
    return sentences.join(' ');
}

std::vector<LimitOption> GridReasons::limitOptions() const {
    const int last =
        std::min(std::max(kUsualLimits.back(), 2 * rowLimit()), static_cast<int>(setting::kMaxTiles.maximum));
    std::vector<LimitOption> options;
    for (int limit = std::min(m_rowConfig.minTiles, rowLimit()); limit <= last; ++limit) {
        const TilePlan plan = planTiles(m_image.size, configUnder(limit));
        if (options.empty() || options.back().plan != plan || limit == rowLimit() ||
            std::ranges::count(kUsualLimits, limit) > 0)
            options.push_back({.limit = limit, .plan = plan});
    }
    return options;
}

QString gridText(const TilePlan& plan) {
    return GridReasons::tr("%1 × %2").arg(plan.columns).arg(plan.rows);
}

QString describeCostOfLimit(const Corpus& corpus, std::int64_t row, int limit, const Job& job) {
    Settings changed;
    changed.set(setting::kMaxTiles.key, limit);
    const auto other = corpus.replanned(withOverrides(corpus.project(), changed), job);
    const CorpusTotals before = corpus.totals({0, corpus.rowCount()});
    const CorpusTotals after = other->totals({0, other->rowCount()});
    const auto withChange = [](std::int64_t count, std::int64_t now) {
        const double change =
            100 * static_cast<double>(count - now) / static_cast<double>(std::max<std::int64_t>(1, now));
        return GridReasons::tr("%1 (%2%3%)")
            .arg(countText(count), count < now ? QStringLiteral("−") : QStringLiteral("+"),
                 QLocale().toString(std::abs(change), 'f', 0));
    };
    QString text =
        GridReasons::tr("With a limit of %1, this row has %2 tokens, and the project %3 tokens and %4 tiles.")
            .arg(countText(limit), withChange(other->summary(row).load.tokens, corpus.summary(row).load.tokens),
                 withChange(after.tokens, before.tokens), withChange(after.tiles, before.tiles));
    if (after.supervisedTokens != before.supervisedTokens)
        text += ' ' + GridReasons::tr("After cuts, %1 tokens are supervised.")
                          .arg(withChange(after.supervisedTokens, before.supervisedTokens));
    return text;
}

} // namespace tilewright
