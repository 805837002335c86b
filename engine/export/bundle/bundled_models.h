#pragma once

#include "engine/export/bundle/copy_plan.h"
#include "engine/hub/hub.h"

namespace tilewright {

/// Plans the copies of model folders, runs and adapters: of each only what loading it reads.
class BundledModels {
public:
    BundledModels(CopyPlan& plan, ModelFiles files) : m_plan(&plan), m_files(files) {}

    /// How the bundle names it. A Hugging Face name stays one. An adapter brings its base unless `hasOwnBase`.
    [[nodiscard]] std::string add(const std::string& model, bool hasOwnBase = false);

    /// The Hugging Face names among them.
    [[nodiscard]] const std::set<std::string>& names() const { return m_names; }

private:
    [[nodiscard]] std::filesystem::path addAdapter(const std::filesystem::path& folder, bool hasOwnBase);
    [[nodiscard]] std::filesystem::path addModel(const std::filesystem::path& folder);
    void addFiles(const std::filesystem::path& folder, const std::filesystem::path& place,
                  std::vector<std::filesystem::path> weights);

    CopyPlan* m_plan;
    ModelFiles m_files;
    std::map<std::string, std::string> m_places;
    std::set<std::string> m_names;
};

} // namespace tilewright
