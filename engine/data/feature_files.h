#pragma once

#include "engine/data/sample.h"

#include <filesystem>
#include <optional>

namespace tilewright {

/// Names a sample's pixels. Empty if a picture cannot be reached, or is a frame, which each use draws anew.
[[nodiscard]] std::optional<std::string> describePixels(const Sample& sample);

/// One encoder's features in a folder that others share, a file for each description. Nothing here throws over a file:
/// what cannot be read whole and unchanged is absent, and what cannot be written is not kept.
class FeatureFiles {
public:
    struct Limits {
        std::int64_t mostBytes = 0;     ///< of the whole folder
        std::int64_t keepFreeBytes = 0; ///< on its disk
    };

    FeatureFiles(std::filesystem::path folder, std::uint64_t encoder, Limits limits);

    /// False, with `bytes` spoilt, unless features of just that size are kept. Safe on any thread.
    [[nodiscard]] bool read(std::string_view description, std::span<char> bytes) const;
    /// False if there is no room, which there will hardly be for the next either. For one thread.
    bool write(std::string_view description, std::string_view bytes);

private:
    struct Idle {
        std::filesystem::path path;
        std::int64_t lastUse = 0;
        std::int64_t bytes = 0;
    };

    [[nodiscard]] std::filesystem::path fileOf(std::string_view description) const;
    [[nodiscard]] std::uint64_t checksumOf(std::string_view description, std::string_view bytes) const;
    [[nodiscard]] bool isIdle(const std::filesystem::path& file, std::int64_t lastUse) const;
    void survey();
    [[nodiscard]] bool makeRoom(std::int64_t bytes);

    std::filesystem::path m_folder;
    std::uint64_t m_encoder;
    Limits m_limits;
    std::int64_t m_began;
    std::int64_t m_used = 0;
    std::int64_t m_untilSurvey = 0; ///< bytes; other processes write here too
    std::vector<Idle> m_idle;       ///< the longest unused last
};

} // namespace tilewright
