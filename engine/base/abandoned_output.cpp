#include "engine/base/abandoned_output.h"

#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <vector>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> entriesOf(const fs::path& folder) {
    std::error_code absent;
    return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

bool isAbandoned(const fs::path& entry, const std::string& output, std::string_view mark) {
    const std::string name = entry.filename();
    const std::string prefix = ("." + output).append(mark);
    if (!name.starts_with(prefix)) return false;
    pid_t owner = 0;
    const char* end = name.data() + name.size();
    if (std::from_chars(name.data() + prefix.size(), end, owner).ptr != end || owner <= 0) return false;
    return owner == gettid() || (kill(owner, 0) != 0 && errno == ESRCH); // a new container repeats the old one's ids
}

} // namespace

void recoverAbandonedOutput(const fs::path& destination) {
    const fs::path folder = (fs::weakly_canonical(fs::absolute(destination)) / "").parent_path();
    for (const fs::path& beside : entriesOf(folder.parent_path()))
        if (isAbandoned(beside, folder.filename(), kPartialMark)) fs::remove_all(beside);
    for (const fs::path& inside : entriesOf(folder)) {
        if (isAbandoned(inside, "output", kPartialMark)) fs::remove_all(inside);
        if (!isAbandoned(inside, "output", kWholeMark)) continue;
        for (const fs::path& entry : entriesOf(inside)) fs::rename(entry, folder / entry.filename());
        fs::remove(inside);
    }
}

} // namespace tilewright
