#include "app/cli/commands/commands.h"

#include "app/cli/commands/curate_edits.h"
#include "app/cli/commands/curate_find.h"
#include "app/cli/commands/curate_scores.h"
#include "app/cli/commands/run_commands.h"
#include "app/cli/engine_commands.h"

#include <algorithm>

namespace tilewright {

std::vector<Command> allCommands() {
    std::vector<Command> commands{
        openCommand(),
        checkCommand(),
        fetchCommand(),
        showCommand(),
        packCommand(),
        importCommand(),
        bundleCommand(),
        curateFindCommand(),
        curateRulesCommand(),
        curateGroupsCommand(),
        curateFieldsCommand(),
        curateFiltersCommand(),
        curateMixCommand(),
        curateCommand(), // after its verbs, since the first match runs
        tokenizerEncodeCommand(),
        tokenizerDecodeCommand(),
        tokenizerAddFrontCommand(),
        tokenizerTrainCommand(),
        curvesCommand(),
    };
    for (const std::vector<Command>& verbs : {curateEditCommands(), curateScoreCommands()})
        commands.insert(std::ranges::find(commands, tokenizerEncodeCommand().name, &Command::name), verbs.begin(),
                        verbs.end());
    for (const engine_command::Title& title : engine_command::kAll) commands.push_back({title.name, title.summary});
    std::vector<Command> steering = runOrderCommands();
    steering.insert(steering.end(), {steerCommand(), explainCommand(), branchCommand()});
    commands.insert(std::ranges::find(commands, engine_command::kScore.name, &Command::name), steering.begin(),
                    steering.end());
    commands.push_back(relayCommand());
    return commands;
}

} // namespace tilewright
