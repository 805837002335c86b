#pragma once

#include "engine/base/random.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace tilewright::test {

/// JSON written with ' in place of ", and ` in place of '.
inline std::string json(std::string text) {
    std::ranges::replace(text, '\'', '"');
    std::ranges::replace(text, '`', '\'');
    return text;
}

inline std::string jsonLine(const std::string& text) {
    return json(text) + '\n';
}

/// Made-up words, of which two seeds share next to none.
inline std::string words(std::uint64_t seed, int count = 40) {
    Random random(seed, DrawSite::Demo);
    std::string text;
    for (int word = 0; word < count; ++word) text += fmt::format("w{} ", random.below(100000));
    return text;
}

} // namespace tilewright::test
