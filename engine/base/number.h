#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace tilewright {

/// Empty unless all of `text` is one number that the type can hold. "nan" and "inf" are floating-point numbers.
template <class Number>
[[nodiscard]] std::optional<Number> parseNumber(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

} // namespace tilewright
