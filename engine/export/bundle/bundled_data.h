#pragma once

#include "engine/data/corpus.h"
#include "engine/export/bundle/copy_plan.h"

namespace tilewright {

/// Plans the copies of datasets. Their files stay as they are, byte for byte, so every row keeps its key and its line.
class BundledData {
public:
    explicit BundledData(CopyPlan& plan) : m_plan(&plan) {}

    /// The corpus's datasets as the bundle names them.
    [[nodiscard]] std::vector<DatasetSpec> add(const Corpus& corpus, const Job& job);

    /// Empty unless a row names an address.
    [[nodiscard]] const std::filesystem::path& fetchedFolder() const { return m_fetched; }
    /// What rows name and is no readable file, and so stays behind.
    [[nodiscard]] const std::set<std::string>& missing() const { return m_missing; }

private:
    [[nodiscard]] std::filesystem::path addSource(const std::filesystem::path& source, const std::string& name);
    [[nodiscard]] Settings addDataset(const Corpus& corpus, int dataset, const Job& job);
    void addMedia(const std::filesystem::path& path, const std::filesystem::path& place, MediaKind kind,
                  const std::filesystem::path& root);

    CopyPlan* m_plan;
    std::map<std::filesystem::path, std::filesystem::path> m_sources;
    /// By root and the beginning that it replaces, which together give a location its meaning.
    std::map<std::pair<std::filesystem::path, std::string>, std::filesystem::path> m_roots;
    std::filesystem::path m_fetched;
    std::set<std::string> m_missing;
};

} // namespace tilewright
