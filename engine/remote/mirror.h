#pragma once

#include "engine/base/files.h"
#include "engine/project/run_folder.h"
#include "engine/remote/relay_link.h"

namespace tilewright {

struct ListedFile;

/// In the user's cache folder, where it may be deleted whenever the run is not open.
[[nodiscard]] RunFolder mirrorOf(const RunAddress& run);

/// Keeps the small files of a remote run in a folder here, which then reads like the run. It fetches only what the
/// folder lacks, also when it is new and the folder is not. Several may share a folder. Safe on any thread.
class Mirror {
public:
    Mirror(RunFolder folder, RelayLink& link) : m_folder(std::move(folder)), m_link(&link) {}

    void update(const Job& job);

private:
    void replace(const ListedFile& listed, const Job& job) const;
    void extend(const ListedFile& listed, const Job& job) const;
    void showEngine(bool hasEngine);

    RunFolder m_folder;
    RelayLink* m_link;
    std::optional<File> m_engineLock;
};

} // namespace tilewright
