#pragma once

#include "widgets/background_job.h"
#include "widgets/tiles/grid_reasons.h"
#include "widgets/tiles/tiled_image.h"

#include <QWidget>

class QLabel;
class QTableWidget;

namespace tilewright {

/// A table of other grids for an image, beside the image as the selected one would stretch and cut it.
class GridView : public QWidget {
    Q_OBJECT
public:
    GridView();

    /// The grids that the planner chose from, and why this one won.
    void showCandidates(const Corpus& corpus, std::int64_t row, const TiledImage& image);
    /// The grids that other tile limits give, and what the selected limit costs.
    void showLimits(std::shared_ptr<const Corpus> corpus, std::int64_t row, const TiledImage& image);

private:
    class Preview;
    struct Entry {
        TilePlan plan;
        QStringList cells;
        int limit = 0; ///< to be costed; 0 for none
    };

    void present(const TiledImage& image, const QStringList& headings, std::vector<Entry> entries, int current);
    void showEntry();

    Preview* m_preview;
    QTableWidget* m_table;
    QLabel* m_note;
    std::vector<Entry> m_entries;
    QString m_reason;
    std::shared_ptr<const Corpus> m_corpus;
    std::int64_t m_row = 0;
    BackgroundJob m_costing{this};
};

} // namespace tilewright
