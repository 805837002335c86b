#pragma once

#include "engine/project/settings.h"

#include <tuple>

/// How documents, videos and addresses become images.
namespace tilewright::setting {

inline constexpr double kMostFrames = 1024;

// clang-format off
inline constexpr Setting<int> kPdfDpi{
    .key = "pdf_dpi", .label = "PDF resolution", .unit = "dpi",
    .help = "The resolution at which a PDF's pages are drawn before they are tiled",
    .defaultValue = 144, .minimum = 10, .maximum = 1200};
inline constexpr Setting<int> kMinFrames{
    .key = "min_frames", .label = "Least frames", .unit = "frames",
    .help = "A video's number of frames is drawn from this to max_frames",
    .defaultValue = 8, .minimum = 1, .maximum = kMostFrames};
inline constexpr Setting<int> kMaxFrames{
    .key = "max_frames", .label = "Most frames", .unit = "frames",
    .help = "The most frames of one video, each one tile; below min_frames it wins",
    .defaultValue = 32, .minimum = 1, .maximum = kMostFrames};
inline constexpr Setting<std::string> kFetchedFolder{
    .key = "fetched_media", .label = "Fetched media",
    .help = "Where `tilewright fetch` keeps what rows name by address; by default in the user's data folder",
    .path = PathKind::Folder};
inline constexpr Setting<bool> kBundled{
    .key = "bundled", .label = "Bundled",
    .help = "Files that rows name by an absolute path or with .. are taken from their copies in the root's .elsewhere"};

inline constexpr std::tuple kOfMedia{kPdfDpi, kMinFrames, kMaxFrames, kFetchedFolder};
inline constexpr std::tuple kOfDatasetMedia{kBundled};
// clang-format on

} // namespace tilewright::setting
