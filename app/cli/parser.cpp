#include "app/cli/parser.h"

#include "engine/base/error.h"
#include "engine/project/memory_settings.h"
#include "engine/project/rank_settings.h"
#include "engine/project/record_settings.h"
#include "engine/project/setting_list.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

namespace tilewright {
namespace {

bool offers(const OptionGroups& groups, const SettingSpec& spec) {
    using namespace setting;
    const auto isAmong = [&spec](std::initializer_list<std::string_view> keys) {
        return std::ranges::count(keys, spec.key) > 0;
    };
    if (spec.option.empty()) return false;
    if (isAmong({kDevice.key, kDtype.key, kMemoryLimit.key})) return groups.device;
    if (spec.scope == SettingScope::Stage || isAmong({kValidation.key, kSaveEvery.key, kAcceptExcluded.key, kRanks.key,
                                                      kValidateEvery.key, kSampleEvery.key, kKeepLast.key}))
        return groups.training;
    return groups.data ||
           (groups.model && isAmong({kModel.key, kTemplate.key, kMinTiles.key, kMaxTiles.key, kThreads.key}));
}

std::string valueNameOf(const SettingSpec& spec) {
    if (!spec.choices.empty()) return fmt::to_string(fmt::join(spec.choices, "|"));
    if (spec.path == PathKind::Folder) return "DIR";
    if (spec.path == PathKind::NameOrFolder) return "DIR|NAME";
    if (std::holds_alternative<std::string>(spec.defaultValue)) return "TEXT";
    return std::holds_alternative<double>(spec.defaultValue) ? "X" : "N";
}

/// Every value stays text here: the settings and Arguments know the types.
CLI::Option* declare(CLI::App& app, const ArgumentSpec& argument) {
    const std::string name(argument.name);
    CLI::Option* option = argument.kind == ArgumentKind::Flag
                              ? app.add_flag(name)->disable_flag_override()
                              : app.add_option(name)->type_name(std::string(argument.valueName));
    option->description(std::string(argument.help))->required(argument.kind == ArgumentKind::Required);
    if (option->get_positional() && argument.kind == ArgumentKind::Repeated)
        option->expected(1, -1)->allow_extra_args();
    return option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void declareSettings(CLI::App& app, const OptionGroups& groups) {
    for (const SettingSpec& spec : allSettings()) {
        if (!offers(groups, spec) || app.get_option_no_throw(std::string(spec.option)) != nullptr) continue;
        const bool isFlag = std::holds_alternative<bool>(spec.defaultValue);
        declare(app, {spec.option, isFlag ? ArgumentKind::Flag : ArgumentKind::Optional, valueNameOf(spec), spec.help})
            ->group("Settings");
    }
    if (groups.data || groups.model)
        declare(app, {"--set", ArgumentKind::Repeated, "KEY=VALUE",
                      "Any setting of the project file; NAME:KEY=VALUE for one dataset or stage"})
            ->group("Settings");
}

void declareAll(CLI::App& app, const Command& command) {
    if (command.groups.data)
        declare(app, {"DATA", ArgumentKind::Required, "", "A project file, an InternVL meta file or a dataset"});
    for (const ArgumentSpec& argument : command.arguments) declare(app, argument);
    declare(app, {"--json", ArgumentKind::Flag, "", "Print the results as JSON"});
    declareSettings(app, command.groups);
}

} // namespace

std::string definitionOf(const Command& command) {
    CLI::App app;
    app.set_help_flag();
    declareAll(app, command);
    std::string lines = fmt::format("command\t{}\t{}\n", command.name, command.summary);
    for (const CLI::Option* option : app.get_options()) {
        const char* kind = option->get_required() ? "required" : "optional";
        lines += fmt::format("{}\t{}\t{}\t{}\t{}\n", option->get_group() == "Settings" ? "setting" : kind, command.name,
                             option->get_name(), option->get_type_name(), option->get_description());
    }
    return lines;
}

std::optional<Arguments> parseArguments(const Command& command, std::span<char* const> words) {
    CLI::App app(std::string(command.summary), fmt::format("tilewright {}", command.name));
    app.get_formatter()->column_width(32);
    declareAll(app, command);
    try {
        app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::CallForHelp&) {
        fmt::print("{}", app.help());
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        fail<UsageError>("{}; see `{} --help`", error.what(), app.get_name());
    }
    Arguments::Values values;
    for (const CLI::Option* option : app.get_options())
        if (option->count() > 0) values[option->get_name()] = option->results();
    return Arguments(std::move(values));
}

} // namespace tilewright
