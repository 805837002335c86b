#pragma once

#include "engine/project/settings.h"

#include <QString>

namespace tilewright {

struct SettingGroup {
    QString title;
    SettingScope scope = SettingScope::Project;
    std::vector<const SettingSpec*> specs;
};

/// Every setting, in the order of the form.
[[nodiscard]] std::vector<SettingGroup> settingGroups();

/// Such as "1 to 1,024 tiles". Empty for free text, a choice and a switch.
[[nodiscard]] QString rangeText(const SettingSpec& spec);
/// What the setting does, then its range and its key.
[[nodiscard]] QString explanationOf(const SettingSpec& spec);
[[nodiscard]] QString valueText(const SettingValue& value);

} // namespace tilewright
