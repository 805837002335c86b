#pragma once

#include "engine/data/corpus.h"

#include <QCoreApplication>

namespace tilewright {

struct GridCandidate {
    TilePlan plan;
    double distance = 0; ///< between its aspect ratio and the image's
    QString verdict;
};

struct LimitOption {
    int limit = 0; ///< for a whole row
    TilePlan plan;
};

/// Explains an image's plan. Every plan here comes from planTiles(). Reads no file.
class GridReasons {
    Q_DECLARE_TR_FUNCTIONS(GridReasons)
public:
    GridReasons(const Corpus& corpus, std::int64_t row, const SampleImage& image);

    /// The winner, and then the nearest others.
    [[nodiscard]] std::vector<GridCandidate> candidates() const;
    [[nodiscard]] QString reason() const;
    /// The usual limits, the row's, and those at which this image's plan changes. They ignore the limit of length.
    [[nodiscard]] std::vector<LimitOption> limitOptions() const;
    [[nodiscard]] int rowLimit() const { return m_rowConfig.maxTiles; }

private:
    [[nodiscard]] TileConfig configUnder(int rowLimit) const;

    SampleImage m_image;
    int m_sharers = 1; ///< the row's images that share its limit
    TileConfig m_rowConfig;
    TileConfig m_config; ///< under which the plan won
};

/// Such as "3 × 2".
[[nodiscard]] QString gridText(const TilePlan& plan);

/// What the row and the whole project come to with this tile limit, and now. Plans all rows again.
[[nodiscard]] QString describeCostOfLimit(const Corpus& corpus, std::int64_t row, int limit, const Job& job = {});

} // namespace tilewright
