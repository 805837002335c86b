#include "engine/project/step_lines.h"

#include "engine/base/error.h"
#include "engine/base/files.h"

#include <simdjson.h>

#include <algorithm>

namespace tilewright {
namespace {

/// Up to and with the next newline. Empty if there is none.
std::string restOfLine(const File& file, std::uint64_t offset) {
    for (std::size_t size = 4096;; size *= 4) {
        const std::string bytes = file.read(offset, size);
        if (const std::size_t end = bytes.find('\n'); end != std::string::npos) return bytes.substr(0, end + 1);
        if (bytes.size() < size) return {};
    }
}

} // namespace

std::optional<std::string> findStepLine(const std::filesystem::path& path, std::span<const std::string> stages,
                                        RunPoint id) {
    if (!std::filesystem::exists(path)) return std::nullopt;
    const File file = File::openToRead(path);
    simdjson::dom::parser parser;
    const auto idOf = [&](const std::string& line, std::uint64_t offset) -> RunPoint {
        try {
            const simdjson::dom::element values = parser.parse(line);
            if (const auto index = values["stage_index"]; index.is_int64())
                return {static_cast<int>(index.get_int64().value()), values["step"]};
            const auto stage = std::ranges::find(stages, std::string_view(values["stage"]));
            return {static_cast<int>(stage - stages.begin()), values["step"]};
        } catch (const simdjson::simdjson_error& error) {
            fail("{}: the line at byte {} is damaged: {}", path.string(), offset, error.what());
        }
    };
    // The line sought begins in [low, high), if anywhere.
    for (std::uint64_t low = 0, high = file.size(); low < high;) {
        const std::uint64_t middle = low + ((high - low) / 2);
        const std::string before = middle == 0 ? "\n" : restOfLine(file, middle - 1);
        const std::uint64_t begin = middle + before.size() - 1;
        std::string line = before.empty() || begin >= high ? "" : restOfLine(file, begin);
        const std::strong_ordering order = line.empty() ? std::strong_ordering::greater : idOf(line, begin) <=> id;
        if (std::is_eq(order)) return line;
        if (std::is_lt(order))
            low = begin + line.size();
        else
            high = middle;
    }
    return std::nullopt;
}

} // namespace tilewright
