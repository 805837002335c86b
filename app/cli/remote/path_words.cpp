#include "app/cli/remote/path_words.h"

#include "engine/data/ascii.h"
#include "engine/project/settings.h"

#include <algorithm>

namespace tilewright {
namespace {

const SettingSpec* settingOf(std::string_view option) {
    const auto found = std::ranges::find(allSettings(), option, &SettingSpec::option);
    return found != allSettings().end() ? &*found : nullptr;
}

/// The engine's commands are declared in the engine, so a flag that may stand before DATA or RUN is named here.
bool isFlag(std::string_view option) {
    const SettingSpec* setting = settingOf(option);
    return isOneOf(option, {"--json", "--resume", "--detach", "--dry-run", "--parts", "--quick", "--no-wait",
                            "--take-edits", "--forget-changes", "--held-out", "--more-rows"}) ||
           (setting != nullptr && std::holds_alternative<bool>(setting->defaultValue));
}

bool takesPath(std::string_view option) {
    const SettingSpec* setting = settingOf(option);
    return isOneOf(option, {"--out", "--edits-from", "--image", "--origin", "--python-from"}) ||
           (setting != nullptr && setting->path != PathKind::None);
}

} // namespace

std::vector<PathWord> pathWordsIn(std::span<const std::string> words) {
    std::vector<PathWord> paths;
    for (std::size_t index = 1; index < words.size(); ++index) {
        const std::string& word = words[index];
        const std::string option = word.substr(0, word.find('='));
        if (word == "--") continue;
        if (!word.starts_with("--")) {
            paths.push_back({index, "", word});
        } else if (option != word) {
            if (takesPath(option)) paths.push_back({index, option, word.substr(option.size() + 1)});
        } else if (!isFlag(option) && index + 1 < words.size() && !words[index + 1].starts_with("--")) {
            ++index;
            if (takesPath(option)) paths.push_back({index, option, words[index]});
        }
    }
    return paths;
}

} // namespace tilewright
