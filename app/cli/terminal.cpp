#include "app/cli/terminal.h"

#include "engine/base/environment.h"

#include <fmt/core.h>

#include <unistd.h>

namespace tilewright {

std::string printable(std::string_view text, LineBreaks lineBreaks) {
    std::string shown;
    shown.reserve(text.size());
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        const auto next = static_cast<unsigned char>(at + 1 < text.size() ? text[at + 1] : 0);
        if ((byte == '\n' || byte == '\t') && lineBreaks == LineBreaks::Escape) {
            shown += byte == '\n' ? "\\n" : "\\t";
        } else if ((byte < 0x20 && byte != '\n' && byte != '\t') || byte == 0x7F) {
            shown += fmt::format("\\x{:02x}", byte);
        } else if (byte == 0xC2 && next >= 0x80 && next <= 0x9F) { // U+009B, for one, acts as ESC [
            shown += fmt::format("\\u{:04x}", next);
            ++at;
        } else {
            shown += text[at];
        }
    }
    return shown;
}

bool isCapableTerminal(int descriptor) {
    return isatty(descriptor) == 1 && environmentVariable("TERM") != "dumb";
}

bool outputHasColour() {
    return isCapableTerminal(STDOUT_FILENO) && environmentVariable("NO_COLOR").empty();
}

} // namespace tilewright
