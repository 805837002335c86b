#include "app/window/appearance.h"

#include "engine/base/installation.h"
#include "widgets/colours.h"
#include "widgets/plain_text.h"

#include <QApplication>
#include <QImageReader>

namespace tilewright {
namespace {

QPalette darkPalette() {
    const QColor text(0xE6E8EB);
    QPalette palette(QColor(0x454A52), QColor(0x363A40));
    palette.setColor(QPalette::Base, QColor(0x1D1F23));
    palette.setColor(QPalette::AlternateBase, QColor(0x24272B));
    palette.setColor(QPalette::Mid, QColor(0x555A62));
    palette.setColor(QPalette::Highlight, QColor(0x1F78B8));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, QColor(0x8ACDF2));
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, text.darker(190));
    }
    return palette;
}

} // namespace

QPixmap applicationIcon(int side) {
    QImageReader reader(pathText(resourcePath("icon.svg")));
    reader.setScaledSize({side, side});
    return QPixmap::fromImageReader(&reader);
}

void useDarkColours(bool dark) {
    static const QPalette desktop = QApplication::palette();
    QPalette palette = dark ? darkPalette() : desktop;
    palette.setColor(QPalette::PlaceholderText, mutedText(palette)); // notes use it, and need more contrast
    QApplication::setPalette(palette);
}

} // namespace tilewright
