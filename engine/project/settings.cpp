#include "engine/project/settings.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/base/number.h"
#include "engine/project/mapping_settings.h"
#include "engine/project/media_settings.h"
#include "engine/project/memory_settings.h"
#include "engine/project/mixture_settings.h"
#include "engine/project/packing_settings.h"
#include "engine/project/precision_settings.h"
#include "engine/project/preference_settings.h"
#include "engine/project/rank_settings.h"
#include "engine/project/record_settings.h"
#include "engine/project/reuse_settings.h"
#include "engine/project/rule_settings.h"
#include "engine/project/score_settings.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

namespace tilewright {
namespace {

template <class T>
SettingSpec makeSpec(const Setting<T>& setting, SettingScope scope) {
    SettingSpec spec{.key = setting.key,
                     .option = setting.option,
                     .scope = scope,
                     .label = setting.label,
                     .unit = setting.unit,
                     .help = setting.help,
                     .defaultValue = T(setting.defaultValue),
                     .minimum = setting.minimum,
                     .maximum = setting.maximum,
                     .path = setting.path};
    for (const auto choice : std::views::split(setting.choices, '|'))
        spec.choices.emplace_back(choice.begin(), choice.end());
    return spec;
}

std::string expectation(const SettingSpec& spec) {
    if (!spec.choices.empty()) return fmt::format("one of {}", fmt::join(spec.choices, ", "));
    if (std::holds_alternative<bool>(spec.defaultValue)) return "true or false";
    if (std::holds_alternative<std::string>(spec.defaultValue)) return "text";
    return fmt::format("a {}number from {} to {}", std::holds_alternative<double>(spec.defaultValue) ? "" : "whole ",
                       spec.minimum, spec.maximum);
}

[[noreturn]] void refuse(const SettingSpec& spec, std::string_view given) {
    fail<UsageError>("{} must be {}, not {}", spec.key, expectation(spec), given);
}

/// `value` in the setting's own type, if it fits the setting.
std::optional<SettingValue> accepted(const SettingSpec& spec, const SettingValue& value) {
    const auto* whole = std::get_if<std::int64_t>(&value);
    const auto* real = std::get_if<double>(&value);
    if (whole == nullptr && real == nullptr) {
        const bool isOffered = spec.choices.empty() || std::ranges::count(spec.choices, toText(value)) > 0;
        return value.index() == spec.defaultValue.index() && isOffered ? std::optional(value) : std::nullopt;
    }
    const double number = whole != nullptr ? static_cast<double>(*whole) : *real;
    if (!(number >= spec.minimum && number <= spec.maximum)) return std::nullopt;
    if (std::holds_alternative<double>(spec.defaultValue)) return number;
    if (!std::holds_alternative<std::int64_t>(spec.defaultValue)) return std::nullopt;
    if (whole != nullptr) return value;
    const bool isExactlyWhole = number == std::trunc(number) && std::abs(number) <= 0x1p53;
    return isExactlyWhole ? std::optional<SettingValue>(static_cast<std::int64_t>(number)) : std::nullopt;
}

SettingValue parsedFor(const SettingSpec& spec, std::string_view text) {
    if (std::holds_alternative<bool>(spec.defaultValue)) {
        if (text == "true" || text == "True" || text == "1") return true;
        if (text == "false" || text == "False" || text == "0") return false;
    } else if (!std::holds_alternative<std::string>(spec.defaultValue)) {
        if (const auto whole = parseNumber<std::int64_t>(text)) return *whole;
        if (const auto real = parseNumber<double>(text)) return *real;
    }
    return std::string(text);
}

} // namespace

std::span<const SettingSpec> allSettings() {
    static const std::vector<SettingSpec> specs = [] {
        std::vector<SettingSpec> all;
        const auto add = [&all](const auto& list, SettingScope scope) {
            std::apply([&](const auto&... each) { (all.push_back(makeSpec(each, scope)), ...); }, list);
        };
        add(setting::kOfProject, SettingScope::Project);
        add(setting::kOfMemory, SettingScope::Project);
        add(setting::kOfRanks, SettingScope::Project);
        add(setting::kOfRecords, SettingScope::Project);
        add(setting::kOfPacking, SettingScope::Project);
        add(setting::kOfReuse, SettingScope::Project);
        add(setting::kOfTunedModel, SettingScope::Project);
        add(setting::kOfMedia, SettingScope::Project);
        add(setting::kOfRules, SettingScope::Project);
        add(setting::kOfSplit, SettingScope::Project);
        add(setting::kOfDataset, SettingScope::Dataset);
        add(setting::kOfDatasetMedia, SettingScope::Dataset);
        add(setting::kOfScores, SettingScope::Dataset);
        add(setting::kOfMapping, SettingScope::Dataset);
        add(setting::kOfStage, SettingScope::Stage);
        add(setting::kOfReplay, SettingScope::Stage);
        add(setting::kOfTuning, SettingScope::Stage);
        add(setting::kOfPrecision, SettingScope::Stage);
        add(setting::kOfPreference, SettingScope::Stage);
        return all;
    }();
    return specs;
}

const SettingSpec* findSpec(std::string_view key) {
    const auto spec = std::ranges::find(allSettings(), key, &SettingSpec::key);
    return spec == allSettings().end() ? nullptr : &*spec;
}

const SettingSpec& specOf(std::string_view key) {
    const SettingSpec* spec = findSpec(key);
    if (spec == nullptr) fail<UsageError>("unknown setting '{}'", key);
    return *spec;
}

std::string toText(const SettingValue& value) {
    return std::visit([](const auto& held) { return fmt::to_string(held); }, value);
}

SettingValue Settings::value(std::string_view key) const {
    const auto found = m_values.find(key);
    return found != m_values.end() ? found->second : specOf(key).defaultValue;
}

bool Settings::has(std::string_view key) const {
    return m_values.contains(key);
}

void Settings::set(std::string_view key, const SettingValue& value) {
    const SettingSpec& spec = specOf(key);
    std::optional<SettingValue> fitting = accepted(spec, value);
    if (!fitting) refuse(spec, fmt::format("'{}'", toText(value)));
    m_values.insert_or_assign(std::string(key), std::move(*fitting));
}

void Settings::setFromText(std::string_view key, std::string_view text) {
    set(key, parsedFor(specOf(key), text));
}

void Settings::setFromJson(std::string_view key, const Json& value) {
    const SettingSpec& spec = specOf(key);
    if (value.is_structured()) refuse(spec, fmt::format("an {}", value.type_name()));
    if (value.is_null()) return unset(key);
    if (value.is_boolean()) return set(key, value.get<bool>());
    setFromText(key, value.is_string() ? value.get<std::string>() : value.dump());
}

void Settings::unset(std::string_view key) {
    m_values.erase(std::string(specOf(key).key));
}

Settings Settings::under(const Settings& upper) const {
    Settings merged = *this;
    if (upper.has(setting::kEpochs.key)) merged.unset(setting::kSteps.key);
    for (const auto& [key, value] : upper.m_values) merged.m_values.insert_or_assign(key, value);
    return merged;
}

Json Settings::toJson() const {
    Json object = Json::object();
    for (const SettingSpec& spec : allSettings())
        if (has(spec.key)) std::visit([&](const auto& held) { object[std::string(spec.key)] = held; }, value(spec.key));
    return object;
}

} // namespace tilewright
