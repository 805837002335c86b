#include "engine/hub/hub_environment.h"

#include "engine/base/environment.h"
#include "engine/base/files.h"
#include "engine/base/installation.h"

#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace tilewright::hub {
namespace fs = std::filesystem;
namespace {

/// The first of `names` that is set, else `belowHome` in $HF_HOME.
fs::path configuredPath(std::initializer_list<const char*> names, const fs::path& belowHome) {
    std::string path = firstVariable(names);
    if (path.empty()) {
        const fs::path home = environmentVariable("HF_HOME");
        path = (home.empty() ? userCacheFolder() / "huggingface" : home) / belowHome;
    }
    return fs::absolute(withHomeExpanded(path));
}

bool isTrue(const std::string& value) {
    return std::ranges::any_of(std::array{"1", "on", "yes", "true"},
                               [&](const char* word) { return strcasecmp(value.c_str(), word) == 0; });
}

} // namespace

std::string firstVariable(std::initializer_list<const char*> names) {
    const auto* name = std::ranges::find_if(names, [](const char* each) { return !environmentVariable(each).empty(); });
    return name != names.end() ? environmentVariable(*name) : "";
}

fs::path cacheFolder() {
    return configuredPath({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, "hub");
}

std::string endpoint() {
    std::string address = environmentVariable("HF_ENDPOINT");
    while (address.ends_with('/')) address.pop_back();
    if (address.empty()) return "https://huggingface.co";
    return address.find("://") == std::string::npos ? "https://" + address : address;
}

std::string token() {
    if (isTrue(environmentVariable("HF_HUB_DISABLE_IMPLICIT_TOKEN"))) return {};
    std::string text = firstVariable({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"});
    if (text.empty()) {
        const fs::path file = configuredPath({"HF_TOKEN_PATH"}, "token");
        if (access(file.c_str(), R_OK) == 0) text = readFile(file); // in a shared HF_HOME it may be another user's
    }
    std::erase_if(text, [](unsigned char character) { return std::isspace(character) != 0; });
    return text;
}

bool isOffline() {
    return isTrue(firstVariable({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}));
}

} // namespace tilewright::hub
