#include "engine/data/cache_entry.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/data/hash.h"

#include <sys/stat.h>

#include <cstring>
#include <random>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kPartial = ".index-partial";

/// Ends the file, so one that was cut short has none. With it the file needs no sync to be safe after a crash.
struct Trailer {
    std::uint64_t stamp = 0;
    std::uint64_t checksum = 0;
};

using Checksum = std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)>;

Checksum startChecksum() {
    Checksum checksum(XXH3_createState(), XXH3_freeState);
    XXH3_64bits_reset(checksum.get());
    return checksum;
}

/// Of the first `bytes` of the file, which never stay in memory all at once.
std::uint64_t checksumOf(const MappedFile& file, std::string_view bytes) {
    constexpr std::size_t step = std::size_t{32} << 20U;
    const Checksum checksum = startChecksum();
    for (std::size_t at = 0; at < bytes.size(); at += step) {
        if (at > 0) file.release();
        XXH3_64bits_update(checksum.get(), bytes.data() + at, std::min(step, bytes.size() - at));
    }
    return XXH3_64bits_digest(checksum.get());
}

/// A file name that no other process on any machine uses. Whatever has it is removed in the end.
struct Aside {
    explicit Aside(const fs::path& file)
        : path(fmt::format("{}-{:08x}{}", file.string(), std::random_device()(), kPartial)) {}
    Aside(const Aside&) = delete;
    Aside& operator=(const Aside&) = delete;
    ~Aside() {
        std::error_code ignored;
        fs::remove(path, ignored);
    }

    fs::path path;
};

} // namespace

CacheEntry::CacheEntry(fs::path file, std::uint64_t stamp) : m_file(std::move(file)), m_stamp(stamp) {
    try {
        if (m_file.has_parent_path()) map(m_file, Origin::Found);
    } catch (const Error&) {
        m_mapping = {};
        m_hold = {};
    }
}

void CacheEntry::map(const fs::path& file, Origin origin) {
    m_hold = CacheHold(file);
    m_mapping = MappedFile(file);
    std::string_view contents = m_mapping.text();
    if (contents.size() < sizeof(Trailer)) fail("{}: incomplete", file.string());
    contents.remove_suffix(sizeof(Trailer));
    Trailer trailer;
    std::memcpy(&trailer, contents.end(), sizeof trailer);
    if (trailer.stamp != m_stamp || (origin == Origin::Found && trailer.checksum != checksumOf(m_mapping, contents)))
        fail("{}: stale or damaged", file.string());
    m_bytes = contents;
}

void CacheEntry::write(const fs::path& file, const std::function<void(const Append&)>& produce) const {
    std::error_code error;
    // Entries can hold the rows themselves. A disk without modes refuses, and serves all the same.
    if (fs::create_directories(file.parent_path(), error)) chmod(file.parent_path().c_str(), S_IRWXU);
    if (error) fail("{}: {}", file.parent_path().string(), error.message());

    const File output = File::create(file);
    const CacheHold hold(file);
    const Checksum checksum = startChecksum();
    produce([&](std::string_view bytes) {
        XXH3_64bits_update(checksum.get(), bytes.data(), bytes.size());
        output.write(bytes);
    });
    const Trailer trailer{m_stamp, XXH3_64bits_digest(checksum.get())};
    output.write(bytesOf(&trailer));
}

void CacheEntry::store(const std::function<void(const Append&)>& produce) {
    try {
        if (m_file.has_parent_path()) {
            const Aside aside(m_file);
            write(aside.path, produce);
            map(aside.path, Origin::Written);
            if (::rename(aside.path.c_str(), m_file.c_str()) != 0) failWithErrno(m_file);
            return;
        }
    } catch (const Error& error) {
        m_failure = error.what();
    }
    m_memory.clear();
    produce([this](std::string_view bytes) { m_memory += bytes; }); // throws again if the fault was its own
    m_bytes = m_memory;
}

} // namespace tilewright
