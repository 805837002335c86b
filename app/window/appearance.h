#pragma once

#include <QPixmap>

namespace tilewright {

/// A picture cut into tiles.
[[nodiscard]] QPixmap applicationIcon(int side);

/// Otherwise light ones.
void useDarkColours(bool dark);

} // namespace tilewright
