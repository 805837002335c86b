#pragma once

class QMainWindow;

namespace tilewright {

/// With the manual, the list of the window's shortcuts, and the version and licences.
void addHelpMenu(QMainWindow& window);

} // namespace tilewright
