#include "app/cli/remote/remote_command.h"

#include "app/cli/progress_protocol.h"
#include "app/cli/remote/path_words.h"
#include "engine/base/environment.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/data/ascii.h"
#include "engine/remote/protocol.h"
#include "engine/remote/relay_link.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <iostream>
#include <thread>

namespace tilewright {
namespace {

using Words = std::vector<std::string>;

bool isSubject(const PathWord& word) {
    return word.option.empty() || word.option == "--model";
}

/// Sends a picture of this machine to the host, where it lies until the link ends.
std::string pictureOnHost(const std::string& picture, const RunAddress& host, RelayLink& link) {
    if (const RunAddress address = parseRunAddress(picture); address.host == host.host) return address.pathAsWord();
    if (std::filesystem::file_size(picture) > kLongestMessage / 2)
        fail("{}: too large to send; copy it to the host, and name it as {}:PATH", picture, host.host);
    return link.ask<std::string>({}, Question::Hold, std::filesystem::path(picture).filename().string(),
                                 readFile(picture));
}

/// Passes on the requests of `chat --json`, with their pictures.
void relayRequests(int toSsh, const RunAddress& host, const std::shared_ptr<RelayLink>& link) {
    std::ios::sync_with_stdio(false); // else this thread holds a lock of stdin, for which the process's end waits
    for (std::string line; std::getline(std::cin, line);) {
        try {
            if (Json request = Json::parse(line, nullptr, /*allow_exceptions=*/false); request.contains("images")) {
                for (Json& picture : request["images"])
                    if (picture.is_string()) picture = pictureOnHost(picture, host, *link);
                line = request.dump();
            }
        } catch (const std::exception& error) {
            std::cout << jsonLine({{"error", error.what()}}) << std::flush;
            continue;
        }
        dprintf(toSsh, "%s\n", line.c_str());
    }
    close(toSsh);
}

Words variablesFor(const std::string& host) {
    Words variables{fmt::format("{}={}", kHostVariable, host)};
    for (const char* name : {progress_protocol::kVariable, "NO_COLOR"})
        if (const char* value = std::getenv(name)) variables.push_back(fmt::format("{}={}", name, value));
    return variables;
}

} // namespace

std::string pathAsTyped(const std::filesystem::path& path) {
    const std::string host = environmentVariable(kHostVariable);
    if (host.empty()) return shellWord(path.string());
    return shellWord(RunAddress{host, std::filesystem::absolute(path).lexically_normal().string()}.text());
}

std::optional<int> runOnItsHost(Words words) {
    if (!isOneOf(words.front(), {"status", "pause", "continue", "save", "stop", "steer", "branch", "train", "chat",
                                 "eval", "score", "export", "check"}))
        return std::nullopt;
    const std::vector<PathWord> paths = pathWordsIn(words);
    RunAddress host;
    for (const PathWord& word : paths)
        if (isSubject(word) && !host.isRemote()) host = parseRunAddress(word.path);
    if (!host.isRemote()) return std::nullopt;

    std::vector<const PathWord*> pictures;
    for (const PathWord& word : paths) {
        const RunAddress address = parseRunAddress(word.path);
        std::error_code absent;
        if (word.option == "--image")
            pictures.push_back(&word);
        else if (address.host == host.host)
            word.replace(words, address.pathAsWord());
        else if (address.isRemote() || word.option.empty() || word.option == "--out" ||
                 std::filesystem::exists(word.path, absent)) // else it is a name, or a share
            fail<UsageError>("this command runs on {0}, so {1} must lie there too: write {0}:PATH", host.host,
                             word.path);
    }
    const auto link = std::make_shared<RelayLink>(host);
    for (const PathWord* word : pictures) word->replace(words, pictureOnHost(word->path, host, *link));

    const auto has = [&words](std::string_view option) { return std::ranges::count(words, option) > 0; };
    // With a terminal, Ctrl+C reaches the command and its progress is drawn in place.
    SshStreams streams{.hasTerminal = isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1 && !has("--json")};
    std::array<int, 2> requests{-1, -1};
    if (words.front() == "chat" && has("--json")) {
        if (pipe2(requests.data(), O_CLOEXEC) != 0) failWithErrno("a pipe to ssh");
        streams.input = requests[0];
    }
    SshCommand command(host.host, words, streams, variablesFor(host.host));
    if (streams.input >= 0) std::thread(relayRequests, requests[1], host, link).detach();
    return command.wait();
}

} // namespace tilewright
