#pragma once

#include "engine/base/job.h"
#include "engine/export/file_names.h"

#include <filesystem>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

namespace tilewright {

/// The files that a folder is to get, gathered first so that nothing is copied before all is agreed to.
class CopyPlan {
public:
    explicit CopyPlan(std::filesystem::path folder) : m_folder(std::move(folder)) {}

    [[nodiscard]] const std::filesystem::path& folder() const { return m_folder; }
    /// A name like `wish` that nothing else has in the subfolder `kind`.
    [[nodiscard]] std::filesystem::path newPlace(const std::string& kind, std::string_view wish);

    /// With a `root`, which must be canonical, a file that lies elsewhere is among outside(). The first file for a
    /// place keeps it.
    void add(const std::filesystem::path& file, const std::filesystem::path& place,
             const std::filesystem::path& root = {});
    [[nodiscard]] bool has(const std::filesystem::path& place) const;

    /// Sorted, each once, with links followed.
    [[nodiscard]] std::vector<std::filesystem::path> outside() const { return {m_outside.begin(), m_outside.end()}; }
    [[nodiscard]] std::int64_t count() const { return std::ssize(m_sources); }
    /// Returns the number of bytes.
    [[nodiscard]] std::int64_t copy(int threads, const Job& job) const;

private:
    std::filesystem::path m_folder;
    std::map<std::string, FileNames> m_names;
    std::unordered_map<std::string, std::string> m_sources; ///< by place
    std::set<std::filesystem::path> m_outside;
};

} // namespace tilewright
