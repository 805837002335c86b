#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tilewright {

class RowIndex;
class Settings;

/// Whether a row's `location` is an http or https address.
[[nodiscard]] bool isAddress(std::string_view location);

/// The locations in a list of frames, or the one location.
[[nodiscard]] std::vector<std::string_view> partsOf(std::string_view location);

/// Where the files are that one dataset's rows name. Decided once, from a sample of them. Contacts no address.
class MediaLocator {
public:
    /// Without a `root` setting, paths start in the source's folder, or in the working directory if they are there.
    /// With one, it also takes the place of a beginning that the paths share, if they are found only so.
    /// In a bundle, every path leads to a place below the root.
    MediaLocator(const RowIndex& rows, const Settings& settings);

    [[nodiscard]] const std::filesystem::path& root() const { return m_root; }
    /// The beginning that root() takes the place of, such as "D:/data/". Usually empty.
    [[nodiscard]] const std::string& movedFolder() const { return m_moved; }
    /// For an address, the file that it is fetched into.
    [[nodiscard]] std::string pathOf(std::string_view location) const;

private:
    std::filesystem::path m_root;
    std::string m_moved;
    std::filesystem::path m_fetched;
    bool m_isBundled;
};

} // namespace tilewright
