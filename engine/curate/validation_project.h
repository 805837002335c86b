#pragma once

#include "engine/data/corpus.h"

namespace tilewright {

/// The datasets of the file that `val` names, with the corpus's settings.
[[nodiscard]] Project validationProject(const Corpus& corpus);

} // namespace tilewright
