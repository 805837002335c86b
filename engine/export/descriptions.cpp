#include "engine/export/descriptions.h"

#include "engine/project/data_kind.h"
#include "engine/project/mapping_settings.h"
#include "engine/project/media_settings.h"
#include "engine/project/setting_list.h"
#include "engine/project/stand_in_model.h"

#include <fmt/format.h>

#include <cmath>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

using namespace setting;

constexpr std::string_view kHeldOutMeta = "meta-val.json";
/// A mapping has done its work once the rows are written.
constexpr auto kMappingKeys = std::apply([](const auto&... each) { return std::array{each.key...}; }, kOfMapping);

/// Empty unless the project was opened from a meta file.
Json openedMeta(const Project& project) {
    if (!fs::is_regular_file(project.source)) return Json::object();
    RecognisedData opened = recogniseData(project.source);
    return opened.kind == DataKind::MetaFile ? std::move(opened.contents) : Json::object();
}

/// `entry` is the opened meta file's, whose keys keep their places.
Json metaEntry(Json entry, const ExportedFile& file, const Project& project) {
    const Settings& settings = project.datasets[file.dataset].settings;
    const double repeat = file.isHeldOut ? 1 : settings[kRepeat];
    const int tiles = settings[kDatasetMaxTiles] > 0        ? settings[kDatasetMaxTiles]
                      : project.settings.has(kMaxTiles.key) ? project.settings[kMaxTiles]
                                                            : 0;
    entry[kRoot.key] = file.root.empty() ? "." : file.root.string();
    entry[kAnnotation.key] = file.file;
    entry[kAugment.key] = settings[kAugment] && !file.isHeldOut;
    if (tiles > 0)
        entry[kDatasetMaxTiles.key] = tiles;
    else
        entry.erase(std::string(kDatasetMaxTiles.key));
    // InternVL refuses 2.0.
    entry[kRepeat.key] = repeat == std::floor(repeat) ? Json(static_cast<int>(repeat)) : Json(repeat);
    entry["length"] = file.rows;
    for (const std::string_view key : kMappingKeys) entry.erase(std::string(key));
    return entry;
}

Json infoEntry(const ExportedFile& file) {
    if (file.kind == RowKind::PlainText) return {{"file_name", file.file}, {"columns", {{"prompt", "text"}}}};
    Json entry{{"file_name", file.file}, {"formatting", "sharegpt"}, {"columns", {{"messages", "messages"}}}};
    const bool isPair = file.kind == RowKind::Pair;
    if (isPair) entry["ranking"] = true;
    for (const auto& [column, isUsed] : {std::pair{"chosen", isPair},
                                         {"rejected", isPair},
                                         {"images", file.columns.images},
                                         {"videos", file.columns.videos},
                                         {"tools", file.columns.tools}})
        if (isUsed) entry["columns"][column] = column;
    entry["tags"] = {
        {"role_tag", "role"},           {"content_tag", "content"},         {"user_tag", "user"},
        {"assistant_tag", "assistant"}, {"observation_tag", "observation"}, {"function_tag", "function_call"},
        {"system_tag", "system"}};
    return entry;
}

/// A meta file has no place for the model, the template, the limits and the stages.
Project projectOf(const Project& source, std::span<const ExportedFile> files, const fs::path& folder) {
    Project project{.settings = withoutStandIn(source.settings), .stages = source.stages};
    for (StageSpec& stage : project.stages) stage.datasets.clear();
    for (const ExportedFile& file : files) {
        const DatasetSpec& dataset = source.datasets[file.dataset];
        if (file.isHeldOut) {
            project.settings.set(kValidation.key, (folder / kHeldOutMeta).string());
            continue;
        }
        Settings settings = dataset.settings;
        for (const std::string_view key : kMappingKeys) settings.unset(key);
        settings.unset(kBundled.key);
        settings.set(kAnnotation.key, (folder / file.file).string());
        settings.set(kRoot.key, (file.root.empty() ? folder : file.root).string());
        project.datasets.push_back({file.name, settings});
        for (std::size_t stage = 0; stage < source.stages.size(); ++stage)
            if (std::ranges::count(source.stages[stage].datasets, dataset.name) > 0)
                project.stages[stage].datasets.push_back(file.name);
    }
    return project;
}

std::vector<std::string> notesOnSettings(const Project& project, ExportFormat format) {
    const std::string_view program = kProgramNames.at(static_cast<std::size_t>(format));
    std::vector<std::string> notes;
    std::vector<std::string_view> names;
    for (const DatasetSpec& dataset : project.datasets) {
        const Settings& settings = dataset.settings;
        const double repeat = settings[kRepeat];
        if (format == ExportFormat::InternVl ? repeat > 1 && repeat != std::floor(repeat)
                                             : repeat != 1 || settings[kAugment] || settings[kDatasetMaxTiles] > 0)
            names.emplace_back(dataset.name);
    }
    if (!names.empty())
        notes.push_back(fmt::format("{} does not take {}, which meta.json has for: {}", program,
                                    format == ExportFormat::InternVl ? "a fractional repeat factor above 1"
                                                                     : "a repeat factor, tile limit or augmentation",
                                    fmt::join(names, ", ")));
    names.clear();
    for (const std::string_view key : {kTemplate.key, kSystemText.key, kSupervise.key, kMaxLength.key})
        if (project.settings.has(key)) names.push_back(key);
    if (!names.empty())
        notes.push_back(fmt::format("These settings change the tokens, and only project.json has them: {}",
                                    fmt::join(names, ", ")));
    return notes;
}

} // namespace

std::vector<std::string> describeFiles(const Corpus& corpus, std::span<const ExportedFile> files, ExportFormat format,
                                       const fs::path& folder) {
    const Project& project = corpus.project();
    const Json opened = openedMeta(project);
    Json trained = Json::object();
    Json heldOut;
    Json info = Json::object();
    for (const ExportedFile& file : files) {
        const Json entry = opened.value(project.datasets[file.dataset].name, Json::object());
        (file.isHeldOut ? heldOut : trained)[file.name] = metaEntry(entry, file, project);
        if (file.kind != RowKind::Unsupported && file.rows > 0) info[file.name] = infoEntry(file);
    }
    saveProject(projectOf(project, files, folder), folder / "project.json");
    writeJson(folder / "meta.json", trained);
    if (!heldOut.is_null()) writeJson(folder / kHeldOutMeta, heldOut);
    if (format == ExportFormat::LlamaFactory) writeJson(folder / kDatasetInfoFile, info);
    return notesOnSettings(project, format);
}

} // namespace tilewright
