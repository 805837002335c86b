#include "app/window/appearance.h"

#include "engine/base/installation.h"
#include "widgets/colours.h"
#include "widgets/plain_text.h"

#include <QApplication>
#include <QImageReader>
#include <QToolTip>

namespace tilewright {
namespace {

struct Shades {
    QRgb window, button, base, alternate, mid, text, highlight, link;
};

constexpr Shades kLight{0xEFF1F4, 0xF7F8FA, 0xFFFFFF, 0xF5F7F9, 0xB9BFC7, 0x1B1F24, 0x1C4F82, 0x00659E};
constexpr Shades kDark{0x30343A, 0x30343A, 0x1D1F23, 0x24272B, 0x555A62, 0xE6E8EB, 0x24639B, 0x8ACDF2};

QPalette paletteOf(const Shades& shades) {
    QPalette palette{QColor(shades.button), QColor(shades.window)};
    for (const auto role : {QPalette::Base, QPalette::ToolTipBase}) palette.setColor(role, shades.base);
    palette.setColor(QPalette::AlternateBase, shades.alternate);
    palette.setColor(QPalette::Mid, shades.mid);
    palette.setColor(QPalette::Highlight, shades.highlight);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, shades.link);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, shades.text);
        palette.setColor(QPalette::Disabled, role, blend(shades.window, shades.text, 0.42F));
    }
    palette.setColor(QPalette::PlaceholderText, mutedText(palette)); // notes use it, and need more contrast
    return palette;
}

} // namespace

QPixmap applicationIcon(int side) {
    QImageReader reader(pathText(resourcePath("icon.svg")));
    reader.setScaledSize({side, side});
    return QPixmap::fromImageReader(&reader);
}

void useDarkColours(bool dark) {
    const QPalette palette = paletteOf(dark ? kDark : kLight);
    if (palette == QApplication::palette()) return;
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

} // namespace tilewright
