#include "engine/export/bundle/copy_plan.h"

#include "engine/base/file_sharing.h"
#include "engine/base/parallel.h"
#include "engine/data/media/outside_media.h"

#include <algorithm>
#include <atomic>

namespace tilewright {
namespace fs = std::filesystem;

fs::path CopyPlan::newPlace(const std::string& kind, std::string_view wish) {
    return m_folder / kind / m_names[kind].take(wish);
}

void CopyPlan::add(const fs::path& file, const fs::path& place, const fs::path& root) {
    if (!m_sources.emplace(place.lexically_normal(), file).second || root.empty()) return;
    if (const fs::path real = fs::canonical(file); !liesBelow(real, root)) m_outside.insert(real);
}

bool CopyPlan::has(const fs::path& place) const {
    return m_sources.contains(place.lexically_normal());
}

std::int64_t CopyPlan::copy(int threads, const Job& job) const {
    std::vector<std::pair<std::string_view, std::string_view>> copies(m_sources.begin(), m_sources.end());
    std::ranges::sort(copies); // tends to be the order of the disk
    std::set<fs::path> folders;
    for (const auto& [place, file] : copies) folders.insert(fs::path(place).parent_path());
    for (const fs::path& folder : folders) fs::create_directories(folder);
    std::atomic<std::int64_t> bytes = 0;
    std::atomic<std::int64_t> done = 0;
    parallelFor(count(), threads, [&](std::int64_t index) {
        const auto& [place, file] = copies[index];
        cloneFile(file, place);
        bytes += static_cast<std::int64_t>(fs::file_size(place));
        job.report("Copying the files", ++done, count());
    });
    return bytes;
}

} // namespace tilewright
