#pragma once

#include <functional>

class QWidget;

namespace tilewright {

struct Project;

/// Asks where, and writes the bundle of the project as it is then, in the background.
void showBundleDialog(const std::function<Project()>& currentProject, QWidget* window);

} // namespace tilewright
