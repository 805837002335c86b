#include "engine/data/media/outside_media.h"

#include "engine/base/parallel.h"
#include "engine/data/media/media_locator.h"
#include "engine/data/rows/media_fields.h"
#include "engine/project/setting_list.h"

#include <atomic>
#include <mutex>
#include <set>

namespace tilewright {
namespace fs = std::filesystem;

bool liesBelow(const fs::path& file, const fs::path& folder) {
    const fs::path relative = file.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

std::vector<fs::path> filesAt(const fs::path& path) {
    if (!fs::is_directory(path)) return {path};
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(path))
        if (entry.is_regular_file() && mediaKindOf(entry.path().filename().native())) files.push_back(entry);
    return files;
}

std::vector<fs::path> pathsOf(const MediaSource& source) {
    std::vector<fs::path> paths;
    for (const std::string_view part : partsOf(source.path.native()))
        if (!part.empty()) paths.emplace_back(part);
    return paths;
}

std::vector<fs::path> mediaOutsideRoots(const Corpus& corpus, std::span<const std::int64_t> rows, const Job& job) {
    std::vector<fs::path> roots(corpus.project().datasets.size());
    for (int dataset = 0; dataset < std::ssize(roots); ++dataset)
        if (corpus.pictures(dataset) != nullptr) roots[dataset] = fs::weakly_canonical(corpus.mediaRoot(dataset));
    std::set<fs::path> outside;
    std::mutex mutex;
    std::atomic<std::int64_t> done = 0;
    parallelFor(std::ssize(rows), corpus.settings()[setting::kThreads], [&](std::int64_t at) {
        for (const MediaSource& source : corpus.mediaSources(rows[at])) {
            if (source.embedded.length > 0 || isAddress(source.alias)) continue; // the user asked to fetch that
            for (const fs::path& path : pathsOf(source))
                for (const fs::path& file : filesAt(path)) {
                    const fs::path real = fs::weakly_canonical(file);
                    if (liesBelow(real, roots[corpus.summary(rows[at]).dataset])) continue;
                    const std::scoped_lock lock(mutex);
                    outside.insert(real);
                }
        }
        if (++done % 1024 == 0) job.report("Locating the media", done, std::ssize(rows));
    });
    return {outside.begin(), outside.end()};
}

} // namespace tilewright
