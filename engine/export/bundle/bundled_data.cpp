#include "engine/export/bundle/bundled_data.h"

#include "engine/data/media/media_locator.h"
#include "engine/data/media/outside_media.h"
#include "engine/data/row_index.h"
#include "engine/data/sources/folder_listing.h"
#include "engine/project/media_settings.h"
#include "engine/project/setting_list.h"

#include <unistd.h>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t kMediaPerReport = 1024;

bool isReadableFile(const fs::path& path) {
    std::error_code absent;
    return fs::is_regular_file(path, absent) && access(path.c_str(), R_OK) == 0;
}

} // namespace

std::vector<DatasetSpec> BundledData::add(const Corpus& corpus, const Job& job) {
    std::vector<DatasetSpec> datasets = corpus.project().datasets;
    for (int dataset = 0; DatasetSpec& spec : datasets) spec.settings = addDataset(corpus, dataset++, job);
    return datasets;
}

fs::path BundledData::addSource(const fs::path& source, const std::string& name) {
    fs::path& place = m_sources[source];
    if (!place.empty()) return place;
    place = m_plan->newPlace("data", name);
    if (!fs::is_directory(source)) {
        m_plan->add(source, place /= source.filename());
        return place;
    }
    const FolderListing listing = listFolder(source);
    const fs::path root = fs::canonical(source);
    for (const auto* files : {&listing.pictures, &listing.texts})
        for (const std::string& file : *files) {
            if (isReadableFile(source / file)) {
                m_plan->add(source / file, place / file, root);
            } else { // its name alone makes a row, and so a broken link keeps the rows' numbers
                fs::create_directories((place / file).parent_path());
                fs::create_symlink(".missing", place / file);
            }
        }
    return place;
}

Settings BundledData::addDataset(const Corpus& corpus, int dataset, const Job& job) {
    const DatasetSpec& spec = corpus.project().datasets[dataset];
    const RowIndex& rows = corpus.index(dataset);
    const MediaLocator here(rows, corpus.settings().under(spec.settings));
    const fs::path source = addSource(rows.source(), spec.name);
    const bool isOwnRoot = here.root() == rows.source() && here.movedFolder().empty();
    fs::path& root = m_roots[{here.root(), here.movedFolder()}];
    if (root.empty()) root = isOwnRoot ? source : m_plan->newPlace("media", spec.name);
    fs::create_directories(root); // else it would be looked for in the working directory

    Settings settings = spec.settings;
    settings.set(setting::kAnnotation.key, source.string());
    settings.set(setting::kRoot.key, root.string());
    settings.set(setting::kBundled.key, true);
    const fs::path fetched = m_plan->folder() / "fetched";
    Settings located = settings;
    located.set(setting::kFetchedFolder.key, fetched.string());
    const MediaLocator there(rows, located);

    const fs::path realRoot = fs::weakly_canonical(fs::absolute(here.root()));
    for (std::int64_t item = 0; item < rows.imageCount(); ++item) {
        if (item % kMediaPerReport == 0) job.report("Locating the media of " + spec.name, item, rows.imageCount());
        const MediaRef media = rows.media(item);
        if (media.embeddedLength > 0) continue;
        for (const std::string_view part : partsOf(media.location)) {
            if (isAddress(part)) m_fetched = fetched;
            if (!part.empty())
                addMedia(here.pathOf(part), there.pathOf(part), media.facts.kind, isAddress(part) ? "" : realRoot);
        }
    }
    return settings;
}

void BundledData::addMedia(const fs::path& path, const fs::path& place, MediaKind kind, const fs::path& root) {
    if (m_plan->has(place)) return;
    if (isReadableFile(path)) return m_plan->add(path, place, root);
    if (std::error_code absent; !fs::is_directory(path, absent)) {
        m_missing.insert(path);
        return;
    }
    fs::create_directories(place);
    if (kind != MediaKind::Video) return;
    for (const fs::path& frame : filesAt(path)) m_plan->add(frame, place / frame.filename(), root);
}

} // namespace tilewright
