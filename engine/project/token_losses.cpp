#include "engine/project/token_losses.h"

#include "engine/base/error.h"
#include "engine/base/file_sharing.h"
#include "engine/base/files.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <ranges>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

using Segment = TokenLossWriter::Segment;

static_assert(std::endian::native == std::endian::little);

struct Header {
    std::int64_t step = 0;
    std::uint64_t count = 0;
};

fs::path segmentPath(const RunFolder& run, RunPoint first, bool holdsSpikes) {
    return tokenLossFolder(run) /
           fmt::format("{:02}-{:09}.{}", first.stage + 1, first.step, holdsSpikes ? "spikes" : "steps");
}

std::vector<Segment> segmentsOf(const RunFolder& run) {
    std::vector<Segment> segments;
    std::error_code gone;
    for (const fs::directory_entry& entry : fs::directory_iterator(tokenLossFolder(run), gone)) {
        const std::string name = entry.path().filename();
        Segment segment{.holdsSpikes = name.ends_with(".spikes"), .path = entry.path(), .bytes = entry.file_size(gone)};
        const char* end = name.data() + name.size();
        const char* dash = std::from_chars(name.data(), end, segment.first.stage).ptr;
        if (dash != end) std::from_chars(dash + 1, end, segment.first.step);
        --segment.first.stage;
        if (!gone && segment.path == segmentPath(run, segment.first, segment.holdsSpikes))
            segments.push_back(std::move(segment));
    }
    std::ranges::sort(segments, {}, &Segment::first);
    return segments;
}

/// The last of its kind that begins at `id` or before it, in the same stage. Null if there is none.
Segment* segmentFor(std::span<Segment> segments, RunPoint id, bool holdsSpikes) {
    for (Segment& segment : segments | std::views::reverse)
        if (segment.holdsSpikes == holdsSpikes && segment.first.stage == id.stage && segment.first <= id)
            return &segment;
    return nullptr;
}

struct Place {
    std::uint64_t offset = 0;
    std::optional<Header> header; ///< empty where the whole steps end
};

/// Where the first step that is not before `step` lies.
Place seek(const File& file, std::int64_t step) {
    const std::uint64_t size = file.size();
    std::uint64_t offset = 0;
    for (std::int64_t previous = 0; offset + sizeof(Header) <= size;) {
        Header header;
        const std::string bytes = file.read(offset, sizeof header);
        std::memcpy(static_cast<void*>(&header), bytes.data(), bytes.size());
        if (header.step <= previous || header.count > (size - offset - sizeof header) / sizeof(float)) break;
        if (header.step >= step) return {offset, header};
        previous = header.step;
        offset += sizeof header + (header.count * sizeof(float));
    }
    return {offset};
}

} // namespace

fs::path tokenLossFolder(const RunFolder& run) {
    return run.path / "token_losses";
}

std::vector<float> readTokenLosses(const RunFolder& run, RunPoint id) {
    std::vector<Segment> segments = segmentsOf(run);
    for (const bool amongSpikes : {true, false}) {
        const Segment* segment = segmentFor(segments, id, amongSpikes);
        if (segment == nullptr) continue;
        try {
            const File file = File::openToRead(segment->path);
            const auto [offset, header] = seek(file, id.step);
            if (!header || header->step != id.step) continue;
            const std::string bytes = file.read(offset + sizeof(Header), header->count * sizeof(float));
            std::vector<float> losses(bytes.size() / sizeof(float));
            std::memcpy(losses.data(), bytes.data(), std::span(losses).size_bytes());
            return losses;
        } catch (const Error&) {
            if (fs::exists(segment->path)) throw; // else the engine has just made room
        }
    }
    return {};
}

void cutTokenLosses(const RunFolder& run, RunPoint last) {
    std::vector<Segment> segments = segmentsOf(run);
    for (const Segment& segment : segments)
        if (segment.first > last) fs::remove(segment.path);
    for (const bool amongSpikes : {true, false})
        if (const Segment* segment = segmentFor(segments, last, amongSpikes))
            fs::resize_file(segment->path, seek(File::openToRead(segment->path), last.step + 1).offset);
}

void copyTokenLosses(const RunFolder& from, const RunFolder& to, RunPoint last) {
    fs::create_directory(tokenLossFolder(to));
    for (const Segment& segment : segmentsOf(from)) {
        try {
            if (segment.first <= last) cloneFile(segment.path, segmentPath(to, segment.first, segment.holdsSpikes));
        } catch (const std::exception&) {
            if (fs::exists(segment.path)) throw; // else the engine has just made room
        }
    }
    cutTokenLosses(to, last);
}

TokenLossWriter::TokenLossWriter(RunFolder run) : m_run(std::move(run)), m_segments(segmentsOf(m_run)) {}

void TokenLossWriter::append(RunPoint id, std::span<const float> losses, bool isSpike, std::uint64_t capBytes) {
    const Header header{id.step, losses.size()};
    std::string bytes(sizeof header + losses.size_bytes(), '\0');
    if (bytes.size() > capBytes) return;
    std::memcpy(bytes.data(), &header, sizeof header);
    std::memcpy(bytes.data() + sizeof header, losses.data(), losses.size_bytes());
    makeRoom(capBytes - bytes.size(), capBytes / 2);

    const std::uint64_t fullBytes = std::min<std::uint64_t>(capBytes / 16, 4 << 20);
    Segment* segment = segmentFor(m_segments, id, isSpike);
    if (segment == nullptr || segment->bytes >= fullBytes) {
        fs::create_directory(tokenLossFolder(m_run));
        segment = &m_segments.emplace_back(Segment{id, isSpike, segmentPath(m_run, id, isSpike)});
    }
    segment->bytes += bytes.size();
    segment->isSynced = false;
    File::openToAppend(segment->path).write(bytes);
}

void TokenLossWriter::makeRoom(std::uint64_t mostBytes, std::uint64_t mostOfSpikes) {
    while (true) {
        std::uint64_t ofSpikes = 0;
        std::uint64_t ofSteps = 0;
        for (const Segment& segment : m_segments) (segment.holdsSpikes ? ofSpikes : ofSteps) += segment.bytes;
        if (ofSpikes + ofSteps <= mostBytes) return;
        const auto oldest =
            std::ranges::find(m_segments, ofSpikes > mostOfSpikes || ofSteps == 0, &Segment::holdsSpikes);
        fs::remove(oldest->path);
        m_segments.erase(oldest);
    }
}

void TokenLossWriter::sync() {
    for (Segment& segment : m_segments)
        if (!std::exchange(segment.isSynced, true) && fs::exists(segment.path)) File::openToRead(segment.path).sync();
}

} // namespace tilewright
