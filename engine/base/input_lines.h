#pragma once

#include <optional>
#include <string>

namespace tilewright {

/// The lines of a pipe, terminal or socket, with a look at the next one that does not wait for it.
class InputLines {
public:
    /// Of standard input.
    InputLines();
    /// The descriptor is lent. `name` stands for it in messages.
    InputLines(int descriptor, const char* name) : m_descriptor(descriptor), m_name(name) {}

    /// Without its line break; empty at the end of the input.
    [[nodiscard]] std::optional<std::string> next();
    /// What next() would give, if that has arrived.
    [[nodiscard]] std::optional<std::string_view> peek();

private:
    /// Returns whether a line is there.
    bool read(bool waits);

    int m_descriptor;
    const char* m_name;
    std::string m_buffer;
    bool m_hasEnded = false;
};

} // namespace tilewright
