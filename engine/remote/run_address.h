#pragma once

#include <string>
#include <string_view>

namespace tilewright {

/// A path on this machine, or on an ssh host.
struct RunAddress {
    std::string host; ///< as ssh takes it, such as me@gpu; empty for this machine
    std::string path; ///< on a host, a relative one starts in the home folder

    [[nodiscard]] bool isRemote() const { return !host.empty(); }
    /// As parseRunAddress() reads it.
    [[nodiscard]] std::string text() const;
    /// For a command line on the host, where it can be taken for neither an option nor a name.
    [[nodiscard]] std::string pathAsWord() const { return path.starts_with('/') ? path : "./" + path; }
    bool operator==(const RunAddress&) const = default;
};

/// As scp has it: text with a colon before its first slash is HOST:PATH, unless a file here has that name.
/// Throws UsageError for a host that ssh could take for anything else, or an empty path. Contacts nothing.
[[nodiscard]] RunAddress parseRunAddress(std::string_view text);

} // namespace tilewright
