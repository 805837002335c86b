#include "app/cli/commands/curate_find.h"

#include "app/cli/terminal.h"
#include "engine/base/json.h"
#include "engine/curate/filter.h"
#include "engine/project/data_kind.h"

#include <fmt/core.h>

namespace tilewright {
namespace {

int manageFilters(const Arguments& arguments) {
    if (arguments.has("--save") != arguments.has("--where")) fail<UsageError>("--save and --where go together");
    Project project = openProject(arguments.text("DATA")); // without the overrides, which are not to be stored
    if (arguments.has("--save") || arguments.has("--remove")) {
        if (std::filesystem::is_directory(project.source) ||
            recogniseData(project.source).kind != DataKind::ProjectFile)
            fail("{}: filters are saved in a project file, and this is none", project.source.string());
        if (arguments.has("--remove") && project.filters.erase(arguments.text("--remove")) == 0)
            fail<UsageError>("the project has no saved filter '{}'", arguments.text("--remove"));
        if (arguments.has("--save")) {
            project.filters[arguments.text("--save")] = arguments.text("--where");
            const auto corpus = openWithAnyModel(arguments.overridden(project), MediaCheck::Cached, arguments.job());
            const Filter checked("filter:" + filterWord(arguments.text("--save")), openTable(corpus));
        }
        saveProject(project, project.source);
    }
    if (arguments.json())
        fmt::print("{}", jsonLine(project.filters));
    else
        for (const auto& [name, filter] : project.filters) fmt::print("{}: {}\n", printable(name), printable(filter));
    return 0;
}

} // namespace

Command curateFiltersCommand() {
    return {.name = "curate filters",
            .summary = "List, save or remove the project's filters",
            .groups = {.data = true},
            .arguments = {{"--save", ArgumentKind::Optional, "NAME",
                           "Save --where under this name, for use as filter:NAME"},
                          {"--where", ArgumentKind::Optional, "FILTER", "The filter to save"},
                          {"--remove", ArgumentKind::Optional, "NAME", "Remove this filter"}},
            .run = manageFilters};
}

} // namespace tilewright
