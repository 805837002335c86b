#pragma once

#include "engine/scores/judging.h"
#include "widgets/run/command_line.h"

namespace tilewright {

class ScoreForm;

/// The `curate` command that does what the form says. It names a variable in place of a key.
[[nodiscard]] CommandMaker scoreCommand(const ScoreForm& form, JudgeOrder order, const Project& project);

} // namespace tilewright
