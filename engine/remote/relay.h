#pragma once

#include "engine/project/run_folder.h"

namespace tilewright {

/// The host's end of a RemoteRun: answers the questions on standard input until that ends. Only reads the run.
void relayRun(const RunFolder& run);

} // namespace tilewright
