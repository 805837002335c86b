#pragma once

#include "widgets/background_job.h"
#include "widgets/explain/step_rows.h"
#include "widgets/panel_parts.h"
#include "widgets/tiles/tiled_image.h"
#include "widgets/tokens/token_text.h"

class QComboBox;

namespace tilewright {

class HeatView;
class TileView;

/// A row as one step got it: its tiles as they were augmented, and the loss that each token had.
class RowView : public MessageStack {
    Q_OBJECT
public:
    RowView();

    void showRow(std::shared_ptr<RunAccess> run, const StepRow& row);
    /// In place of any row.
    void showNote(const QString& note);

private:
    struct Reading {
        std::vector<TiledImage> images;
        std::vector<TokenText> sides; ///< a preference pair has two
        QString note;
    };

    explicit RowView(QWidget* content);
    [[nodiscard]] static Reading read(RunAccess& run, const StepRow& row, const QFont& font, const Job& job);
    void present(Reading reading);

    QWidget* m_pictures;
    TileView* m_tiles;
    QComboBox* m_image;
    HeatView* m_heat;
    QComboBox* m_side;
    QLabel* m_note;
    Reading m_shown;
    BackgroundJob m_job{this};
};

} // namespace tilewright
