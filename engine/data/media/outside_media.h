#pragma once

#include "engine/data/corpus.h"

namespace tilewright {

/// The files that `rows` name and that lie outside their dataset's root, once links are followed; sorted, each once.
/// Embedded and fetched media are not among them. Such files are copied or uploaded only if the user agrees.
[[nodiscard]] std::vector<std::filesystem::path> mediaOutsideRoots(const Corpus& corpus,
                                                                   std::span<const std::int64_t> rows, const Job& job);

/// By their text, so both must be canonical.
[[nodiscard]] bool liesBelow(const std::filesystem::path& file, const std::filesystem::path& folder);

/// The files, or folders of frames, that one item is made of: several for a list of frames.
[[nodiscard]] std::vector<std::filesystem::path> pathsOf(const MediaSource& source);

/// The file itself, or the pictures of a folder of frames.
[[nodiscard]] std::vector<std::filesystem::path> filesAt(const std::filesystem::path& path);

} // namespace tilewright
