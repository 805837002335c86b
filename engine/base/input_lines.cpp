#include "engine/base/input_lines.h"

#include "engine/base/error.h"
#include "engine/base/files.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace tilewright {

InputLines::InputLines() : InputLines(STDIN_FILENO, "standard input") {}

std::optional<std::string> InputLines::next() {
    if (!read(true)) return std::nullopt;
    std::string line(*peek());
    m_buffer.erase(0, line.size() + 1);
    if (line.ends_with('\r')) line.pop_back();
    return line;
}

std::optional<std::string_view> InputLines::peek() {
    if (!read(false)) return std::nullopt;
    return std::string_view(m_buffer).substr(0, m_buffer.find('\n'));
}

bool InputLines::read(bool waits) {
    for (std::size_t searched = 0; m_buffer.find('\n', searched) == std::string::npos;) {
        if (m_hasEnded) return !m_buffer.empty();
        pollfd input{.fd = m_descriptor, .events = POLLIN};
        if (!waits && poll(&input, 1, 0) <= 0) return false;
        std::array<char, 1 << 16> bytes{};
        const ssize_t count = ::read(m_descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno == EAGAIN) fail("{}: nothing came in time", m_name);
        if (count < 0 && errno != EINTR) failWithErrno(m_name);
        searched = m_buffer.size();
        if (count > 0) m_buffer.append(bytes.data(), count);
        m_hasEnded = count == 0;
    }
    return true;
}

} // namespace tilewright
