#pragma once

#include <filesystem>
#include <functional>
#include <vector>

class QWidget;

namespace tilewright {

/// Lists what MediaOutsideRoots refused to copy, and calls `onConsent` if the user agrees.
void askAboutOutsideFiles(const std::vector<std::filesystem::path>& files, QWidget* parent,
                          const std::function<void()>& onConsent);

} // namespace tilewright
