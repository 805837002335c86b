#pragma once

#include "engine/export/media_copier.h"

namespace tilewright {

/// Runs `write`, which fills an output folder and may copy media, and words a stop or a refusal for the terminal.
void writeOrExplain(const auto& write) {
    try {
        write();
    } catch (const Cancelled&) {
        fail("stopped, and nothing was written");
    } catch (const MediaOutsideRoots& error) {
        fail("{}. If they may be copied, pass --copy-outside", error.what());
    }
}

} // namespace tilewright
