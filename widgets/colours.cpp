#include "widgets/colours.h"

#include <array>
#include <cmath>

namespace tilewright {
namespace {

constexpr std::array<QRgb, 8> kOnLight{0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00, 0xF0E442, 0x808080};
constexpr std::array<QRgb, 8> kOnDark{0x2E93D6, 0xE69F00, 0x1DB98D, 0xCC79A7, 0x8ACDF2, 0xF07A2A, 0xF0E442, 0xA0A0A0};

} // namespace

QColor blend(const QColor& from, const QColor& to, float share) {
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share), std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

bool isDark(const QPalette& palette) {
    return palette.color(QPalette::Base).lightness() < palette.color(QPalette::Text).lightness();
}

QColor colourOf(Hue hue, const QPalette& palette) {
    return {(isDark(palette) ? kOnDark : kOnLight).at(static_cast<std::size_t>(hue))};
}

QColor tintOf(Hue hue, const QPalette& palette, float strength) {
    return blend(palette.color(QPalette::Base), colourOf(hue, palette), strength);
}

QColor mutedText(const QPalette& palette) {
    return blend(palette.color(QPalette::Base), palette.color(QPalette::Text), 0.65F);
}

Hue seriesHue(int index) {
    return static_cast<Hue>(index % kSeriesHues);
}

} // namespace tilewright
