#include "engine/remote/mirrored_files.h"

#include "engine/data/ascii.h"
#include "engine/data/hash.h"

#include <algorithm>
#include <cctype>
#include <ranges>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

bool isPlainPart(std::string_view part) {
    constexpr std::size_t kLongest = 100;
    const auto isPlain = [](unsigned char each) {
        return std::isalnum(each) != 0 || each == '.' || each == '-' || each == '_';
    };
    return !part.empty() && part.size() <= kLongest && !part.starts_with('.') && std::ranges::all_of(part, isPlain);
}

bool isBaseModel(std::string_view folder) {
    return folder == "base" || folder.starts_with("base-");
}

void addFiles(const fs::path& top, const fs::path& folder, std::vector<std::string>& names) {
    std::error_code gone; // an engine prunes checkpoints meanwhile
    for (fs::directory_iterator entry(top / folder, gone); entry != fs::directory_iterator(); entry.increment(gone)) {
        const fs::path name = folder / entry->path().filename();
        if (isMirrored(name.native())) {
            if (entry->is_regular_file(gone)) names.push_back(name);
        } else if (name == "checkpoints" || folder == "checkpoints" || (folder.empty() && isBaseModel(name.native()))) {
            addFiles(top, name, names);
        }
    }
}

} // namespace

bool isMirrored(std::string_view name) {
    std::vector<std::string_view> parts;
    for (const auto part : std::views::split(name, '/')) parts.emplace_back(part.begin(), part.end());
    if (parts.empty() || !std::ranges::all_of(parts, isPlainPart)) return false;
    if (parts.size() == 1)
        return isOneOf(
            name, {"project.json", "data.json", "metrics.jsonl", "events.jsonl", "generations.jsonl", "engine.log"});
    if (parts.size() == 2)
        return isBaseModel(parts[0]) &&
               isOneOf(fs::path(name).extension().native(), {".json", ".jinja", ".txt", ".model", ".tiktoken"});
    return parts.size() == 3 && parts[0] == "checkpoints" && isOneOf(parts[2], {"progress.json", "keep"});
}

bool grows(std::string_view name) {
    return name.ends_with(".jsonl") || name.ends_with(".log");
}

std::vector<std::string> mirroredFilesIn(const fs::path& folder) {
    std::vector<std::string> names;
    addFiles(folder, {}, names);
    return names;
}

std::uint64_t hashBefore(const File& file, std::uint64_t offset) {
    const std::uint64_t count = std::min<std::uint64_t>(offset, 4096);
    return hashOf(file.read(offset - count, count));
}

} // namespace tilewright
