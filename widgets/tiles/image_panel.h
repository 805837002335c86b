#pragma once

#include "widgets/corpus_panel.h"
#include "widgets/tiles/tile_view.h"

class QCheckBox;
class QComboBox;
class QSpinBox;
class QTabBar;

namespace tilewright {

class AugmentationView;
class FilmStrip;
class GridView;

/// The selected row's images, one at a time, with the tiles that the trainer's loader makes of them.
class ImagePanel : public CorpusPanel {
    Q_OBJECT
public:
    explicit ImagePanel(Selection& selection);

    [[nodiscard]] TileView& tileView() const { return *m_view; }

private:
    enum class Mode : std::uint8_t { Tiles, Grids, Limits, Augmentation };

    ImagePanel(Selection& selection, QStackedWidget* pages);

    void showCorpus() override { showSelection(); }
    void showSelection() override;
    void present(std::vector<TiledImage> images, std::vector<TiledImage> augmented = {});
    void showImage();
    void showInMode(int image);
    void showControls();
    [[nodiscard]] Mode mode() const;

    QStackedWidget* m_pages;
    TileView* m_view;
    GridView* m_grids;
    AugmentationView* m_augmentation;
    QComboBox* m_mode;
    QSpinBox* m_tile;
    QSpinBox* m_epoch;
    QTabBar* m_tabs;
    FilmStrip* m_strip;
    QCheckBox* m_boxes;
    QCheckBox* m_augment;
    std::vector<TiledImage> m_images;
    std::vector<TiledImage> m_augmented; ///< in the mode Augmentation only
    std::vector<int> m_firstImages;      ///< of each tab, which is one file, and of the one after the last
    std::optional<int> m_stripTab;       ///< whose pages or frames the strip holds
};

} // namespace tilewright
