#include "app/cli/command.h"

#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/number.h"

namespace tilewright {

Arguments::Arguments(Values values) : m_values(std::move(values)) {
    for (const std::string& each : all("--set")) {
        const std::string_view assignment = each;
        const std::size_t equals = assignment.find('=');
        if (equals == std::string_view::npos) fail<UsageError>("--set takes KEY=VALUE, not '{}'", assignment);
        const std::size_t colon = assignment.rfind(':', equals);
        const bool isAimed = colon != std::string_view::npos;
        const std::string_view key = assignment.substr(0, equals).substr(isAimed ? colon + 1 : 0);
        Settings aimed;
        (isAimed ? aimed : m_overrides).setFromText(key, assignment.substr(equals + 1));
        if (isAimed)
            m_aimedOverrides.push_back({std::string(assignment.substr(0, colon)), std::string(key), aimed.value(key)});
    }
    for (const SettingSpec& spec : allSettings()) {
        try {
            if (has(spec.option)) m_overrides.setFromText(spec.key, text(spec.option));
        } catch (const UsageError& error) {
            fail<UsageError>("{}: {}", spec.option, error.what());
        }
    }
}

bool Arguments::has(std::string_view name) const {
    return m_values.contains(name);
}

std::string Arguments::text(std::string_view name) const {
    return has(name) ? all(name).back() : std::string();
}

std::vector<std::string> Arguments::all(std::string_view name) const {
    const auto found = m_values.find(name);
    return found != m_values.end() ? found->second : std::vector<std::string>();
}

std::optional<std::int64_t> Arguments::integer(std::string_view name, std::int64_t minimum) const {
    if (!has(name)) return std::nullopt;
    const std::string given = text(name);
    const auto number = parseNumber<std::int64_t>(given);
    if (!number || *number < minimum)
        fail<UsageError>("{} must be a whole number of at least {}, not '{}'", name, minimum, given);
    return number;
}

Project Arguments::overridden(Project project) const {
    project = withOverrides(std::move(project), m_overrides);
    for (const AimedOverride& aimed : m_aimedOverrides) project = withOverride(std::move(project), aimed);
    return project;
}

Project Arguments::project() const {
    return overridden(openProject(text("DATA")));
}

Job Arguments::job() const {
    return progressJob();
}

} // namespace tilewright
