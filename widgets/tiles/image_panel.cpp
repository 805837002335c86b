#include "widgets/tiles/image_panel.h"

#include "engine/project/setting_list.h"
#include "widgets/plain_text.h"
#include "widgets/tiles/augmentation_view.h"
#include "widgets/tiles/film_strip.h"
#include "widgets/tiles/grid_view.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QSpinBox>
#include <QTabBar>

namespace tilewright {

ImagePanel::ImagePanel(Selection& selection) : ImagePanel(selection, new QStackedWidget) {}

ImagePanel::ImagePanel(Selection& selection, QStackedWidget* pages)
    : CorpusPanel(selection, pages), m_pages(pages), m_view(new TileView), m_grids(new GridView),
      m_augmentation(new AugmentationView), m_mode(new QComboBox), m_tile(new QSpinBox), m_epoch(new QSpinBox),
      m_tabs(new QTabBar), m_strip(new FilmStrip), m_boxes(new QCheckBox(tr("Boxes"))),
      m_augment(new QCheckBox(tr("Augmented"))) {
    for (QWidget* page : std::initializer_list<QWidget*>{m_view, m_grids, m_augmentation}) pages->addWidget(page);
    m_mode->setAccessibleName(tr("What is shown of the image"));
    m_mode->addItems({tr("Tiles"), tr("Why this grid"), tr("Other limits"), tr("Before and after")});
    for (int mode = 0; mode < m_mode->count(); ++mode) // for the View menu
        addAction(m_mode->itemText(mode), m_mode, [this, mode] { m_mode->setCurrentIndex(mode); });
    m_tile->setAccessibleName(tr("Tile"));
    m_tile->setPrefix(tr("Tile "));
    m_epoch->setAccessibleName(tr("Epoch"));
    m_epoch->setToolTip(tr("Each epoch draws its augmentation anew."));
    m_epoch->setPrefix(tr("Epoch "));
    m_tabs->setAccessibleName(tr("The row's images"));
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setElideMode(Qt::ElideMiddle);
    m_tabs->setMinimumHeight(fontMetrics().height() + 12); // the view stays put when a row has no image
    m_boxes->setToolTip(tr("Draw the grounding boxes of the answers, and dashed those of the questions."));
    m_boxes->setChecked(true);
    m_augment->setToolTip(tr("Show the tiles as the first stage's first epoch gets them. Needs a video, or a dataset "
                             "with JPEG augmentation."));
    QHBoxLayout* controls = layOutPanel(this, body(), m_strip);
    controls->addWidget(m_tabs, 1);
    for (QWidget* control : std::initializer_list<QWidget*>{m_boxes, m_augment, m_tile, m_epoch, m_mode})
        controls->addWidget(control);
    setFocusProxy(m_view);
    connect(m_mode, &QComboBox::currentIndexChanged, this, &ImagePanel::showSelection);
    connect(m_epoch, &QSpinBox::valueChanged, this, &ImagePanel::showSelection);
    connect(m_tile, &QSpinBox::valueChanged, this, &ImagePanel::showImage);
    connect(body(), &MessageStack::nextStepRequested, m_mode, [this] { m_mode->setCurrentIndex(0); });
    connect(m_boxes, &QCheckBox::toggled, m_view, &TileView::setBoxesShown);
    connect(m_augment, &QCheckBox::toggled, this, &ImagePanel::showSelection);
    connect(m_tabs, &QTabBar::currentChanged, this,
            [this](int tab) { this->selection().setImage(m_firstImages[tab]); });
    connect(m_strip, &FilmStrip::currentRowChanged, this,
            [this](int part) { this->selection().setImage(m_firstImages[m_tabs->currentIndex()] + part); });
    connect(&selection, &Selection::imageChanged, this, &ImagePanel::showImage);
    connect(&job(), &BackgroundJob::failed, this, [this] { present({}); });
    present({});
}

void ImagePanel::showSelection() {
    const auto row = selectedRow();
    const RowSummary summary = row ? corpus()->summary(*row) : RowSummary{};
    m_augment->setEnabled(row &&
                          (corpus()->project().datasets[summary.dataset].settings[setting::kAugment] ||
                           std::ranges::count(corpus()->images(*row), ImagePart::Frame, &SampleImage::part) > 0));
    if (summary.images == 0 || summary.fate == RowFate::Excluded) {
        job().cancel();
        present({});
        body()->showMessage(!row                                ? tr("Select a row to see its images.")
                            : summary.fate == RowFate::Excluded ? findingsText(*corpus(), *row)
                                                                : tr("This row is text only, and needs no tile."));
        return;
    }
    const bool compares = mode() == Mode::Augmentation;
    if (compares && !m_augment->isEnabled()) {
        job().cancel();
        present({});
        body()->showMessage(tr("This row's tiles are the same in every epoch. To vary them, switch on JPEG "
                               "augmentation for its dataset under Settings."),
                            tr("Show the Tiles"));
        return;
    }
    const SampleKey use{.seed = static_cast<std::uint64_t>(corpus()->settings()[setting::kSeed]),
                        .epoch = compares ? m_epoch->value() : 0,
                        .row = *row};
    job().start(
        [corpus = corpus(), use, compares, augments = mode() == Mode::Tiles && m_augment->isChecked()](const Job& job) {
            const Sample sample = corpus->sample(use.row);
            return std::pair(readTiledImages(sample, augments ? std::optional(use) : std::nullopt, job),
                             compares ? readTiledImages(sample, use, job) : std::vector<TiledImage>());
        },
        [this](auto images) {
            present(std::move(images.first), std::move(images.second));
            body()->showContent();
        });
}

void ImagePanel::present(std::vector<TiledImage> images, std::vector<TiledImage> augmented) {
    m_augmented = std::move(augmented);
    m_images = std::move(images);
    m_firstImages.clear();
    m_stripTab.reset();
    const QSignalBlocker notTheUser(m_tabs);
    while (m_tabs->count() > 0) m_tabs->removeTab(0);
    for (int image = 0; image < std::ssize(m_images); ++image) {
        const SampleImage& source = m_images[image].source;
        if (image > 0 && source.item == m_images[image - 1].source.item) continue;
        m_firstImages.push_back(image);
        const QString name = toQString(source.name());
        const int tab = m_tabs->addTab(plainCaption(name.section('/', -1, -1, QString::SectionSkipEmpty)));
        m_tabs->setTabToolTip(tab, plainToolTip(name));
    }
    m_firstImages.push_back(static_cast<int>(m_images.size()));
    showImage();
}

void ImagePanel::showImage() {
    const QSignalBlocker notTheUsersTab(m_tabs);
    const QSignalBlocker notTheUsersPart(m_strip);
    showControls();
    if (m_images.empty()) {
        m_strip->setImages({});
        m_view->setImage({});
        return;
    }
    const int image = std::min(selection().image(), m_firstImages.back() - 1);
    const auto tab = static_cast<int>(std::ranges::upper_bound(m_firstImages, image) - m_firstImages.begin()) - 1;
    const int first = m_firstImages[tab];
    m_tabs->setCurrentIndex(tab);
    if (std::exchange(m_stripTab, tab) != tab)
        m_strip->setImages(std::span(m_images).subspan(first, m_firstImages[tab + 1] - first));
    m_strip->setCurrentRow(image - first);
    showInMode(image);
}

void ImagePanel::showInMode(int image) {
    const TiledImage& shown = m_images[image];
    m_view->setImage(shown);
    if (!corpus() || !selectedRow() || job().isRunning()) return; // the images are another row's
    QWidget* page = m_grids;
    if (mode() == Mode::Grids) {
        m_grids->showCandidates(*corpus(), *selectedRow(), shown);
    } else if (mode() == Mode::Limits) {
        m_grids->showLimits(corpus(), *selectedRow(), shown);
    } else if (!m_augmented.empty()) {
        const QSignalBlocker notTheUser(m_tile);
        m_tile->setRange(shown.firstTile, shown.firstTile + static_cast<int>(shown.tiles.size()) - 1);
        const int tile = m_tile->value() - shown.firstTile;
        m_augmentation->setTiles(shown.tiles[tile], m_augmented[image].tiles[tile]);
        page = m_augmentation;
    } else {
        page = m_view;
    }
    m_pages->setCurrentWidget(page);
    setFocusProxy(page);
}

void ImagePanel::showControls() {
    m_boxes->setVisible(mode() == Mode::Tiles &&
                        std::ranges::any_of(m_images, [](const TiledImage& image) { return !image.boxes.empty(); }));
    m_augment->setVisible(mode() == Mode::Tiles);
    for (QSpinBox* box : {m_tile, m_epoch}) box->setVisible(!m_augmented.empty());
}

ImagePanel::Mode ImagePanel::mode() const {
    return static_cast<Mode>(m_mode->currentIndex());
}

} // namespace tilewright
