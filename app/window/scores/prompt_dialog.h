#pragma once

#include "engine/scores/judge_prompt.h"

class QWidget;

namespace tilewright {

/// Edits the project's prompts for one criterion, a domain at a time. Unsaved edits outlive a crash.
void showPromptDialog(const std::filesystem::path& folder, const std::string& criterion, QWidget* parent);

} // namespace tilewright
