#include "engine/remote/mirror.h"

#include "engine/base/installation.h"
#include "engine/data/hash.h"
#include "engine/remote/mirrored_files.h"
#include "engine/remote/protocol.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <thread>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMostFiles = 100'000;
constexpr std::uint64_t kMostBytes = std::uint64_t{8} << 30U;

/// Whoever has it may change the folder.
File takeTurn(const fs::path& folder, const Job& job) {
    fs::create_directories(folder);
    fs::permissions(folder.parent_path(), fs::perms::owner_all);
    File turn = File::openToAppend(folder.parent_path() / ".turn");
    while (flock(turn.descriptor(), LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) failWithErrno(folder);
        if (job.stop.stop_requested()) throw Cancelled();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return turn;
}

void requireSound(const RunListing& listing) {
    std::uint64_t bytes = 0;
    for (const ListedFile& file : listing.files) {
        if (!isMirrored(file.name)) fail("the host offers a file that is no part of a run, and nothing was taken");
        bytes += std::min(file.size, kMostBytes + 1);
    }
    if (listing.files.size() > kMostFiles || bytes > kMostBytes)
        fail("the run's records are over the limit of {} files and {} GiB", kMostFiles, kMostBytes >> 30U);
}

/// A whole copy has the time of its original.
fs::file_time_type timeOf(const ListedFile& listed) {
    return fs::file_time_type(fs::file_time_type::duration(listed.modified));
}

bool isCurrent(const fs::path& copy, const ListedFile& listed) {
    std::error_code absent;
    return fs::file_size(copy, absent) == listed.size && fs::last_write_time(copy, absent) == timeOf(listed);
}

void removeUnlisted(const fs::path& folder, const RunListing& listing) {
    std::vector<std::string_view> listed;
    listed.reserve(listing.files.size());
    for (const ListedFile& file : listing.files) listed.push_back(file.name);
    std::ranges::sort(listed);
    for (const std::string& name : mirroredFilesIn(folder)) {
        if (std::ranges::binary_search(listed, std::string_view(name))) continue;
        fs::remove(folder / name);
        std::error_code notEmpty;
        if (fs::path(name).has_parent_path()) fs::remove((folder / name).parent_path(), notEmpty);
    }
}

} // namespace

RunFolder mirrorOf(const RunAddress& run) {
    const fs::path path = (fs::path(run.path) / "").lexically_normal().parent_path();
    const std::string name = path.filename();
    return {userCacheFolder() / "tilewright/remote" / fmt::format("{:016x}", hashOf(path.native(), hashOf(run.host))) /
            (name.empty() || name.starts_with('.') ? "run" : name)};
}

void Mirror::update(const Job& job) {
    const File turn = takeTurn(m_folder.path, job);
    const auto listing = m_link->ask<RunListing>(job, Question::List);
    requireSound(listing);
    removeUnlisted(m_folder.path, listing);
    for (const ListedFile& listed : listing.files) {
        if (isCurrent(m_folder.path / listed.name, listed)) continue;
        if (grows(listed.name))
            extend(listed, job);
        else
            replace(listed, job);
    }
    // In this order, no reader meets a running state without an engine.
    if (listing.hasEngine) showEngine(true);
    if (!m_folder.exists() || readFile(m_folder.statusFile()) != listing.status)
        writeFile(m_folder.statusFile(), listing.status);
    showEngine(listing.hasEngine);
}

void Mirror::replace(const ListedFile& listed, const Job& job) const {
    const auto bytes = m_link->ask<std::optional<std::string>>(job, Question::Read, FileTail{listed.name});
    if (!bytes || bytes->size() != listed.size) return; // it has changed since, and the next listing says how
    const fs::path copy = m_folder.path / listed.name;
    fs::create_directories(copy.parent_path());
    writeFile(copy, *bytes);
    fs::last_write_time(copy, timeOf(listed));
}

void Mirror::extend(const ListedFile& listed, const Job& job) const {
    const fs::path copy = m_folder.path / listed.name;
    const File writing = File::openToAppend(copy);
    const File reading = File::openToRead(copy);
    std::uint64_t offset = std::min<std::uint64_t>(reading.size(), listed.size);
    for (std::uint64_t back = 16384;;) {
        job.report("Fetching " + listed.name, static_cast<std::int64_t>(offset),
                   static_cast<std::int64_t>(listed.size));
        const auto bytes = m_link->ask<std::optional<std::string>>(
            job, Question::Read, FileTail{listed.name, offset, hashBefore(reading, offset)});
        if (!bytes) { // a resume has cut it back: look further back for what both still have
            if (offset == 0) return;
            offset -= std::min(offset, std::exchange(back, 4 * back));
            continue;
        }
        if (reading.size() > offset) fs::resize_file(copy, offset);
        const std::string_view listedPart = std::string_view(*bytes).substr(0, listed.size - offset);
        writing.write(listedPart);
        offset += listedPart.size();
        if (offset == listed.size) return fs::last_write_time(copy, timeOf(listed));
        if (listedPart.empty()) return;
    }
}

/// A lock of the open file, unlike a process's, is seen from the process that holds it too.
void Mirror::showEngine(bool hasEngine) {
    if (!hasEngine) m_engineLock.reset();
    if (!hasEngine || m_engineLock) return;
    std::ignore = File::openToAppend(m_folder.lockFile());
    File file = File::openToRead(m_folder.lockFile());
    struct flock lock{.l_type = F_RDLCK, .l_whence = SEEK_SET};
    if (fcntl(file.descriptor(), F_OFD_SETLK, &lock) != 0) failWithErrno(m_folder.lockFile());
    m_engineLock = std::move(file);
}

} // namespace tilewright
