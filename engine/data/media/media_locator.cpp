#include "engine/data/media/media_locator.h"

#include "engine/data/ascii.h"
#include "engine/data/row_index.h"
#include "engine/data/rows/media_fields.h"
#include "engine/hub/web_download.h"
#include "engine/project/media_settings.h"
#include "engine/project/setting_list.h"

#include <unistd.h>

#include <algorithm>
#include <ranges>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

using Locations = std::vector<std::string_view>;

bool isAbsolute(std::string_view location) {
    return location.starts_with('/') || (location.size() > 2 && location.substr(1, 2) == ":/");
}

std::string joined(const fs::path& root, std::string_view location) {
    if (isAbsolute(location) || root.empty()) return std::string(location);
    std::string path;
    path.reserve(root.native().size() + 1 + location.size());
    return std::move(path.append(root.native()).append(root.native().ends_with('/') ? "" : "/").append(location));
}

/// Where a bundle keeps the file, from its root. No two locations share a place.
std::string placeInBundle(std::string_view location) {
    const bool mayLeave = location.find("..") != std::string_view::npos;
    if (!isAbsolute(location) && !(mayLeave && std::ranges::count(fs::path(location), "..") > 0))
        return std::string(location);
    fs::path place = isAbsolute(location) ? ".elsewhere/absolute" : ".elsewhere/relative";
    for (const fs::path& part : fs::path(location).relative_path())
        place /= part == ".." ? "_up" : (part.native().starts_with('_') ? "_" : "") + part.native();
    return place;
}

/// How many of `locations` are in `root`, without their first `skipped` bytes.
std::ptrdiff_t countIn(const fs::path& root, const Locations& locations, std::size_t skipped = 0) {
    return std::ranges::count_if(locations, [&](std::string_view location) {
        return access(joined(root, location.substr(skipped)).c_str(), F_OK) == 0;
    });
}

Locations sampleOf(const RowIndex& rows) {
    constexpr std::int64_t kSampled = 64;
    Locations locations;
    for (std::int64_t image = 0; image < rows.imageCount(); image += (rows.imageCount() / kSampled) + 1) {
        const MediaRef media = rows.media(image);
        if (media.embeddedLength == 0 && !isAddress(media.location))
            locations.push_back(media.location.substr(0, media.location.find(kFrameSeparator)));
    }
    return locations;
}

fs::path guessRoot(const fs::path& beside, const Locations& locations) {
    std::error_code removed;
    const fs::path here = fs::current_path(removed);
    return countIn(here, locations) > countIn(beside, locations) ? here : beside;
}

/// Only a beginning that all share is replaced, so train/1.jpg and test/1.jpg never become one file.
std::string findMovedFolder(const fs::path& root, Locations locations) {
    if (std::ranges::any_of(locations, isAbsolute)) std::erase_if(locations, std::not_fn(isAbsolute));
    if (locations.empty() || countIn(root, locations) > 0) return {};
    std::string_view shared = locations.front();
    for (const std::string_view location : locations)
        shared = {shared.begin(), std::ranges::mismatch(shared, location).in1};

    std::string_view best;
    std::ptrdiff_t most = 0;
    for (auto slash = shared.find('/'); slash != std::string_view::npos; slash = shared.find('/', slash + 1)) {
        if (shared.substr(slash + 1).empty() && slash + 1 == locations.front().size()) break; // a folder of frames
        const std::ptrdiff_t found = countIn(root, locations, slash + 1);
        if (found > most) best = shared.substr(0, slash + 1);
        most = std::max(most, found);
    }
    return std::string(best);
}

} // namespace

bool isAddress(std::string_view location) {
    return equalsIgnoringCase(location.substr(0, 7), "http://") ||
           equalsIgnoringCase(location.substr(0, 8), "https://");
}

std::vector<std::string_view> partsOf(std::string_view location) {
    std::vector<std::string_view> parts;
    for (const auto part : std::views::split(location, kFrameSeparator)) parts.emplace_back(part.begin(), part.end());
    return parts;
}

MediaLocator::MediaLocator(const RowIndex& rows, const Settings& settings)
    : m_root(settings[setting::kRoot]), m_fetched(settings[setting::kFetchedFolder]),
      m_isBundled(settings[setting::kBundled]) {
    if (m_root.empty())
        m_root = guessRoot(rows.folder(), sampleOf(rows));
    else if (!m_isBundled)
        m_moved = findMovedFolder(m_root, sampleOf(rows));
}

std::string MediaLocator::pathOf(std::string_view location) const {
    if (location.find(kFrameSeparator) != std::string_view::npos) {
        std::string paths;
        for (const std::string_view frame : partsOf(location)) paths += pathOf(frame) + kFrameSeparator;
        return paths;
    }
    if (isAddress(location)) return hub::fetchedFileOf(location, m_fetched);
    if (m_isBundled) return joined(m_root, placeInBundle(location));
    if (location.starts_with(m_moved)) location.remove_prefix(m_moved.size());
    return joined(m_root, location);
}

} // namespace tilewright
