#include "engine/base/files.h"

#include "engine/base/abandoned_output.h"
#include "engine/base/error.h"
#include "engine/base/piecewise_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <vector>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// A hidden name beside `path` that no other thread or process uses.
fs::path asideOf(const fs::path& path, std::string_view mark = kPartialMark) {
    return path.parent_path() / fmt::format(".{}{}{}", path.filename().string(), mark, gettid());
}

void syncPath(const fs::path& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) failWithErrno(path);
    // Some network file systems cannot sync a folder.
    const bool synced = fsync(descriptor) == 0 || errno == EINVAL;
    close(descriptor);
    if (!synced) failWithErrno(path);
}

void renameOrFail(const fs::path& from, const fs::path& to) {
    if (::rename(from.c_str(), to.c_str()) != 0) failWithErrno(to);
}

struct stat statusOf(int descriptor, const fs::path& path) {
    struct stat status{};
    if (fstat(descriptor, &status) != 0) failWithErrno(path);
    return status;
}

} // namespace

void failWithErrno(const fs::path& path) {
    const int cause = errno;
    fail("{}: {}", path.string(), std::generic_category().message(cause));
}

File::File(fs::path path, int flags)
    : m_path(std::move(path)), m_descriptor(open(m_path.c_str(), flags | O_CLOEXEC, 0666)) {
    if (m_descriptor < 0) failWithErrno(m_path);
}

File File::openToRead(const fs::path& path) {
    File file(path, O_RDONLY | O_NONBLOCK); // a pipe would otherwise block here
    if (!S_ISREG(statusOf(file.m_descriptor, path).st_mode)) fail("{}: not a regular file", path.string());
    return file;
}

File File::create(const fs::path& path) {
    return {path, O_WRONLY | O_CREAT | O_TRUNC};
}

File File::openToAppend(const fs::path& path) {
    return {path, O_WRONLY | O_CREAT | O_APPEND};
}

File::File(File&& other) noexcept
    : m_path(std::move(other.m_path)), m_descriptor(std::exchange(other.m_descriptor, -1)) {}

File& File::operator=(File&& other) noexcept {
    std::swap(m_path, other.m_path);
    std::swap(m_descriptor, other.m_descriptor);
    return *this;
}

File::~File() {
    if (m_descriptor >= 0) close(m_descriptor);
}

std::size_t File::size() const {
    return static_cast<std::size_t>(statusOf(m_descriptor, m_path).st_size);
}

std::string File::read(std::uint64_t offset, std::size_t count) const {
    std::string bytes(count, '\0');
    std::size_t done = 0;
    while (done < count) {
        const ssize_t got =
            TEMP_FAILURE_RETRY(pread(m_descriptor, &bytes[done], count - done, static_cast<off_t>(offset + done)));
        if (got < 0) failWithErrno(m_path);
        if (got == 0) break;
        done += static_cast<std::size_t>(got);
    }
    bytes.resize(done);
    return bytes;
}

void File::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = TEMP_FAILURE_RETRY(::write(m_descriptor, bytes.data(), bytes.size()));
        if (written < 0) failWithErrno(m_path);
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

void File::sync() const {
    if (fsync(m_descriptor) != 0) failWithErrno(m_path);
}

std::string readFile(const fs::path& path) {
    const File file = File::openToRead(path);
    return file.read(0, file.size());
}

void writeFile(const fs::path& path, std::string_view contents) {
    writeFileInPieces(path, [contents](const File& file) { file.write(contents); });
}

void writeFileInPieces(const fs::path& path, const std::function<void(const File&)>& fill) {
    // Renaming would replace a link or a device such as /dev/stdout instead of writing through it.
    if (fs::exists(path) && !fs::is_regular_file(path)) return fill(File::create(path));
    const fs::path target = fs::weakly_canonical(fs::absolute(path));
    if (access(target.parent_path().c_str(), W_OK) != 0) failWithErrno(path);
    const fs::path aside = asideOf(target);
    try {
        const File file = File::create(aside);
        fill(file);
        file.sync();
        renameOrFail(aside, target);
    } catch (...) {
        unlink(aside.c_str());
        throw;
    }
}

void requireUnusedFolder(const fs::path& folder) {
    if (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder))) return;
    // The entry may be one that `ls` hides, such as the staging folder of a command that was killed.
    const std::string example =
        fs::is_directory(folder)
            ? fmt::format(" (it holds {})", fs::directory_iterator(folder)->path().filename().string())
            : "";
    fail("{}: already exists and is not an empty folder{}; choose another, so that nothing is overwritten",
         folder.string(), example);
}

StagedFolder::StagedFolder(const fs::path& destination)
    : m_destination(fs::weakly_canonical(fs::absolute(destination) / "").parent_path()),
      m_fillsExistingFolder(fs::exists(destination)) {
    if (m_fillsExistingFolder) m_destination = fs::canonical(destination);
    requireUnusedFolder(destination);
    // An existing folder may be a mount point or the working directory, which a rename cannot replace.
    m_staging = asideOf(m_fillsExistingFolder ? m_destination / "output" : m_destination);
    std::error_code error;
    fs::create_directories(m_staging, error);
    if (error) fail("{}: {}", destination.string(), error.message());
}

StagedFolder::~StagedFolder() {
    std::error_code ignored;
    fs::remove_all(m_staging, ignored);
}

void StagedFolder::commit() {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(m_staging))
        if (!entry.is_symlink()) syncPath(entry.path());
    syncPath(m_staging);
    if (m_fillsExistingFolder) {
        const fs::path whole = asideOf(m_destination / "output", kWholeMark);
        renameOrFail(m_staging, whole);
        m_staging = whole;
        const std::vector<fs::path> entries(fs::directory_iterator(m_staging), fs::directory_iterator{});
        for (const fs::path& entry : entries) renameOrFail(entry, m_destination / entry.filename());
        fs::remove(m_staging);
    } else {
        renameOrFail(m_staging, m_destination);
    }
    syncPath(m_staging.parent_path());
}

} // namespace tilewright
