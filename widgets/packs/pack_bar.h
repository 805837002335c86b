#pragma once

#include "widgets/packs/pack_axis.h"
#include "widgets/packs/pack_model.h"

class QPainter;
class QPalette;

namespace tilewright {

/// Its dataset's, in one of two shades.
[[nodiscard]] QColor sampleColour(const PackContents& pack, int sample, const QPalette& palette);
/// So that a selected sample shows, however short.
[[nodiscard]] QRectF atLeastAMark(const QRectF& box);

/// A segment for each sample, with those of the row `outlined` outlined.
void paintPackBar(QPainter& painter, const QRectF& bar, const PackContents& pack, const PackAxis& axis,
                  std::optional<std::int64_t> outlined, const QPalette& palette);

} // namespace tilewright
