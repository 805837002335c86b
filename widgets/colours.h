#pragma once

#include <QColor>
#include <QPalette>

#include <cstdint>

namespace tilewright {

/// The Okabe-Ito colours, which stay apart under every common kind of colour blindness.
enum class Hue : std::uint8_t { Blue, Orange, Green, Purple, Sky, Vermillion, Yellow, Grey };

[[nodiscard]] QColor blend(const QColor& from, const QColor& to, float share);
[[nodiscard]] bool isDark(const QPalette& palette);

/// For lines, marks and bars on the palette's base colour.
[[nodiscard]] QColor colourOf(Hue hue, const QPalette& palette);

/// A background on which the palette's text stays readable, up to a `strength` of about 0.5.
[[nodiscard]] QColor tintOf(Hue hue, const QPalette& palette, float strength = 0.2F);

/// For text of second rank.
[[nodiscard]] QColor mutedText(const QPalette& palette);

inline constexpr int kSeriesHues = 6; ///< yellow and grey make poor lines

/// The hue of the series number `index`, such as a stage or a dataset.
[[nodiscard]] Hue seriesHue(int index);

} // namespace tilewright
