#include "engine/remote/run_access.h"

#include "engine/base/error.h"

namespace tilewright {
namespace fs = std::filesystem;

std::shared_ptr<RunAccess> RunAccess::open(const RunAddress& address) {
    if (address.isRemote()) fail("{}: only a run on this machine can be opened", address.text());
    return std::make_shared<RunAccess>(address, RunFolder{address.path});
}

RunAddress RunAccess::addressOf(const fs::path& path) const {
    if (!m_address.isRemote()) return {.path = path};
    return {m_address.host, (m_address.path / path.lexically_relative(m_folder.path)).lexically_normal()};
}

} // namespace tilewright
