#include "engine/remote/run_address.h"

#include "engine/base/error.h"
#include "engine/project/setting_paths.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace tilewright {
namespace {

/// A ProxyCommand hands both names to a shell.
bool isPlainHost(std::string_view host) {
    const auto isPlain = [](unsigned char each) {
        return std::isalnum(each) != 0 ||
               std::string_view("@._-+:%").find(static_cast<char>(each)) != std::string_view::npos;
    };
    const std::string_view machine = host.substr(host.rfind('@') + 1);
    return !machine.empty() && !host.starts_with('-') && !machine.starts_with('-') &&
           std::ranges::all_of(host, isPlain);
}

} // namespace

std::string RunAddress::text() const {
    if (!isRemote()) return path;
    if (host.find(':') == std::string::npos) return host + ':' + path;
    const std::size_t machine = host.rfind('@') + 1;
    return fmt::format("{}[{}]:{}", host.substr(0, machine), host.substr(machine), path);
}

RunAddress parseRunAddress(std::string_view text) {
    const std::string_view head = text.substr(0, text.find('/'));
    const std::size_t bracket = head.find('[') < head.find(':') ? head.find("]:") : std::string_view::npos;
    const std::size_t colon = bracket != std::string_view::npos ? bracket + 1 : head.find(':');
    std::error_code absent;
    if (colon == std::string_view::npos || colon == 0 || isRemotePath(text) || std::filesystem::exists(head, absent))
        return {.path = std::string(text)};
    RunAddress address{std::string(text.substr(0, colon)), std::string(text.substr(colon + 1))};
    if (bracket != std::string_view::npos)
        std::erase_if(address.host, [](char each) { return each == '[' || each == ']'; });
    if (!isPlainHost(address.host))
        fail<UsageError>("'{}' is no host name; for a path on this machine, write ./{}", address.host, text);
    if (address.path.starts_with("~/")) address.path.erase(0, 2);
    if (address.path.empty()) fail<UsageError>("{} names no folder on that host; write HOST:RUN", text);
    return address;
}

} // namespace tilewright
