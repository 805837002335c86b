#include "engine/data/feature_files.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/data/file_stamp.h"
#include "engine/data/hash.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <random>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kSuffix = ".features";
constexpr std::int64_t kMinute = 60;

/// The file of embedded pictures is the index's, and has a new stamp whenever it is used.
std::optional<std::string> describeBytes(const MediaSource& source) {
    const std::optional<FileStamp> stamp = stampOf(source.path);
    if (!stamp) return std::nullopt;
    if (const auto [offset, length] = source.embedded; length > 0)
        return fmt::format("{} {:x}", length, hashOf(File::openToRead(source.path).read(offset, length)));
    awaitNextTick(*stamp);
    return fmt::format("{} {} {} {} {}", fs::absolute(source.path).string(), stamp->size, stamp->modifiedNanoseconds,
                       stamp->changedNanoseconds, stamp->inode);
}

std::optional<std::int64_t> lastUseOf(const fs::path& file) {
    struct stat status{};
    return stat(file.c_str(), &status) == 0 ? std::optional(status.st_mtime) : std::nullopt;
}

} // namespace

std::optional<std::string> describePixels(const Sample& sample) {
    std::string description;
    for (const SampleImage& image : sample.images) {
        const std::optional<std::string> bytes = image.part == ImagePart::Frame ? std::nullopt : describeBytes(image);
        if (!bytes) return std::nullopt;
        description += fmt::format("{} {} {} {}x{} {}x{} {}\n", *bytes, image.number, image.dpi, image.size.width,
                                   image.size.height, image.plan.columns, image.plan.rows, image.plan.hasThumbnail);
    }
    return description;
}

FeatureFiles::FeatureFiles(fs::path folder, std::uint64_t encoder, Limits limits)
    : m_folder(std::move(folder)), m_encoder(encoder), m_limits(limits), m_began(std::time(nullptr)) {}

fs::path FeatureFiles::fileOf(std::string_view description) const {
    return m_folder / fmt::format("{:016x}-{:016x}{}", m_encoder, hashOf(description), kSuffix);
}

/// Covers the description again, by another hash than the name's.
std::uint64_t FeatureFiles::checksumOf(std::string_view description, std::string_view bytes) const {
    return hashOf(bytes, hashOf(description, m_encoder));
}

bool FeatureFiles::read(std::string_view description, std::span<char> bytes) const {
    try {
        const File file = File::openToRead(fileOf(description));
        std::uint64_t checksum = 0;
        const std::array<iovec, 2> parts{{{bytes.data(), bytes.size()}, {&checksum, sizeof checksum}}};
        if (!std::cmp_equal(readv(file.descriptor(), parts.data(), parts.size()), bytes.size() + sizeof checksum) ||
            checksum != checksumOf(description, {bytes.data(), bytes.size()}))
            return false;
        futimens(file.descriptor(), nullptr);
        return true;
    } catch (const Error&) {
        return false;
    }
}

bool FeatureFiles::write(std::string_view description, std::string_view bytes) {
    const fs::path file = fileOf(description);
    const fs::path aside = fmt::format("{}.{:x}{}", file.string(), std::random_device()(), kSuffix);
    try {
        if (!makeRoom(std::ssize(bytes) + static_cast<std::int64_t>(sizeof(std::uint64_t)))) return false;
        const std::uint64_t checksum = checksumOf(description, bytes);
        const File written = File::create(aside); // not synced: the checksum shows what a crash has torn
        written.write(bytes);
        written.write(bytesOf(&checksum));
        fs::rename(aside, file);
        return true;
    } catch (const std::runtime_error&) {
        unlink(aside.c_str());
        return false;
    }
}

/// Nothing that this run has used ever gives way, nor what the last one may have left for it. So an epoch that exceeds
/// the cap keeps its first part, where evicting the oldest would lose each file just before its turn.
bool FeatureFiles::isIdle(const fs::path& file, std::int64_t lastUse) const {
    const bool isOfThisEncoder = file.filename().native().starts_with(fmt::format("{:016x}", m_encoder));
    return lastUse < m_began - (isOfThisEncoder ? kMinute * 60 * 24 : kMinute * 10);
}

void FeatureFiles::survey() {
    constexpr int kSurveysPerFilling = 32;
    // A picture can be rebuilt from its features. A disk without modes refuses, and serves all the same.
    if (fs::create_directories(m_folder)) chmod(m_folder.c_str(), S_IRWXU);
    m_used = 0;
    m_idle.clear();
    for (const fs::directory_entry& entry : fs::directory_iterator(m_folder)) {
        struct stat status{};
        if (entry.path().extension() != kSuffix || lstat(entry.path().c_str(), &status) != 0) continue;
        m_used += status.st_size;
        if (isIdle(entry, status.st_mtime)) m_idle.push_back({entry, status.st_mtime, status.st_size});
    }
    std::ranges::sort(m_idle, std::greater(), &Idle::lastUse);
    m_untilSurvey = m_limits.mostBytes / kSurveysPerFilling;
}

bool FeatureFiles::makeRoom(std::int64_t bytes) {
    if (m_untilSurvey <= 0) survey();
    while (m_used + bytes > m_limits.mostBytes ||
           std::cmp_less(fs::space(m_folder).available, m_limits.keepFreeBytes + bytes)) {
        if (m_idle.empty()) return false;
        const Idle idle = std::move(m_idle.back());
        m_idle.pop_back();
        if (lastUseOf(idle.path) == idle.lastUse && unlink(idle.path.c_str()) == 0) m_used -= idle.bytes;
    }
    m_used += bytes;
    m_untilSurvey -= bytes;
    return true;
}

} // namespace tilewright
