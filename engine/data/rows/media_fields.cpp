#include "engine/data/rows/media_fields.h"

#include "engine/base/number.h"
#include "engine/data/ascii.h"
#include "engine/data/problem.h"

#include <cmath>

namespace tilewright {
namespace {

using enum ProblemCode;

constexpr std::size_t kLongestPath = 4096;

/// The base64 of a JPEG or a PNG, without a data URL's head.
bool isBareBase64(std::string_view text) {
    return (text.starts_with("/9j/") || text.starts_with("iVBORw0KGgo")) && text.find('.') == std::string_view::npos;
}

std::string dataUrlOf(std::string_view base64) {
    return std::string(base64.starts_with("data:") ? "" : "data:application/octet-stream;base64,").append(base64);
}

const JsonNode* locationIn(const JsonNode& object) {
    return object.filled({"url", "path", "src", "image_url", "video_url", "image", "video", "source", "value"});
}

void stateSize(MediaItem& item, double width, double height) {
    if (std::min(width, height) < 1 || std::max(width, height) > 1e9) return;
    item.facts.statedWidth = static_cast<int>(width);
    item.facts.statedHeight = static_cast<int>(height);
}

MediaItem framesAt(const JsonNode& list) {
    MediaItem video{.facts = {.kind = MediaKind::Video}};
    for (const JsonNode& frame : list) {
        if (!frame.isString() || !frame.isFilled())
            refuseRow(MalformedRow, "a video's list of frames holds something that is no path");
        if (!video.location.empty()) video.location += kFrameSeparator;
        video.location += mediaAt(frame.text(), MediaKind::Video).location;
    }
    return video;
}

/// A list of GIFs is one of videos.
bool isListOfFrames(const JsonNode& list) {
    return list.descendants > 0 && std::ranges::all_of(list, [](const JsonNode& item) {
               return mediaKindOf(item.token) == MediaKind::Image && !item.token.ends_with(".gif");
           });
}

} // namespace

std::optional<MediaKind> mediaKindOf(std::string_view location) {
    if (location.starts_with("data:video/")) return MediaKind::Video;
    if (location.starts_with("data:image/") || location.starts_with("data:application/") ||
        location.starts_with("embedded:") || isBareBase64(location))
        return MediaKind::Image;
    if (location.size() > kLongestPath) return std::nullopt;
    if (location.starts_with("http")) location = location.substr(0, location.find('?'));
    const std::string_view tail = location.substr(location.size() - std::min<std::size_t>(location.size(), 5));
    const std::size_t dot = tail.rfind('.');
    if (dot == std::string_view::npos || location.find('\n') != std::string_view::npos) return std::nullopt;
    const std::string_view extension = tail.substr(dot + 1);
    if (isOneOf(extension, {"jpg", "jpeg", "jfif", "png", "webp", "tif", "tiff", "bmp", "gif", "avif", "heic", "pdf"}))
        return MediaKind::Image;
    if (isOneOf(extension, {"mp4", "m4v", "mov", "avi", "mkv", "webm", "mpg", "mpeg"})) return MediaKind::Video;
    return std::nullopt;
}

std::optional<MediaKind> mediaKindOf(const JsonNode& value) {
    if (value.isList()) {
        const auto first = std::ranges::find_if(value, &JsonNode::isFilled);
        return first == value.end() ? std::nullopt : mediaKindOf(*first);
    }
    if (!value.isObject()) return mediaKindOf(value.token);
    const JsonNode* path = value.filled({"path"});
    if (const auto kind = path != nullptr ? mediaKindOf(path->token) : std::nullopt) return kind;
    const JsonNode* bytes = value.filled({"bytes"});
    return bytes != nullptr ? mediaKindOf(bytes->token) : std::nullopt;
}

MediaItem mediaAt(std::string_view location, MediaKind kind) {
    MediaItem item{.facts = {.kind = kind}};
    if (location.starts_with("data:") || isBareBase64(location)) {
        item.location = dataUrlOf(location);
        return item;
    }
    if (location.find('\0') != std::string_view::npos) refuseRow(MalformedRow, "a path holds a NUL character");
    if (kind == MediaKind::Video && location.find(kFrameSeparator) != std::string_view::npos)
        refuseRow(MalformedRow, "a video's path holds a line break");
    constexpr std::string_view local = "file://";
    item.location = location.substr(location.starts_with(local) ? local.size() : 0);
    if (item.location.find("://") == std::string::npos) std::ranges::replace(item.location, '\\', '/');
    return item;
}

int addMedia(const JsonNode& value, MediaKind kind, JsonTree& tree, std::vector<MediaItem>& media) {
    if (!value.isFilled()) return 1;
    if (value.isString()) {
        media.push_back(mediaAt(value.text(), kind));
    } else if (value.isList() && kind == MediaKind::Video && isListOfFrames(value)) {
        media.push_back(framesAt(value));
    } else if (value.isList()) {
        int empty = 0;
        for (const JsonNode& item : value) empty += addMedia(item, kind, tree, media);
        return empty;
    } else if (value.isObject()) {
        const std::size_t first = media.size();
        if (const JsonNode* bytes = value.filled({"bytes", "data"}); bytes != nullptr && bytes->isString())
            media.push_back(mediaAt(dataUrlOf(bytes->text()), kind));
        else if (const JsonNode* location = locationIn(value))
            addMedia(*location, kind, tree, media);
        else if (std::ranges::any_of(value, &JsonNode::isFilled) && value.filled({"type"}) == nullptr)
            refuseRow(MalformedRow, R"(a picture or video is an object without a "path", a "url" or "bytes")");
        addStatedFacts(KnownFields(value, {}), tree, std::span(media).subspan(first));
        return media.size() == first ? 1 : 0;
    } else {
        refuseRow(MalformedRow, "a picture or video is {}, which is neither a path nor a list of paths", value.token);
    }
    return 0;
}

std::vector<double> numbersIn(const JsonNode* field, JsonTree& tree) {
    if (field == nullptr) return {};
    const JsonNode& value = tree.unfolded(*field);
    std::vector<double> numbers;
    for (const JsonNode& node : std::span(&value, value.descendants + 1)) {
        if (node.isList()) continue;
        const std::optional<double> number = parseNumber<double>(node.token);
        if (!number || !std::isfinite(*number)) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

void addStatedFacts(const KnownFields& fields, JsonTree& tree, std::span<MediaItem> media) {
    const std::vector<double> widths = numbersIn(fields.find(Column::Widths), tree);
    const std::vector<double> heights = numbersIn(fields.find(Column::Heights), tree);
    const std::vector<double> sizes = numbersIn(fields.find(Column::Sizes), tree);
    for (std::size_t index = 0; index < media.size(); ++index) {
        MediaItem& item = media[index];
        if (widths.size() == media.size() && heights.size() == media.size())
            stateSize(item, widths[index], heights[index]);
        else if (sizes.size() == 2 * media.size())
            stateSize(item, sizes[2 * index], sizes[(2 * index) + 1]);

        const JsonNode* clip = fields.find(Column::Clip);
        if (item.facts.kind != MediaKind::Video || clip == nullptr) continue;
        const std::vector<double> seconds = numbersIn(clip, tree);
        if (seconds.size() != 2 || seconds[0] < 0 || seconds[1] <= seconds[0] || seconds[1] > 1e9)
            refuseRow(ClipOutOfRange, "the clip is {}, which is no span of seconds", excerpt(textOf(*clip)));
        item.facts.clip = {static_cast<float>(seconds[0]), static_cast<float>(seconds[1])};
    }
}

} // namespace tilewright
