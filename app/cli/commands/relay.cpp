#include "app/cli/commands/commands.h"

#include "engine/remote/protocol.h"
#include "engine/remote/relay.h"

namespace tilewright {

Command relayCommand() {
    return {.name = kRelayCommand,
            .summary = "Answer a window on another machine; `open HOST:RUN` starts it through ssh",
            .arguments = {{"RUN", ArgumentKind::Required, "", "A run's folder"}},
            .run = [](const Arguments& arguments) {
                relayRun({arguments.text("RUN")});
                return 0;
            }};
}

} // namespace tilewright
